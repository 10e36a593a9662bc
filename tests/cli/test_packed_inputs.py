"""Compressed files and symbol lists as ordinary tools leave them."""

import gzip

import pytest
from builders import FUNCTIONS, Recording, tick_numbers, ticks
from harness import text
from samples import functions


def zstd_frame(content, window_log):
    """One raw block, in a frame that asks for a window of this size, as `zstd --long` does on a pipe."""
    header = b"\x28\xb5\x2f\xfd\0" + bytes([(window_log - 10) << 3])
    return header + (len(content) << 3 | 1).to_bytes(3, "little") + content


PACKERS = {
    "gzip and a zero": lambda content: gzip.compress(content) + b"\0",
    "gzip in a tape block": lambda content: gzip.compress(content).ljust(10240, b"\0"),
    "two gzip members": lambda content: gzip.compress(content[:50]) + gzip.compress(content[50:]) + bytes(512),
    "zstd --long=28": lambda content: zstd_frame(content, 28),
    "zstd --long=31": lambda content: zstd_frame(content, 31),
}
each_packer = pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)


@each_packer
def test_a_packed_trace(save, pack):
    packed = pack(Recording([ticks(2)]).dat())
    assert tick_numbers(text("report", save(packed))) == list(range(6))
    assert tick_numbers(text("report", "-", input=packed)) == list(range(6))


RENAMED = Recording([], functions={f"new_{name}": address for name, address in FUNCTIONS.items()})


@each_packer
def test_packed_symbols(save, pack):
    assert "new_rw_verify" in text("report", save(functions()), "--kallsyms", save(pack(RENAMED.symbols()), "symbols"))


def test_the_list_of_symbols_is_read_back(save):
    listed = save(text("report", "-f", save(RENAMED, "other.dat")).encode(), "symbols")
    path = save(functions())
    expected = text("report", path).replace("vfs_read", "new_vfs_read").replace("rw_verify", "new_rw_verify")
    assert text("report", path, "--kallsyms", listed) == expected
