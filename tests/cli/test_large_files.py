"""Sparse files whose records lie past 4 GiB, where an offset does not fit a 32-bit host's `size_t`."""

import struct

import pytest
from builders import FORMS, SECOND, TICK, Recording, tick_numbers, ticks
from harness import run, text
from perf_builders import PerfData, sample, tracepoint

HOLE = 1 << 32


def number_at(content, at):
    return struct.unpack_from("<Q", content, at)[0]


def save_with_hole(path, content, start, numbers):
    """The hole opens at `start`, and the offsets and sizes that are stored at `numbers` grow with it."""
    content = bytearray(content)
    for at in numbers:
        struct.pack_into("<Q", content, at, number_at(content, at) + HOLE)
    with path.open("wb") as file:
        file.write(content[:start])
        file.seek(start + HOLE)
        file.write(content[start:])
    return path


def far_dat(path, form):
    content = Recording([ticks(4)]).dat(form)
    if form == "v6":
        row = content.index(b"flyrecord\0") + 10
        return save_with_hole(path, content, number_at(content, row), [row])
    names = content.rindex(b"\0local\0")
    row, section = names + 7 + 12, number_at(content, names - 8)
    last_options = section + 16 + number_at(content, section + 8)
    link = content.index(struct.pack("<HIQ", 0, 8, last_options)) + 6
    return save_with_hole(path, content, number_at(content, row), [row, section + 8, link])


@pytest.mark.parametrize("form", FORMS)
def test_trace_dat(tmp_path, form):
    path = far_dat(tmp_path / "far.dat", form)
    assert tick_numbers(text("report", path)) == list(range(12))
    assert tick_numbers(text("report", "--from", f"{SECOND + 7000}ns", path)) == list(range(7, 12))
    run("cut", path, "-o", tmp_path / "cut.dat")
    assert tick_numbers(text("report", tmp_path / "cut.dat")) == list(range(12))


def test_perf_data(tmp_path):
    event = tracepoint(TICK, 10)
    data = PerfData([event], [sample(event, SECOND + n, payload=TICK(n)) for n in range(3)])
    content = data.file()
    start, size = number_at(content, 40), number_at(content, 48)
    features = [start + size + 16 * i for i in range(len(data.features()))]
    path = save_with_hole(tmp_path / "far.data", content, start, [40, *features])
    assert tick_numbers(text("report", path)) == [0, 1, 2]
