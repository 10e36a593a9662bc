"""Holds both layouts against the text that the kernel and trace-cmd gave for the same records."""

import re

import pytest
from harness import TESTDATA, document, error, objects, run

GOLDEN = TESTDATA / "golden"
# Up to the time, in both layouts, and in the kernel's function graph.
HEAD = re.compile(r".*?-\d+ +\[\d{3}\] \S{4,7}? *\d+(?:\.\d+)?: | *\d+\.\d+ \|")
LOSS = re.compile(r"CPU:\d+ \[")
UNKNOWN = re.compile(r"\?(?:\([^()]*\))?")


def records(data):
    """Each with all its lines. Headings are left out."""
    found = []
    for line in data.decode("latin-1").removesuffix("\n").split("\n"):
        if HEAD.match(line) or LOSS.match(line):
            found.append(line)
        elif found and not line.startswith("#"):
            found[-1] += "\n" + line
    return found


def fits(pinned, theirs):
    """Whether the known parts agree. Each `?` is one value, which has no space in it."""
    return bool(re.fullmatch(r"\S*".join(map(re.escape, UNKNOWN.split(pinned))), theirs))


def assert_same(ours, reference):
    expected, pins = records(reference.read_bytes()), reference.with_suffix(".pinned")
    assert expected
    unknown = []
    for mine, theirs in zip(ours, expected, strict=True):
        if mine == theirs:
            continue
        if "?" in mine:
            unknown.append(mine)
        if theirs.startswith("!"):
            # trace-cmd has the values wrong, so its text counts up to the event's name.
            assert mine.startswith(theirs[1 : theirs.index(":", HEAD.match(theirs).end()) + 1])
            assert "FAILED TO PARSE" not in mine
        elif not fits(mine, theirs):
            assert mine == theirs
    assert unknown == (records(pins.read_bytes()) if pins.exists() else [])


def references(suffix):
    return pytest.mark.parametrize("reference", sorted(GOLDEN.glob(f"*.{suffix}")), ids=lambda path: path.name)


@references("kernel.txt")
def test_kernel_layout(reference):
    name, _, instance = reference.name.removesuffix(".kernel.txt").partition(".")
    shown = run("report", "--layout", "kernel", "--instance", instance, GOLDEN / f"{name}.dat").stdout
    # The kernel's `trace` file does not mark what was overwritten before its first record.
    assert_same([record for record in records(shown) if not LOSS.match(record)], reference)


@references("trace-cmd.txt")
def test_trace_cmd_layout(reference):
    shown = run("report", GOLDEN / reference.name.replace(".trace-cmd.txt", ".dat")).stdout
    assert_same(records(shown), reference)


def test_each_recording_has_both_references():
    names = {path.name for path in GOLDEN.iterdir()}
    recordings = {name.removesuffix(".dat") for name in names if name.endswith(".dat")}
    assert recordings
    names.add("x86-devices.trace-cmd.txt")  # trace-cmd cannot print these.
    assert {f"{name}.{layout}.txt" for name in recordings for layout in ("kernel", "trace-cmd")} <= names
    assert {name.replace(".pinned", ".txt") for name in names} <= names


def test_decoded_text_is_a_column():
    chosen = (GOLDEN / "x86-devices.dat", "-F", "nvme_setup_cmd")
    lines = records((GOLDEN / "x86-devices.kernel.txt").read_bytes())
    texts = [line.partition("nvme_setup_cmd: ")[2] for line in lines if " nvme_setup_cmd: " in line]
    fields = [event["fields"] for event in objects("export", *chosen)]
    assert [own["text"] for own in fields] == texts
    assert {own["disk"] for own in fields} == {"", "nvme0n1"}
    assert all(text in str(document("stats", *chosen, "--by", "text", "--top", "99", "--json")) for text in texts[:2])
    assert texts[0].encode() in run("stats", *chosen, "--by", "text", "--top", "99").stdout
    assert "no number" in error("stats", *chosen, "--histogram", "text")
