"""`traceevt export`, on real recordings and on sub-buffers made here."""

import csv
import io
import itertools
import json
import os
import pty
import random
import re
import resource
import struct
import subprocess

import pytest
from harness import TESTDATA, TOOL, error, run, text
from perfetto_schema import decode, events_in

RECORDINGS = sorted(TESTDATA.glob("*.dat"))
SAMPLE = TESTDATA / "x86-7.2.dat"
CODE = 0xFFFFFFFF81000000
COMMON = [
    ("unsigned short common_type", "H"),
    ("unsigned char common_flags", "B"),
    ("unsigned char common_preempt_count", "B"),
    ("int common_pid", "i"),
]


class Kernel:
    """Formats and one CPU's sub-buffers. A field is its declaration and its code for `struct`."""

    def __init__(self, folder):
        self.folder = folder
        self.codes = {}
        self.pages = []
        (folder / "kallsyms").write_text(f"{CODE:x} T outer\n{CODE + 0x100:x} T inner\n{CODE + 0x200:x} T _etext\n")

    def define(self, system, name, fields, print_format='""'):
        number, offset, lines = len(self.codes) + 1, 0, ""
        for declaration, code in COMMON + fields:
            size = struct.calcsize("<" + code)
            lines += f"\tfield:{declaration};\toffset:{offset};\tsize:{size};\tsigned:{int(code[-1] in 'bhiq')};\n"
            offset += size
        place = self.folder / "events" / system / f"event{number}"
        place.mkdir(parents=True)
        (place / "format").write_text(f"name: {name}\nID: {number}\nformat:\n{lines}\nprint fmt: {print_format}\n")
        self.codes[number] = "<" + "".join(code for _, code in COMMON + fields)
        return lambda *values, pid=7: struct.pack(self.codes[number], number, 0, 0, pid, *values)

    def page(self, *payloads, lost=None):
        """Records are 10 ns apart. `lost` is a count, or True for a loss without one."""
        data = b""
        for payload in payloads:
            padded = payload + bytes(-len(payload) % 4)
            data += struct.pack("<II", 10 << 5, len(padded) + 4) + padded
        flags = 0 if lost is None else 1 << 31 if lost is True else 3 << 30
        head = struct.pack("<QQ", 10_000 * (len(self.pages) + 1), len(data) | flags)
        self.pages.append((head + data + struct.pack("<Q", lost or 0)).ljust(4096, b"\0"))

    def arguments(self, cpu=("--cpu", 3)):
        (self.folder / "pages").write_bytes(b"".join(self.pages))
        layout = ["--page-size", 4096, "--long-size", 8, *cpu]
        return [self.folder / "pages", "--formats", self.folder, "--kallsyms", self.folder / "kallsyms", *layout]


@pytest.fixture
def kernel(tmp_path):
    (tmp_path / "kernel").mkdir()
    return Kernel(tmp_path / "kernel")


def objects(*arguments, **options):
    return [json.loads(line) for line in run("export", *arguments, **options).stdout.decode().split("\n")[:-1]]


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode(), newline=""), strict=True))


def rows(*arguments, **options):
    return rows_of(run("export", "--format", "csv", *arguments, **options).stdout)


def packets(*arguments, **options):
    return decode(run("export", "--format", "perfetto", *arguments, **options).stdout)


def define_switch(kernel):
    fields = [("char prev_comm[16]", "16s"), ("pid_t prev_pid", "i"), ("int prev_prio", "i"), ("long prev_state", "q")]
    fields += [("char next_comm[16]", "16s"), ("pid_t next_pid", "i"), ("int next_prio", "i")]
    return kernel.define("sched", "sched_switch", fields, '"%s %s", REC->prev_comm, REC->next_comm')


