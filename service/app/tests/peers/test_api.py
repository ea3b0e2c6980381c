import json
import pathlib
import subprocess
import sys
import time


def test_schemathesis_finds_no_failure_and_no_reply_outside_the_spec(sandbox):
    sandbox.dz("demo", sandbox.inbox)
    path = sandbox.root / "home/daemon.json"
    with subprocess.Popen([sandbox.program, "daemon"], env=sandbox.env) as daemon:
        try:
            while not path.exists() and daemon.poll() is None:
                time.sleep(0.05)
            record = json.loads(path.read_text())
            checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
            command = [
                pathlib.Path(sys.executable).with_name("schemathesis"),
                "run",
                f"http://127.0.0.1:{record['port']}/openapi.json",
                f"--header=Authorization: Bearer {record['token']}",
                f"--checks={checks}",
                # One never ends, and one ends the daemon. The last would have it watch any folder.
                "--exclude-path=/events",
                "--exclude-path=/stop",
                "--exclude-path=/folders/add",
                "--phases=coverage,fuzzing",
                "--max-examples=25",
                "--seed=1",
            ]
            subprocess.run(command, cwd=sandbox.root, check=True)
            assert daemon.poll() is None
        finally:
            daemon.terminate()
