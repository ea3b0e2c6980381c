import datetime
import json
import plistlib
import subprocess
import sys

import icalendar
import pytest


def test_follow_ups_are_calendars_with_reminders(sandbox):
    year = datetime.datetime.now(datetime.UTC).year + 2
    papers = [
        f"Copperline, Sons & Co Ltd\nInvoice no. 17\nDate: 2026-01-05\nTotal  €8.00\nPayment due {year}-02-04",
        f"Hotel Azulejo\nBooking confirmation\nCheck-in: {year}-03-06\nCheck-out: {year}-03-09",
        f"Northfold Ltd\nWarranty certificate\nDate of purchase: 2026-01-08\nValid until {year}-04-08",
        "Past Ltd\nInvoice no. 18\nDate: 2020-01-05\nTotal  €8.00\nPayment due 2020-02-04",
    ]
    for number, text in enumerate(papers):
        (sandbox.inbox / f"{number}.txt").write_text(text)
    sandbox.dz("tidy", "--yes")
    files = sorted(sandbox.inbox.glob("Calendar/Follow-ups/*.ics"))
    events = [
        icalendar.Calendar.from_ical(file.read_bytes()).events[0] for file in files
    ]
    assert [
        (event.start.isoformat(), event.subcomponents[0]["TRIGGER"].dt.days)
        for event in events
    ] == [
        (f"{year}-02-04", -1),
        (f"{year}-03-06", -1),
        (f"{year}-04-08", -30),
    ]
    sandbox.dz("undo", "--yes")
    assert not (sandbox.inbox / "Calendar").exists()


def test_the_launch_agent_is_a_property_list(sandbox):
    agent, bundle, script, companion = json.loads(
        sandbox.dz("autostart", "show", sandbox.inbox, "--system", "macos", "--json")
    )["files"]
    assert plistlib.loads(agent["text"].encode())["ProgramArguments"][1:] == [
        "daemon",
        str(sandbox.inbox),
    ]
    information = plistlib.loads(bundle["text"].encode())
    assert script["path"].endswith(information["CFBundleExecutable"])
    assert information["LSArchitecturePriority"][0] == "arm64"
    assert plistlib.loads(companion["text"].encode())["RunAtLoad"]
    subprocess.run(["sh", "-n"], input=script["text"], text=True, check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is only on Linux")
def test_systemd_and_the_desktop_accept_their_files(sandbox):
    (sandbox.root / "zee").touch()
    sandbox.env["DISPLAY"] = ":0"
    unit, *entries = json.loads(sandbox.dz("autostart", "enable", "--json"))["files"]
    links = sandbox.root.glob(".config/systemd/user/*.wants/*")
    assert [link.parent.name for link in links] == ["graphical-session.target.wants"]
    assert 'zee" "--at-login"' in (sandbox.root / entries[1]).read_text()
    checked = subprocess.run(
        ["systemd-analyze", "verify", unit], capture_output=True, text=True, check=True
    )
    assert "dropzone-zero" not in checked.stdout + checked.stderr
    subprocess.run(["desktop-file-validate", *entries], check=True)
    assert json.loads(sandbox.dz("autostart", "disable", "--json")) == {
        "enabled": False,
        "running": False,
        "files": [],
    }