def define_mixed(kernel):
    fields = [("s64 low", "q"), ("u64 high", "Q"), ("void * where", "Q"), ("u8 mac[4]", "4s"), ("short pair[2]", "2h")]
    return kernel.define("test", "mixed", [*fields, ("int pid", "i")], '"%pS %pM", REC->where, REC->mac')


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.name)
def test_all_formats_agree_with_report(path, tmp_path):
    line = re.compile(r"^.{16,}?-(\d+) +\[(\d+)\] \S* +(\d+)\.(\d{9}): (\S+):", re.MULTILINE)
    reported = [
        (int(seconds + fraction), int(cpu), int(pid), name)
        for pid, cpu, seconds, fraction, name in line.findall(text("report", "-N", "-t", path))
    ]
    events = [event for event in objects(path) if "event" in event]
    assert events
    assert [(event["ts"], event["cpu"], event["pid"], event["event"]) for event in events] == reported

    decoded = list(events_in(packets(path)))
    assert [event[:3] for event in decoded] == [event[:3] for event in reported]
    for event, (*_, fields, is_known) in zip(events, decoded, strict=True):
        for name, value in event["fields"].items():
            if isinstance(value, int) and (name in fields or not is_known):
                assert fields[name] == value

    run("export", path, "--format", "csv", "-o", f"{tmp_path}/")
    tables = [row for table in tmp_path.iterdir() for row in rows_of(table.read_bytes())]
    assert sorted(int(row["ts"]) for row in tables) == sorted(event[0] for event in reported)
    assert all(None not in row and None not in row.values() for row in tables)


def test_values_keep_their_types(kernel):
    mixed = define_mixed(kernel)
    kernel.page(mixed(-(2**63), 2**64 - 1, CODE + 0x11C, b"ab\0\xff", -1, 2, 9), mixed(0, 0, 16, b"", 0, 0, 0))
    first, second = objects(*kernel.arguments())
    values = {"low": -(2**63), "high": 2**64 - 1, "where": "0xffffffff8100011c"}
    assert first == {
        "ts": 10_010,
        "cpu": 3,
        "pid": 7,
        "comm": None,
        "system": "test",
        "event": "mixed",
        "fields": {**values, "mac": [97, 98, 0, 255], "pair": [-1, 2], "pid": 9},
        "symbols": {"where": "inner+0x1c"},
    }
    assert "symbols" not in second

    flat = {**values, "where_symbol": "inner+0x1c", "mac": "[97,98,0,255]", "pair": "[-1,2]"}
    start = {"ts": "10010", "cpu": "3", "pid": "7", "comm": "", "field_pid": "9"}
    assert rows(*kernel.arguments())[0] == start | {name: str(value) for name, value in flat.items()}
    assert next(events_in(packets(*kernel.arguments()))) == (10_010, 3, 7, "mixed", flat | {"pid": 9}, False)


def test_what_a_short_record_lacks_is_unknown(kernel):
    mixed, switch = define_mixed(kernel), define_switch(kernel)
    kernel.page(mixed(-5, 6, CODE, b"", 0, 0, 0)[:16], switch(b"a", 1, 2, 3, b"b", 4, 5)[:28])
    fields = objects(*kernel.arguments(), status=1)[0]["fields"]
    assert fields == {"low": -5} | dict.fromkeys(["high", "where", "mac", "pair", "pid"])
    assert list(rows(*kernel.arguments(), "-F", "mixed", status=1)[0].values())[4:] == ["-5", *[""] * 6]
    decoded = [event[4:] for event in events_in(packets(*kernel.arguments(), status=1))]
    assert decoded == [({"low": -5}, False), ({"prev_comm": "a", "prev_pid": 1}, False)]


def test_a_record_with_no_format_keeps_its_bytes(kernel):
    define_mixed(kernel)
    kernel.page(struct.pack("<HHi4B", 999, 0, 7, 1, 2, 3, 4))
    (event,) = objects(*kernel.arguments(cpu=()), status=None)
    assert (event["cpu"], event["system"], event["event"]) == (None, None, "?(999)")
    assert event["fields"] == {"payload": [1, 2, 3, 4]}


