"""A user's view of the desktop: windows, the mouse, what a screen reader finds, and the tray's menu."""

import os
import subprocess
import time
from pathlib import Path

import gi

gi.require_version("Atspi", "2.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Atspi, Gdk, Gio, GLib

PATIENCE = int(os.environ.get("DZ_PATIENCE_MS", "90000")) / 1000
WATCHER = "org.kde.StatusNotifierWatcher"


def until(probe):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        try:
            if value := probe():
                return value
        except (GLib.Error, subprocess.CalledProcessError):
            # What was being read has just gone, or is not there yet.
            pass
        time.sleep(0.1)
    screenshot("failure")
    raise AssertionError(f"gave up waiting; the page shows {text()!r}")


def run(*command):
    words = [str(word) for word in command]
    return subprocess.run(
        words, check=True, capture_output=True, text=True
    ).stdout.strip()


def _grab(left, top, width, height):
    root = Gdk.get_default_root_window()
    return Gdk.pixbuf_get_from_window(root, left, top, width, height)


def colour_at(left, top):
    return _grab(left, top, 1, 1).get_pixels()[:3]


def screenshot(name):
    if folder := os.environ.get("DZ_SCREENSHOTS"):
        # With no GPU, a frame may be seconds late.
        time.sleep(3)
        _grab(0, 0, 1280, 800).savev(str(Path(folder) / f"{name}.png"), "png")


def window(title="Zee"):
    """Its number, if it is on the screen."""
    command = ["xdotool", "search", "--onlyvisible", "--name", f"^{title}$"]
    return subprocess.run(
        command, check=False, capture_output=True, text=True
    ).stdout.strip()


def frame():
    """The left, top, width and height of Zee's window."""
    lines = dict(
        line.strip().partition(":")[::2]
        for line in run("xwininfo", "-id", until(window)).splitlines()
    )
    return tuple(
        int(lines[key])
        for key in ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
    )


def _walk(node):
    if node is not None:
        node.clear_cache()
        yield node
        for index in range(node.get_child_count()):
            yield from _walk(node.get_child_at_index(index))


def elements():
    while GLib.MainContext.default().iteration(False):
        pass
    return _walk(Atspi.get_desktop(0))


def text():
    words = lambda node: (
        Atspi.Text.get_text(node, 0, -1) if "Text" in node.get_interfaces() else ""
    )
    return " ".join(f"{node.get_name()} {words(node)}" for node in elements())


def see(words):
    until(lambda: words in text())


def middle_of(name):
    def find():
        is_control = lambda node: (
            node.get_role_name() in ("push button", "toggle button", "entry")
        )
        named = (
            node
            for node in elements()
            if is_control(node) and node.get_name().startswith(name)
        )
        return next(
            (
                node
                for node in named
                if node.get_state_set().contains(Atspi.StateType.ENABLED)
            ),
            None,
        )

    until(find)
    # The bubble may still be opening.
    time.sleep(0.5)
    box = until(find).get_extents(Atspi.CoordType.WINDOW)
    left, top, _, _ = frame()
    return left + box.x + box.width // 2, top + box.y + box.height // 2


def click(name):
    run("xdotool", "mousemove", *middle_of(name), "sleep", 0.1, "click", 1)


def _call(service, path, interface, method, arguments):
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    return bus.call_sync(
        service, path, interface, method, arguments, None, 0, -1
    ).unpack()


def _property(service, path, interface, name):
    return _call(
        service,
        path,
        "org.freedesktop.DBus.Properties",
        "Get",
        GLib.Variant("(ss)", (interface, name)),
    )[0]


def tray_icons():
    return _property(
        WATCHER, "/StatusNotifierWatcher", WATCHER, "RegisteredStatusNotifierItems"
    )


def _menu():
    service = until(tray_icons)[0].partition("/")[0]
    asked = GLib.Variant("(s)", (service,))
    path = _call(
        WATCHER, "/StatusNotifierWatcher", WATCHER, "GetObjectPathForItemName", asked
    )[0]
    return (
        service,
        _property(service, path, "org.kde.StatusNotifierItem", "Menu"),
        "com.canonical.dbusmenu",
    )


def tray_menu():
    """The number of each entry, by its label."""
    _, (_, _, entries) = _call(
        *_menu(), "GetLayout", GLib.Variant("(iias)", (0, -1, ["label"]))
    )
    return {entry.get("label"): number for number, entry, _ in entries}


def choose_in_tray(label):
    number = until(lambda: tray_menu().get(label))
    _call(
        *_menu(),
        "Event",
        GLib.Variant("(isvu)", (number, "clicked", GLib.Variant("i", 0), 0)),
    )
