import os
import subprocess

import pytest


class Sandbox:
    """A folder and a state folder, with no models."""

    def __init__(self, root):
        self.root = root
        self.program = os.environ["DZ_BIN"]
        self.inbox = root / 'in "50%" $box'
        self.inbox.mkdir()
        self.env = {
            # Without a PATH, nothing reaches the real desktop or service manager.
            "PATH": str(root),
            "HOME": str(root),
            "DZ_HOME": str(root / "home"),
            "DZ_INBOX": str(self.inbox),
            "DZ_MODEL": "builtin",
            "DZ_EMBED_MODEL": "off",
            "DZ_OCR": "off",
            "DZ_REVIEW_GATE": "off",
            "DZ_DAEMON_PORT": "0",
        }

    def dz(self, *arguments):
        command = [self.program, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env, check=True, capture_output=True, text=True
        ).stdout


@pytest.fixture
def sandbox(tmp_path):
    return Sandbox(tmp_path)
