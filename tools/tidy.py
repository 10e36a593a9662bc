"""Runs clang-tidy on all C++. It works on the build's unity files, so each header is read a few times and not hundreds."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def configured(folder: str, *options: str) -> list[tuple[Path, str]]:
    """The build folder and file of each unit that such a build compiles."""
    build = ROOT / folder
    wipe = ["--wipe"] if (build / "build.ninja").exists() else []
    subprocess.run(
        ["meson", "setup", *wipe, build, "-Dwerror=true", "-Doptimization=0", "-Db_lundef=false", *options],
        cwd=ROOT,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    files = {entry["file"] for entry in json.loads((build / "compile_commands.json").read_text())}
    return [(build, file) for file in sorted(files) if file.endswith(".cpp")]


def findings(unit: tuple[Path, str]) -> str:
    build, file = unit
    command = ["clang-tidy-22", "--quiet", "-p", str(build), str(build / file)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr if done.returncode else ""


def main() -> str | None:
    units = configured("build-tidy", "-Dtests=true", "-Dfuzz=true", "-Dunity_size=64")
    units += [unit for unit in configured("build-tidy-python", "-Dpython=true") if "python" in unit[1]]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return "".join(pool.map(findings, units)) or None


if __name__ == "__main__":
    sys.exit(main())
