"""A home folder for each test, on the display and the session bus that `run` makes."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from desktop import run, tray_icons, until, window

ZEE = Path(os.environ["ZEE_BIN"]).resolve()
DEMO = Path(__file__).parents[3] / "demo/inbox"


class Home:
    def __init__(self, root):
        self.root, self.downloads, self.state = root, root / "Downloads", root / "state"
        self.children = []
        self.downloads.mkdir()
        (root / "bin").mkdir()
        # No browser is to open, so the opener only notes what it was given.
        opener = root / "bin/xdg-open"
        opener.write_text('#!/bin/sh\necho "$@" >> "$HOME/opened"\n')
        opener.chmod(0o755)
        self.env = os.environ | {
            "HOME": str(root),
            "PATH": f"{root}/bin:{os.environ['PATH']}",
            "DZ_HOME": str(self.state),
            "DZ_INBOX": str(self.downloads),
            "DZ_DAEMON_PORT": "0",
            "DZ_MODEL": "builtin",
            "DZ_STILL_SECONDS": "0.5",
            **dict.fromkeys(
                ["DZ_EMBED_MODEL", "DZ_OCR", "DZ_REVIEW_GATE", "DZ_NOTIFY"], "off"
            ),
        }

    def start(self, *command):
        with open(self.root / "output", "a") as output:
            self.children.append(
                subprocess.Popen(command, env=self.env, stdout=output, stderr=output)
            )
        return self.children[-1]

    def zee(self):
        return self.start(ZEE)

    def run(self, program, *arguments):
        command = [ZEE.with_name(program), *arguments]
        return subprocess.run(
            command, env=self.env, check=False, capture_output=True, text=True
        )

    def daemon(self):
        """The record of the one that runs."""
        record = self.state / "daemon.json"
        return json.loads(record.read_text()) if record.exists() else None

    def drop(self, name):
        shutil.copyfile(DEMO / name, self.downloads / name)
        return self.downloads / name


@pytest.fixture
def home(tmp_path):
    """With a window manager, and nothing more."""
    home = Home(tmp_path)
    # A window that opens while Openbox starts may never be shown. The root window's
    # properties do not tell when it is ready, because the last test's remain.
    home.start("openbox", "--startup", f"touch '{tmp_path}/managed'")
    until((tmp_path / "managed").exists)
    yield home
    for child in reversed(home.children):
        child.terminate()
        child.wait()
    home.run("dz", "stop")
    print((home.root / "output").read_text())


@pytest.fixture
def full_desktop(home):
    """Also with a compositor, a tray, and another program's window, which has the keyboard."""
    home.start("xcompmgr")
    home.start("status-notifier-watcher")
    until(lambda: tray_icons() == [])
    home.start("xev", "-name", "Editor", "-geometry", "600x400+40+40")
    run("xdotool", "windowactivate", "--sync", until(lambda: window("Editor")))
    return home