def test_stacks_have_a_symbol_for_each_frame(kernel):
    stack = kernel.define("ftrace", "kernel_stack", [("int size", "i"), ("unsigned long caller[3]", "3Q")])
    kernel.page(stack(2, CODE + 1, 16, CODE))
    (event,) = objects(*kernel.arguments())
    assert event["fields"]["caller"] == ["0xffffffff81000001", "0x10"]
    assert event["symbols"] == {"caller": ["outer+0x1", None]}
    assert rows(*kernel.arguments())[0]["caller_symbol"] == "outer+0x1 ?"


def test_any_task_name_stays_text(kernel):
    chance = random.Random(6)
    pieces = [b"a", b"bc", b'"', b",", b"\\", b"\n", b"\r", b"\t", b"\x01", b"\x7f", b"\xff", b" ", "é".encode()]
    names = [b'busybox a,"b"', b"=cmd|'x'", b"+1", b"-bash", b"@a", b" =1", b"", b"sixteen letters!"]
    names += [b"".join(chance.choices(pieces, k=chance.randint(1, 8))) for _ in range(300)]
    switch = define_switch(kernel)
    for pid, name in enumerate(names, 100):
        kernel.page(switch(b"x", 1, 0, 0, name, pid, 0, pid=1), switch(name, pid, 0, 0, b"x", 1, 0, pid=pid))
    wanted = [name.decode(errors="replace") for name in names]

    events = objects(*kernel.arguments())[1::2]
    assert [event["comm"] for event in events] == [event["fields"]["prev_comm"] for event in events] == wanted
    guarded = ["'" + name if re.match(r" *[-=+@\t\r\n]", name) else name for name in wanted]
    table = rows(*kernel.arguments())[1::2]
    assert [row["comm"] for row in table] == [row["prev_comm"] for row in table] == guarded
    assert [event[4]["prev_comm"] for event in events_in(packets(*kernel.arguments()))][1::2] == wanted


def test_losses_show_in_every_format(kernel):
    tick = kernel.define("test", "tick", [("int n", "i")])
    kernel.page(tick(1))
    kernel.page(tick(2), lost=17)
    kernel.page(tick(3), lost=True)
    losses = [line for line in objects(*kernel.arguments()) if "event" not in line]
    assert [(sorted(loss), loss["lost"]) for loss in losses] == [(["cpu", "lost", "ts"], n) for n in (17, None)]
    done = run("export", "--format", "csv", *kernel.arguments())
    assert done.stdout == b"ts,cpu,pid,comm,n\r\n10010,3,7,,1\r\n20010,3,7,,2\r\n30010,3,7,,3\r\n"
    assert b"events were lost (gaps: 2, events: 17+?)" in done.stderr
    bundles = [packet.ftrace_events for packet in packets(*kernel.arguments()) if packet.HasField("ftrace_events")]
    assert [(bundle.cpu, bundle.lost_events) for bundle in bundles] == [(3, n % 2 == 1) for n in range(5)]


def test_perfetto_gets_its_own_messages_for_tracks(kernel):
    power = [("u32 state", "I"), ("u32 cpu_id", "I")]
    kernel.page(
        kernel.define("power", "cpu_idle", power)(2**32 - 1, 3),
        kernel.define("power", "cpu_frequency", power)(800_000, 1),
        kernel.define("irq", "irq_handler_entry", [("int irq", "i"), ("char name[8]", "8s")])(9, b"acpi"),
        kernel.define("irq", "irq_handler_exit", [("int irq", "i"), ("int ret", "i")])(9, 1),
        kernel.define("ftrace", "print", [("unsigned long ip", "Q"), ("char buf[12]", "12s")])(CODE, b"B|7|draw\n"),
        define_switch(kernel)(b"a", 7, -1, 256, b"b", 8, 120),
    )
    switched = {"prev_comm": "a", "prev_pid": 7, "prev_prio": -1, "prev_state": 256}
    assert [event[3:] for event in events_in(packets(*kernel.arguments()))] == [
        ("cpu_idle", {"state": 2**32 - 1, "cpu_id": 3}, True),
        ("cpu_frequency", {"state": 800_000, "cpu_id": 1}, True),
        ("irq_handler_entry", {"irq": 9, "name": "acpi"}, True),
        ("irq_handler_exit", {"irq": 9, "ret": 1}, True),
        ("print", {"ip": CODE, "buf": "B|7|draw\n"}, True),
        ("sched_switch", switched | {"next_comm": "b", "next_pid": 8, "next_prio": 120}, True),
    ]


