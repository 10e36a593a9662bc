"""Traces for the tests of the installed `traceevt` package."""

import struct
from pathlib import Path

import pytest

import traceevt

TESTDATA = Path(__file__).resolve().parents[2] / "testdata"
PAGE_SIZE = 4096
SYMBOL = 0xFFFFFFFF81000000
PRINTK_FORMAT = 0xFFFFFFFF82000000


@pytest.fixture
def testdata():
    return TESTDATA


@pytest.fixture
def trace():
    return traceevt.open(TESTDATA / "x86-7.2.dat")


def write_format(folder, name, number, fields, print_format):
    common = [("unsigned short common_type", 0, 2, 0), ("unsigned char common_flags", 2, 1, 0)]
    common += [("unsigned char common_preempt_count", 3, 1, 0), ("int common_pid", 4, 4, 1)]
    lines = "".join("\tfield:{};\toffset:{};\tsize:{};\tsigned:{};\n".format(*field) for field in common + fields)
    event = folder / "events" / name
    event.mkdir(parents=True)
    (event / "format").write_text(f"name: {event.name}\nID: {number}\nformat:\n{lines}\nprint fmt: {print_format}\n")


def page(time, records, lost=None):
    """Each record is a type and its own fields, one nanosecond after the one before."""
    data = b""
    for number, fields in records:
        payload = struct.pack("<HBBi", number, 0, 0, 42) + fields + bytes(-len(fields) % 4)
        data += struct.pack("<I", 1 << 5 | len(payload) // 4) + payload
    commit, count = (len(data), b"") if lost is None else (len(data) | 3 << 30, struct.pack("<Q", lost))
    return (struct.pack("<QQ", time, commit) + data + count).ljust(PAGE_SIZE, b"\0")


def mixed(name):
    return 10, struct.pack("<Qi8s2h2Bb", SYMBOL + 0x1C, -7, name, -1, 2, 0, 255, -3)


def write_pages(folder, *pages):
    (folder / "per_cpu/cpu0").mkdir(parents=True, exist_ok=True)
    (folder / "per_cpu/cpu0/trace_pipe_raw").write_bytes(b"".join(pages))


@pytest.fixture
def made_folder(tmp_path):
    """A copy of tracefs with every kind of field, a gap, and a second instance."""
    fields = [("void * fn", 8, 8, 0), ("int pid", 16, 4, 1), ("char name[8]", 20, 8, 0), ("short steps[2]", 28, 4, 1)]
    fields += [("u8 raw[2]", 32, 2, 0), ("s8 tiny", 34, 1, 1)]
    write_format(tmp_path, "test/mixed", 10, fields, '"%pS %s", REC->fn, REC->name')
    fields = [("int size", 8, 4, 1), ("unsigned long caller[8]", 16, 64, 0)]
    write_format(tmp_path, "ftrace/kernel_stack", 4, fields, '"%ps", (void *)REC->caller[0]')
    fields = [("unsigned long ip", 8, 8, 0), ("const char * fmt", 16, 8, 0), ("u32 buf[]", 24, 0, 0)]
    write_format(tmp_path, "ftrace/bprint", 6, fields, '"%ps: %s", (void *)REC->ip, REC->fmt')
    (tmp_path / "kallsyms").write_text(
        f"{SYMBOL:x} T first\n{SYMBOL + 0x100:x} T second\n{SYMBOL + 0x200:x} T _etext\n"
    )
    (tmp_path / "printk_formats").write_text(f'{PRINTK_FORMAT:#x} : "answer %d\\n"\n')
    stack = 4, struct.pack("<i4x8Q", 2, SYMBOL + 0x100, 0x1234, *[0] * 6)
    bprint = 6, struct.pack("<QQi", SYMBOL, PRINTK_FORMAT, 42)
    write_pages(tmp_path, page(2**60, [mixed(b"caf\xc3\xa9"), stack, bprint]), page(2**60 + 10, [mixed(b"a\xffb")], 5))
    write_pages(tmp_path / "instances/other", page(2**60 + 20, [mixed(b"12345678")]))
    return tmp_path


@pytest.fixture
def damaged(made_folder):
    """Three intact `mixed` events, with a page between them that claims more bytes than it has."""
    bad = struct.pack("<QQ", 150, 0xFFFFF).ljust(PAGE_SIZE, b"\xff")
    write_pages(made_folder, page(100, [mixed(b"before")]), bad, page(200, [mixed(b"after")]))
    return traceevt.open(made_folder)


@pytest.fixture
def sampled(made_folder, tmp_path_factory):
    """A perf.data of three page faults, with the periods 12, 3 and 5. The second has no call chain."""
    ip, tid, time, call_chain, period = 1, 2, 4, 0x20, 0x100
    event = struct.pack("<IIQQQ", 1, 64, 2, 1, ip | tid | time | call_chain | period).ljust(64 + 16, b"\0")
    data = struct.pack("<IHHii8s", 3, 0, 24, 7, 8, b"worker")
    for ts, weight, chain in [(500, 12, [SYMBOL + 0x101, SYMBOL]), (600, 3, []), (700, 5, [16])]:
        sample = struct.pack(f"<QiiQQQ{len(chain)}Q", SYMBOL, 7, 8, ts, weight, len(chain), *chain)
        data += struct.pack("<IHH", 9, 1, 8 + len(sample)) + sample
    head = struct.pack("<8s6Q", b"PERFILE2", 104, len(event), 104, len(event), 104 + len(event), len(data))
    path = tmp_path_factory.mktemp("perf") / "perf.data"
    path.write_bytes(head.ljust(104, b"\0") + event + data)
    return traceevt.open(path, kallsyms=made_folder / "kallsyms")
