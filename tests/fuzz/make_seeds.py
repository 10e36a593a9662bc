"""Writes a folder of seeds for each fuzz target: make_seeds.py OUT [RECORDING...]. testdata/ is always used."""

import hashlib
import re
import struct
import sys
from pathlib import Path

TESTDATA = Path(__file__).resolve().parents[2] / "testdata"
CUT = b"\n@@\n"
PAGE = 4096

PRINT_FORMATS = [
    '"%d %5u %-#8llx %+hhd % d %c %o %*d %.*s", REC->a - 3, REC->u / 2, REC->big >> 3, (u8)~REC->a, 1, 65, 8, 4, 2, 3',
    '"%s %s %s %s", REC->name, __get_str(path), __get_rel_str(near), REC->n < 0 ? "neg" : REC->text',
    '"%s %s", __print_symbolic(REC->n, {-8, "X"}, {1, "Y"}), __print_flags(REC->b, "|", {8, "A"}, {1 << 6, "B"})',
    '"%s %s", __print_hex(REC->raw, 4), __print_array(__get_dynamic_array(blob), __get_dynamic_array_len(blob), 1)',
    '"%s %s %s", __get_bitmask(longs), __get_cpumask(longs), __print_hex_dump("", 2, 16, 1, REC->raw, 16, 1)',
    '"%pS %ps %pB %pI4 %pI6c %pMR %pUb", REC->ip, REC->ip, REC->ip, REC->raw, REC->raw, REC->raw, REC->raw',
    '"%pISpc %*phC %*pbl %pa %pe %*pE", REC->raw, 4, REC->raw, 64, REC->raw, &REC->big, REC->n, 4, REC->name',
    '"%d", ({ int x = REC->a; switch (x) { case 1: x += 2; break; default: x = 3; } if (x) x *= 2; else x = 1; x; })',
    '"%lu %d", sizeof(REC->list) / sizeof(u16) + REC->list[REC->a & 3], __builtin_bswap16(*(u16 *)(REC->raw + 2))',
    '"%s", ({ const char *r = trace_seq_buffer_ptr(p); trace_seq_printf(p, "%d", 1); trace_seq_putc(p, 0); r; })',
    '"%s %s", ({ static const char *n[] = {"a", "b"}; n[REC->a & 1]; }), scsi_trace_parse_cdb(p, REC->raw, 10)',
]
PACKED_FORMATS = ["%d %lu %llx %c %s\\n", "%hhd %hd %*d %.*s %%", "%p %pS %pI4 %pM %pe %zu %#o"]
FILTERS = [
    "sample: a == 10 && (n < -1 || !(u & 0x10))",
    "test/sample, plain: name ~ \"ba*\" || path =~ 'e.c' || COMM != bash",
    "test:sample: list[1] + 2 * -a >= ~big >> 3 && CPU == 1",
    ".*: ip == alpha || text == constant || a == x",
]


def btf():
    """An int, an enum e, a struct s, a typedef t, an array, a prototype and a function alpha."""
    strings = b"\0int\0e\0ONE\0s\0x\0y\0t\0alpha\0"
    at = {name.decode(): strings.index(b"\0" + name + b"\0") + 1 for name in strings.split(b"\0") if name}
    words = [at["int"], 1 << 24, 4, 1 << 24 | 32, at["e"], 6 << 24 | 1, 4, at["ONE"], 1]
    words += [at["s"], 4 << 24 | 2, 8, at["x"], 1, 0, at["y"], 5, 32, at["t"], 8 << 24, 3, 0, 3 << 24, 0, 1, 1, 2]
    words += [0, 13 << 24 | 2, 1, at["x"], 2, at["y"], 3, at["alpha"], 12 << 24, 6]
    size = 4 * len(words)
    return struct.pack(f"<HBB5I{len(words)}I", 0xEB9F, 1, 0, 24, 0, size, size, len(strings), *words) + strings


def perf_stream():
    """A pipe's header, the attributes of cpu-clock, and one sample with its address, task and time."""
    attributes = struct.pack("<IIQQQ", 1, 128, 0, 1, 7).ljust(128, b"\0") + struct.pack("<Q", 1)
    records = [(64, attributes), (9, struct.pack("<QIIQ", 0x1000, 1, 1, 5))]
    return b"PERFILE2" + struct.pack("<Q", 16) + b"".join(struct.pack("<IHH", t, 0, 8 + len(b)) + b for t, b in records)


def parts_of_version_6(data):
    """The formats and pages, which only that version holds uncompressed."""
    abi = bytes([data[12] | (2 if data[13] == 4 else 0)])
    system = b"ftrace"
    for match in re.finditer(rb"(?:(\w+)\0.{12})?(name: \w+\nID: [^\0]*?\nprint fmt: [^\n\0]*\n)", data, re.DOTALL):
        system = match[1] or system
        yield "format", abi + system + b"\n" + match[2] + CUT + bytes(range(128))
    for offset in range(len(data) - PAGE, max(0, len(data) - 5 * PAGE), -PAGE):
        yield "subbuffer", abi + data[offset : offset + PAGE]


def seeds(recordings):
    for path in recordings:
        data = path.read_bytes()
        yield "perf_data" if path.suffix == ".data" else "trace_dat", data
        if data[3:11] == b"tracing6":
            yield from parts_of_version_6(data)
    yield "perf_data", perf_stream()
    yield from (("text", path.read_bytes()[:3000]) for path in TESTDATA.glob("golden/*.txt"))
    yield "text", b"> [ 1.5]  sh-1   0d.h1 7us+: f <-g\nsh 1/2 [001] 1.000000: 5 cycles: \n\t 1f g+0x1 (a)\n"
    for choice in (b"\0", b"\x1f"):
        yield "btf", choice + btf()
        yield from (("print_format", choice + text.encode()) for text in PRINT_FORMATS)
        yield from (("bprint", choice + text.encode() + CUT + bytes(range(40)) + b"abc\0") for text in PACKED_FORMATS)
        yield from (("filter", choice + text.encode()) for text in FILTERS)


if __name__ == "__main__":
    out, *more = map(Path, sys.argv[1:])
    for target, seed in seeds([*TESTDATA.rglob("*.dat"), *TESTDATA.rglob("*.data"), *more]):
        (out / target).mkdir(parents=True, exist_ok=True)
        (out / target / hashlib.sha256(seed).hexdigest()[:16]).write_bytes(seed)
