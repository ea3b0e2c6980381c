"""Drives the real window with the mouse and the keyboard."""

import os
import signal
import time
from pathlib import Path

from desktop import (
    choose_in_tray,
    click,
    colour_at,
    frame,
    middle_of,
    run,
    screenshot,
    see,
    text,
    tray_menu,
    until,
    window,
)

CLOSED, OPEN = (128, 112), (372, 560)
BILL = "Acme Tools Ltd\nINVOICE\nInvoice number: AT-1\nInvoice date: 2026-03-01\nBill to: Flat 4\nTotal due: EUR 10.00\n"
INSTALLER = "tidepool_1.4.2_all.deb"


def wait_for_size(size):
    until(lambda: frame()[2:] == size)


def wait_for_zee():
    see("Zee is sleeping")


def test_a_day_with_zee(full_desktop):
    home = full_desktop
    zee = home.zee()
    wait_for_zee()
    assert frame()[2:] == CLOSED
    assert "_NET_WM_STATE_ABOVE" in run("xprop", "-id", window(), "_NET_WM_STATE")
    left, top, width, height = frame()
    desktop = colour_at(left - 5, top)
    until(lambda: colour_at(left + width // 2, top + height // 2) != desktop)
    until(lambda: colour_at(left + 2, top + 2) == desktop)
    screenshot("resting")

    bill = home.downloads / "download.txt"
    bill.write_text(BILL)
    see("Zee is eating")
    until(lambda: not bill.exists())
    assert frame()[2:] == CLOSED

    installer = home.drop(INSTALLER)
    wait_for_size(OPEN)
    until(lambda: "1 open question" in tray_menu())
    assert run("xdotool", "getactivewindow") == window("Editor")
    screenshot("question")
    click("Move it")
    until(lambda: not installer.exists())
    wait_for_size(CLOSED)

    click("Zee is")
    wait_for_size(OPEN)
    see("Just filed")
    screenshot("filed")
    click("Undo last")
    click("Put back")
    until(installer.exists)

    click("Search your files")
    run("xdotool", "type", "acme")
    until(lambda: "Just filed" not in text())
    see("Acme Tools")
    screenshot("search")

    click("Pause")
    see("Resume")
    click("Open the full page")
    until((home.root / "opened").exists)

    click("Hide")
    until(lambda: not window())
    choose_in_tray("Show Zee")
    until(window)
    choose_in_tray("Hide Zee")
    until(lambda: not window())
    assert home.run("zee").returncode == 0
    until(window)

    token = home.daemon()["token"]
    for place in [
        home.root / "output",
        home.state / "daemon.log",
        *Path("/proc").glob("[0-9]*/cmdline"),
    ]:
        assert not place.exists() or token.encode() not in place.read_bytes(), place

    choose_in_tray("Quit")
    assert zee.wait() == 0
    assert home.daemon() is None


def test_it_remembers_where_it_was_put(full_desktop):
    zee = full_desktop.zee()
    wait_for_zee()
    run("xdotool", "mousemove", *middle_of("Zee is"), "mousedown", 1)
    for _ in range(12):
        run("xdotool", "mousemove_relative", "--", -30, -45, "sleep", 0.1)
    run("xdotool", "mouseup", 1)
    until((full_desktop.state / "zee.json").exists)
    time.sleep(1)
    place = frame()
    assert place[1] < 300 and place[2:] == CLOSED

    click("Zee is")
    wait_for_size(OPEN)
    assert frame()[1] == place[1], "near the top, the bubble opens downwards"
    screenshot("downwards")
    run("xdotool", "key", "Escape")
    until(lambda: frame() == place)

    zee.terminate()
    zee.wait()
    full_desktop.zee()
    until(lambda: frame() == place)


def test_it_offers_to_start_a_daemon_that_has_died(full_desktop):
    home = full_desktop
    home.zee()
    wait_for_zee()
    first = home.daemon()["pid"]
    os.kill(first, signal.SIGKILL)
    see("has stopped")
    screenshot("alone")
    click("Start it")
    until(lambda: home.daemon()["pid"] != first)
    wait_for_zee()


def test_on_a_bare_desktop_it_is_an_ordinary_window_and_spares_a_daemon_of_others(home):
    home.run("dz", "ui", "--no-open")
    daemon = home.daemon()["pid"]
    zee = home.zee()
    wait_for_zee()
    assert frame()[2:] == OPEN
    installer = home.drop(INSTALLER)
    see("Leave it")
    screenshot("ordinary")
    click("Leave it")
    see("stays where it is")
    click("Quit")
    assert zee.wait() == 0
    assert installer.exists() and home.daemon()["pid"] == daemon


def test_a_new_user_is_sent_to_the_first_run(full_desktop):
    home = full_desktop
    del home.env["DZ_INBOX"]
    bill = home.downloads / "download.txt"
    bill.write_text(BILL)
    home.zee()
    see("Set me up")
    screenshot("hello")
    until((home.root / "opened").exists)
    assert bill.exists()


def test_a_daemon_that_cannot_start_is_explained(full_desktop):
    home = full_desktop
    home.env["DZ_INBOX"] = str(home.root / "<b>missing")
    home.zee()
    see("<b>missing")
    screenshot("failure-to-start")
    (home.root / "<b>missing").mkdir()
    click("Try again")
    wait_for_zee()


def test_with_no_display_it_says_so(home):
    del home.env["DISPLAY"]
    ended = home.run("zee")
    assert ended.returncode == 2 and "no display" in ended.stderr
    assert home.daemon() is None