def test_perfetto_learns_each_function_before_its_slice(kernel):
    call = [("unsigned long func", "Q"), ("int depth", "i")]
    enter = kernel.define("ftrace", "funcgraph_entry", call)
    leave = kernel.define("ftrace", "funcgraph_exit", [*call, ("u64 calltime", "Q"), ("u64 rettime", "Q")])
    kernel.page(enter(CODE, 0), enter(CODE + 0x100, 1), leave(CODE + 0x100, 1, 2, 3), leave(CODE, 0, 1, 4))
    first, *others = packets(*kernel.arguments())
    assert first.sequence_flags == 1
    symbols, steps = {}, []
    for packet in others:
        assert packet.trusted_packet_sequence_id == first.trusted_packet_sequence_id != 0
        symbols |= {symbol.iid: symbol.str for symbol in packet.interned_data.kernel_symbols}
        steps += [(name[10:], symbols[fields["func"]]) for *_, name, fields, _ in events_in([packet])]
    assert steps == [("entry", b"outer"), ("entry", b"inner"), ("exit", b"inner"), ("exit", b"outer")]


def test_perfetto_gets_task_names():
    names = {packet.task_rename.tid: packet.task_rename.comm for packet in packets(SAMPLE) if packet.task_rename.tid}
    assert names == {event["pid"]: event["comm"] for event in objects(SAMPLE) if event["pid"] and event["comm"]}
    assert names


def test_binary_output_to_a_terminal_is_refused():
    ours, theirs = pty.openpty()
    arguments = [TOOL, "export", SAMPLE, "--format", "perfetto"]
    done = subprocess.run(arguments, stdout=theirs, stderr=subprocess.PIPE, timeout=60, check=False)
    os.close(ours)
    os.close(theirs)
    assert done.returncode == 2
    assert b"-o" in done.stderr


def test_csv_of_several_types_needs_a_choice():
    assert re.search(r"-F \w+.*-o FOLDER", error("export", SAMPLE, "--format", "csv"))
    assert len(rows(SAMPLE, "-F", "sched_switch")) == len(objects(SAMPLE, "-F", "sched_switch")) > 0
    empty = run("export", SAMPLE, "--format", "csv", "-F", "sched_switch: next_pid == -5").stdout
    assert empty == b"ts,cpu,pid,comm,prev_comm,prev_pid,prev_prio,prev_state,next_comm,next_pid,next_prio\r\n"


def test_a_folder_takes_many_types_with_any_names(kernel, tmp_path):
    names = ["../up", "../UP", ".hidden", "twin", *(f"e{n}" for n in range(400))]
    for n, name in enumerate(names):
        kernel.page(kernel.define("test", name, [("int n", "i")])(n))
    kernel.page(kernel.define("other", "twin", [("int n", "i")])(len(names)))

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    run("export", *kernel.arguments(), "--format", "csv", "-o", tmp_path / "out", preexec_fn=limit)
    tables = {table.name: rows_of(table.read_bytes()) for table in (tmp_path / "out").iterdir()}
    assert sorted(int(row["n"]) for (row,) in tables.values()) == list(range(len(names) + 1))
    assert {"___up.csv", "_hidden.csv", "test.twin.csv", "other.twin.csv", "e0.csv"} < set(tables)


