"""The commands in the docs run as they are printed, and print what the docs show."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, TESTDATA, TOOL

PAGES_WITH_OUTPUT = "README.md docs/text.md docs/tutorial.md docs/timestamps.md docs/decoders.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def blocks_of(pages, language):
    return "".join(block for page in pages.split() for block in blocks(page, language))


def shell(command, folder):
    (folder / "testdata").symlink_to(TESTDATA)
    (folder / "bin").mkdir()
    (folder / "bin/traceevt").symlink_to(Path(TOOL).resolve())
    environment = os.environ | {"PATH": f"{folder / 'bin'}:{os.environ['PATH']}", "COLUMNS": "80"}
    done = subprocess.run(
        ["bash", "-c", command], cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "command", blocks_of("docs/commands.md docs/spans.md docs/tutorial.md docs/timestamps.md", "sh").splitlines()
)
def test_command_of_the_manual(command, tmp_path):
    assert len(shell(command, tmp_path).splitlines()) > 1


def test_the_readme_shows_what_the_documented_command_draws(tmp_path):
    (command,) = blocks("docs/spans.md", "text")
    (tmp_path / "docs").mkdir()
    shell(command, tmp_path)
    assert (tmp_path / "docs/timeline.svg").read_text() == (ROOT / "docs/timeline.svg").read_text()


@pytest.mark.parametrize("session", blocks_of(PAGES_WITH_OUTPUT, "console").split("$ ")[1:])
def test_output_in_the_readme(session, tmp_path):
    command, *shown = session.strip().splitlines()
    printed = shell(command, tmp_path).splitlines()
    assert [line for line in shown if line != "..." and line not in printed] == []
