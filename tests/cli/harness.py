"""Runs the command that the build made."""

import contextlib
import json
import os
import pty
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TESTDATA = ROOT / "testdata"
TOOL = os.environ.get("TRACEEVT", str(ROOT / "build/tools/traceevt"))
# "little" or "big" if the command runs under qemu-user.
EMULATED_BYTE_ORDER = os.environ.get("EMULATED_BYTE_ORDER")


def run(*arguments, status=0, **options):
    """The finished process, whose exit status must be `status` unless that is None. Its output is bytes."""
    done = subprocess.run([TOOL, *map(str, arguments)], capture_output=True, timeout=120, check=False, **options)
    assert status is None or done.returncode == status, done.stderr.decode(errors="replace")
    return done


def text(*arguments, **options):
    return run(*arguments, **options).stdout.decode(errors="surrogateescape")


def error(*arguments, status=2, **options):
    return run(*arguments, status=status, **options).stderr.decode()


def document(*arguments, **options):
    return json.loads(text(*arguments, "--json", **options))


def objects(*arguments, **options):
    """The JSON Lines that a command writes."""
    return [json.loads(line) for line in text(*arguments, **options).splitlines()]


def on_terminal(*arguments, **variables):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "", "PAGER": ""} | variables
    with subprocess.Popen([TOOL, *arguments], stdout=theirs, env=environment):
        os.close(theirs)
        shown = b""
        # Linux ends a terminal's output with an error.
        with contextlib.suppress(OSError):
            while part := os.read(ours, 65536):
                shown += part
    os.close(ours)
    return shown