def test_files_are_replaced_only_when_empty_or_forced(tmp_path):
    out = tmp_path / "out.jsonl"
    out.touch()
    run("export", SAMPLE, "-o", out)
    whole = out.read_bytes()
    assert whole == run("export", SAMPLE).stdout
    assert "--force" in error("export", SAMPLE, "-F", "sched_switch", "-o", out)
    assert out.read_bytes() == whole
    run("export", SAMPLE, "-F", "sched_switch", "-o", out, "--force")
    assert 0 < out.stat().st_size < len(whole)


def test_a_refused_folder_is_left_as_it_was(tmp_path):
    (tmp_path / "sched_switch.csv").write_text("mine")
    assert "--force" in error("export", SAMPLE, "--format", "csv", "-o", tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("sched_switch.csv", "mine")]


def test_the_input_is_never_replaced(tmp_path):
    copy = tmp_path / "trace.dat"
    copy.write_bytes(SAMPLE.read_bytes())
    assert "input" in error("export", copy, "-o", copy, "--force")
    assert copy.read_bytes() == SAMPLE.read_bytes()


def test_a_failed_write_leaves_nothing(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    for name in ("jsonl", "csv", "perfetto"):
        assert "out" in error("export", SAMPLE, "--format", name, "-o", tmp_path / "out", preexec_fn=limit)
        assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["jsonl", "csv", "perfetto"])
def test_threads_and_pipes_change_nothing(kernel, name):
    chance = random.Random(1)
    switch = define_switch(kernel)
    for _ in range(800):
        pids = [chance.randrange(1, 9000) for _ in range(51)]
        kernel.page(*(switch(b"p%d" % a, a, 0, 0, b"n%d" % b, b, 0, pid=a) for a, b in itertools.pairwise(pids)))
    path, *options = [*kernel.arguments(), "--format", name]
    outputs = {run("export", path, *options, "--threads", threads).stdout for threads in (1, 2, 7)}
    assert outputs == {run("export", "-", *options, input=path.read_bytes()).stdout}


def test_perf_samples_keep_period_and_call_chain(kernel, tmp_path):
    ip, tid, time, call_chain, period = 1, 2, 4, 0x20, 0x100
    page_faults = struct.pack("<IIQQQ", 1, 64, 2, 1, ip | tid | time | call_chain | period).ljust(64 + 16, b"\0")
    data = struct.pack("<IHHii8s", 3, 0, 24, 7, 8, b"worker")
    data += struct.pack("<IHHQiiQQ3Q", 9, 1, 64, CODE, 7, 8, 500, 12, 2, CODE + 0x101, 16)
    sections = (104, len(page_faults), 104 + len(page_faults), len(data))
    head = struct.pack("<8s6Q", b"PERFILE2", 104, len(page_faults), *sections).ljust(104, b"\0")
    (tmp_path / "perf.data").write_bytes(head + page_faults + data)
    arguments = [tmp_path / "perf.data", "--kallsyms", kernel.folder / "kallsyms"]

    (event,) = objects(*arguments)
    assert [event[key] for key in ("ts", "cpu", "pid", "comm", "period")] == [500, None, 8, "worker", 12]
    assert event["call_chain"] == ["0xffffffff81000101", "0x10"]
    assert event["call_chain_symbols"] == ["inner+0x1", None]
    flat = {"period": 12, "ip": "0xffffffff81000000", "ip_symbol": "outer"}
    flat |= {"call_chain": "0xffffffff81000101 0x10", "call_chain_symbol": "inner+0x1 ?"}
    assert rows(*arguments) == [{"ts": "500", "cpu": "", "pid": "8", "comm": "worker"} | flat | {"period": "12"}]
    done = run("export", "--format", "perfetto", *arguments)
    assert [decoded[4] for decoded in events_in(decode(done.stdout))] == [flat]
    assert b"CPU 0" in done.stderr
