"""Fails if an include points the wrong way: a folder of the library may use only those in the layers below it."""

import re
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[1] / "libtraceevt/src"
LAYERS = [
    "base",
    "schema names",
    "catalog",
    "expr",
    "print filter input",
    "stream",
    "spans values",
    "report analysis export output columns",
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
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
