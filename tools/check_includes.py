"""Holds the layers of docs/architecture.md: who may include what, and who may ask which kind of input it has."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ROOT / "libtraceevt/src"
FACES = ["tools", "libtraceevt/python", "libtraceevt/compat", "libtraceevt/include"]
KIND_OF_INPUT = re.compile(r'(?:\.|->)perf\b|Capture::Kind|#include "input/(?:perf|text)/|make_(?:sample|text)_feed')
LAYERS = [
    "base",
    "schema names",
    "catalog",
    "expr",
    "print filter input",
    "stream",
    "values",
    "spans",
    "report analysis export output columns picture",
    "api",
]
LEVEL = {folder: level for level, layer in enumerate(LAYERS) for folder in layer.split()}


def faults() -> list[str]:
    found = []
    for path in sorted(SOURCES.rglob("*.?pp")):
        own = path.relative_to(SOURCES).parts[0]
        for used in re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE):
            if used != own and LEVEL[used] >= LEVEL[own]:
                found.append(f"{path.relative_to(SOURCES)}: {own}/ must not include {used}/")
        if LEVEL[own] > LEVEL["stream"]:
            for asked in KIND_OF_INPUT.findall(path.read_text()):
                found.append(f"{path.relative_to(SOURCES)}: only the event layer may know the kind of input: {asked}")
    return found


def faults_of_faces() -> list[str]:
    found = []
    for path in sorted(path for face in FACES for path in (ROOT / face).rglob("*.[ch]*") if path.is_file()):
        if path.suffix not in (".c", ".h", ".cpp", ".hpp"):
            continue
        for used in re.findall(r'^\s*#\s*include\s*["<](.*)[">]', path.read_text(), re.MULTILINE):
            if (SOURCES / used).exists() or "../" in used:
                found.append(f"{path.relative_to(ROOT)}: {used} is no public header")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults() + faults_of_faces()) or None)
