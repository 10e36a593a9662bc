"""Each flag of `report`. The expected text is trace-cmd 3.4's, except as docs/differences.md says."""

import re
import sys

import pytest
from builders import (
    FORMATS,
    FORMS,
    KERNELS,
    SECOND,
    TICK,
    WAKEUP,
    Format,
    Recording,
    date,
    guest_shift,
    offset,
    switch,
    tick_numbers,
    timed,
    tsc2nsec,
    wake,
)
from harness import EMULATED_BYTE_ORDER, error, run, text
from samples import READ, functions, graph, mixed, time_records

MIXED = """\
cpus=3
             ant-10    [000] .....     1.000000: tick:                 n=-1
             cat-30    [002] ..s..     1.000001: tock:                 id=7 word=seven
             ant-10    [000] .....     1.000003: sched_wakeup:         bee:20 [120] CPU:000
             cat-30    [002] .....     1.000007: sched_switch:         cat:30 [120] S ==> bee:20 [120]
             cat-30    [000] ..h..     1.000009: tick:                 n=2
             bee-20    [002] .....     3.000000: tick:                 n=3
"""


@pytest.fixture
def lines(save):
    """The lines after `cpus=`."""
    return lambda recording, *flags: text("report", save(recording), *flags).splitlines()[1:]


@pytest.fixture
def bodies(lines):
    """What follows the column of event names."""
    return lambda *arguments: [re.sub(r"^.*?\d: (?=\w+:)(.{21} |\w+: )", "", line) for line in lines(*arguments)]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_default_layout(save, kernel, form):
    assert text("report", save(mixed(kernel=kernel).dat(form))) == MIXED


def test_ways_to_name_the_file(save):
    path = save(mixed())
    assert text("report", cwd=path.parent) == text("report", "-i", path) == text("report", "-q", path) == MIXED


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (
            "-t",
            "             cat-30    [002] .....     1.000007000: sched_switch:         cat:30 [120] S ==> bee:20 [120]",
        ),
        ("-l", "     cat-30      2.....     1.000007: sched_switch:         cat:30 [120] S ==> bee:20 [120]"),
        (
            "-N",
            (
                "             cat-30    [002] .....     1.000007: sched_switch:         "
                "prev_pid=30 prev_state=S ==> next_pid=20"
            ),
        ),
        (
            "-R",
            (
                "             cat-30    [002]-0x0     1.000007: sched_switch:          prev_comm=cat prev_pid=30 "
                "prev_prio=120 prev_state=1 next_comm=bee next_pid=20 next_prio=120"
            ),
        ),
        (
            "--ts-diff",
            (
                "             cat-30    [002] .....     1.000007: (+4)     sched_switch:         "
                "cat:30 [120] S ==> bee:20 [120]"
            ),
        ),
    ],
)
def test_layout_flags(lines, flags, expected):
    assert lines(mixed(), flags)[3] == expected


def test_raw_and_plugin_free_for_some_events(bodies):
    assert bodies(mixed(), "-r", "tock", "-n", "sched_switch")[:4] == [
        "n=-1",
        " id=7 word=seven",
        "bee:20 [120] CPU:000",
        "prev_pid=30 prev_state=S ==> next_pid=20",
    ]


def test_raw_bytes_are_not_cut_at_a_zero(bodies):
    probe = Format("demo", "probe", 200, {"__u8 saddr[4]": "4s"}, '"%pI4", REC->saddr')
    recording = Recording([[timed((SECOND, probe(bytes([10, 0, 0, 1]))))]], formats=[probe])
    assert bodies(recording, "-R") == [" saddr=ARRAY[0a, 00, 00, 01]"]


@pytest.mark.parametrize(
    ("changes", "flags", "gaps"),
    [
        ({}, [], [1, 2, 4, 2, 1999991]),
        ({}, ["-t"], [1300, 1200, 4400, 2000, 1999991000]),
        ({"clock": "counter"}, [], [1300, 1200, 4400, 2000, 1999991000]),
    ],
)
def test_ts_diff_counts_in_the_unit_shown(save, changes, flags, gaps):
    report = text("report", save(mixed(**changes)), "--ts-diff", *flags)
    assert [int(gap) for gap in re.findall(r"\(\+(\d+)\)", report)] == gaps


def test_deltas_are_by_cpu_and_have_a_unit(lines):
    gaps = [re.search(r"\+([\d.]+) ?(\w+)", line) for line in lines(mixed(), "--deltas")]
    assert [gap and (float(gap[1]), gap[2]) for gap in gaps[:5]] == [None, None, (2.5, "us"), (5.6, "us"), (6.4, "us")]


@pytest.mark.parametrize(
    ("changes", "flags", "time"),
    [
        ({"options": [date(5_000_000), offset(-100)]}, "", "6.000000000"),
        ({"options": [date(5_000_000), offset(-100)]}, "--nodate", "1.000000000"),
        ({"options": [date(5_000_000), offset(-100)]}, "--raw-ts", "1000000100"),
        ({}, "--ts-offset 1000", "1.000001100"),
        ({}, "--ts-offset -1000", "0.999999100"),
        ({}, "--align-ts", "0.000000000"),
        ({"clock": "counter"}, "", "1000000100"),
        ({"clock": "uptime"}, "", "1000000100"),
        ({"clock": "boot"}, "", "1.000000100"),
        ({"clock": "x86-tsc"}, "--ts2secs 500000000", "2.000000200"),
        ({"clock": "x86-tsc", "options": [tsc2nsec(3, 1)]}, "", "1.500000150"),
        ({"options": [guest_shift([(0, 500, 9, 0)])]}, "", "1.000000600"),
        ({"options": [guest_shift([(SECOND, 1000, 3, 1), (SECOND + 200, 0, 1, 0)])]}, "", "1.500001150"),
        (
            {"options": [guest_shift([(SECOND, 0, 1, 0), (SECOND + 200, 50, 1, 0)], interpolate=True)]},
            "",
            "1.000000125",
        ),
    ],
)
def test_clocks_and_corrections(lines, changes, flags, time):
    assert f" {time}: tick:" in lines(mixed(**changes), "-t", "--cpu", 0, *flags.split())[0]


def test_guest_shift_applies_to_instances(lines):
    recording = mixed(options=[guest_shift([(0, 500, 1, 0)])], instances={"net": [[timed((SECOND, TICK(9)))]]})
    assert " 1.000000500: " in lines(recording, "-t", "--instance", "net")[0]


def test_ts_check(save):
    assert run("report", "--ts-check", save(mixed())).stderr == b""
    path = save(Recording([[timed((3 * SECOND, TICK(0))), timed((SECOND, TICK(1)))]]))
    assert "CPU 0: time runs backwards, from 3.000000000 to 1.000000000" in error(
        "report", "--ts-check", path, status=1
    )


def test_wakeup_latencies(lines):
    assert lines(mixed(), "-w")[3].endswith("S ==> bee:20 [120] Latency: 4.400 usecs")
    assert lines(mixed(), "-w")[6:] == [
        "",
        "Average wakeup latency: 4.400 usecs",
        "Maximum Latency: 4.400 usecs at timestamp: 1.000007",
        "Minimum Latency: 4.400 usecs at timestamp: 1.000007",
        "",
    ]


def test_no_wakeup_latency_across_lost_events(lines):
    pages = [timed((SECOND, wake(20, WAKEUP))), timed((2 * SECOND, switch(10, 20)), lost=4)]
    assert lines(Recording([pages]), "-w")[-1].endswith("==> bee:20 [120]")


def test_boundary(lines):
    marks = {i: line for i, line in enumerate(lines(mixed(), "--boundary")) if "SUBBUFFER" in line}
    assert marks == {0: "CPU:0 [SUBBUFFER START]", 2: "CPU:2 [SUBBUFFER START]", 7: "CPU:2 [SUBBUFFER START]"}


def test_debug(bodies):
    assert bodies(time_records(), "--debug") == [
        "cpus=1",
        "CPU:0 [SUBBUFFER START] [1000000000:0x2000]",
        "n=0 [5:0x10:12]",
        " TIME EXTEND: delta:1073741824 length:0",
        "n=1 [7:0x28:12]",
        " PADDING: delta:100 length:12",
        "n=2 [1:0x48:12]",
        " PADDING: delta:1 length:12",
        "n=3 [2:0x68:12]",
        " TIME STAMP: timestamp:3147483648 length:0",
        "n=4 [0:0x80:12]",
        "n=5 [9:0x90:12]",
    ]


def test_loss_lines_stay_under_a_filter(bodies):
    pages = [timed((SECOND * n, TICK(n)), lost=lost) for n, lost in [(1, 0), (2, 5), (3, True)]]
    expected = ["n=1", "CPU:0 [5 EVENTS DROPPED]", "CPU:0 [EVENTS DROPPED]", "n=3"]
    assert bodies(Recording([pages]), "-F", "tick: n != 2") == expected


def test_unknown_id_shows_its_bytes(lines):
    recording = Recording([[timed((SECOND, b"\x77\0\0\0\x0a\0\0\0abcd"))]])
    assert lines(recording) == ["             ant-10    [000] .....     1.000000: ?(119):               61 62 63 64"]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-e", f"file is little endian and host is {EMULATED_BYTE_ORDER or sys.byteorder} endian\n"),
        ("-P", "00000000c2000000 hello %d\n"),
        ("--cpus", "List of CPUs in trace.dat with data:\n  0\n  2\n"),
        (
            "--first-event",
            "List of CPUs in trace.dat with data:\n  0\tFirst event:    1.000000\n  2\tFirst event:    1.000001\n",
        ),
        (
            "--last-event",
            "List of CPUs in trace.dat with data:\n  0\tLast event:    1.000009\n  2\tLast event:    3.000000\n",
        ),
        ("--uname", "cpus=3\nLinux box 6.1.0 x86_64\n3.4.0\n"),
        ("--version", "cpus=3\n3.4.0\n"),
        ("--check-events", ""),
    ],
)
def test_listings(save, flags, expected):
    assert text("report", flags, cwd=save(mixed()).parent) == expected


def test_listings_of_symbols_events_and_statistics(save):
    path = save(mixed())
    assert text("report", "-f", path).startswith("00000000c1000000 _stext\n00000000c1000100 vfs_read\n")
    assert text("report", "-E", path).split() == sorted(f"{one.system}:{one.name}" for one in FORMATS)
    assert text("report", "--event", "tick", path).strip() == "system: demo\n" + TICK.text(KERNELS[0]).decode().strip()
    assert text("report", "--events", path).count("\nprint fmt: ") == len(FORMATS)
    statistics = text("report", "--stat", path)
    assert "\nCPU: 0\nentries: 0\noverrun: 0\n" in statistics
    assert statistics.endswith("CPU2 data recorded at offset=0x3000\n    8192 bytes in size\n")


def test_check_events_names_a_broken_format(save):
    broken = Format("demo", "broken", 200, {"int n": "i"}, '"n=%d, REC->n')
    assert "broken" in text("report", "--check-events", save(mixed(formats=[*FORMATS, broken])), status=1)


def test_show_filters(save):
    assert text("report", "-T", "-F", "tick: n > 0", save(mixed())).startswith(" 'tick: n > 0'\ncpus=3\n")


def test_kallsyms_replaces_the_symbols(save, bodies):
    symbols = save(f"{READ:016x} T other_name\n{READ + 0x900:016x} T _etext\n".encode(), "kallsyms")
    assert bodies(functions(), "--kallsyms", symbols)[0] == "other_name"
    assert "no symbols" in error("report", save(functions()), "--kallsyms", save(b"0000 T hidden\n", "hidden"))


@pytest.mark.parametrize("form", FORMS)
def test_instances(save, form):
    path = save(mixed(instances={"net": [[timed((SECOND + 500, TICK(9)))]]}).dat(form))
    assert text("report", path).splitlines()[1:3] == [
        "                  ant-10    [000] .....     1.000000: tick:                 n=-1",
        "net:              ant-10    [000] .....     1.000001: tick:                 n=9",
    ]
    assert tick_numbers(text("report", path, "--instance", "net")) == [9]
    assert tick_numbers(text("report", path, "--instance", "")) == [-1, 2, 3]
    assert "net" in error("report", path, "--instance", "nett")


def test_several_files(save):
    host, guest = save(mixed(), "host"), save(Recording([[timed((SECOND, TICK(8)), (SECOND + 1, TICK(9)))]]), "guest")
    assert text("report", host, guest).splitlines()[:3] == [
        " host: cpus=3",
        "guest: cpus=1",
        "guest:              ant-10    [000] .....     1.000000: tick:                 n=8",
    ]
    assert tick_numbers(text("report", "-i", host, "-i", guest, "--ts-offset", 10000)) == [-1, 2, 8, 9, 3]
    assert tick_numbers(text("report", "-i", host, "-F", "tick: n == 2", "-i", guest)) == [8, 9, 2]
    assert tick_numbers(text("report", "-F", "tick: n > 2 && n < 9", "-i", host, "-i", guest)) == [8, 3]


@pytest.mark.parametrize("form", FORMS)
def test_latency_text(save, form):
    path = save(Recording([[]], latency_text=b"# tracer: irqsoff\nworst case\n").dat(form))
    assert text("report", path) == "cpus=1\n# tracer: irqsoff\nworst case\n\n"


STACK_TEXT = ["<stack trace >", "=> rw_verify (c1000201)", "=> vfs_read (c1000108)"]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", ["vfs_read", "   rw_verify", *STACK_TEXT]),
        ("-O parent", ["vfs_read <-- _stext", "   rw_verify <-- vfs_read", *STACK_TEXT]),
        ("-O ftrace:indent=0", ["vfs_read", "rw_verify", *STACK_TEXT]),
        (
            "-O offset",
            [
                "vfs_read+0x0 ",
                "   rw_verify+0x0 ",
                "<stack trace >",
                "=> rw_verify+0x1  (c1000201)",
                "=> vfs_read+0x8  (c1000108)",
            ],
        ),
    ],
)
def test_function_options(bodies, flags, expected):
    assert bodies(functions(), *flags.split()) == expected


def test_graph(bodies):
    assert bodies(graph()) == [
        "             |  vfs_read() /* <-_stext */ {",
        "  2.000 us   |    rw_verify(); (ret=-22)",
        "  3.000 us   |    fsnotify(); /* <-vfs_read */ (ret=0x0)",
        "+ 20.000 us  |  } (ret=0x1000)",
    ]


@pytest.mark.parametrize(
    ("option", "line", "expected"),
    [
        ("tailprint", 3, "} /* vfs_read */ (ret=0x1000)"),
        ("depth", 0, "vfs_read() /* <-_stext */ { (0)"),
        ("depth", 2, "fsnotify(); (1) /* <-vfs_read */ (ret=0x0)"),
        ("depth", 3, "} (0) (ret=0x1000)"),
        ("retval", 3, "} (ret=0x1000)"),
        ("retval-skip", 1, "rw_verify();"),
        ("retval-dec", 3, "} (ret=4096)"),
        ("retval-hex", 1, "rw_verify(); (ret=0xffffffffffffffea)"),
    ],
)
def test_graph_options(bodies, option, line, expected):
    assert bodies(graph(), "-O", f"fgraph:{option}")[line].split("|")[1].strip() == expected


def numbers(system, name, fields, print_format):
    return Format(system, name, 200, {f"u64 {field}": "Q" for field in fields.split()}, print_format)


FUTEX = numbers("syscalls", "sys_enter_futex", "uaddr op val utime uaddr2 val3", '"op: %llx", REC->op')
KVM_ENTRY = numbers("kvm", "kvm_entry", "vcpu_id rip", '"vcpu %llu", REC->vcpu_id')
KVM_EXIT = numbers(
    "kvm",
    "kvm_exit",
    "exit_reason guest_rip isa info1 info2",
    '"%s", __print_symbolic(REC->exit_reason, { 12, "HLT" })',
)
HWLAT = numbers(
    "ftrace",
    "hwlat",
    "duration outer_duration nmi_total_ts tv_sec tv_nsec nmi_count seqnum count",
    r'"cnt:%llu\tinner:%llu\n", REC->seqnum, REC->duration',
)
SCSI = Format(
    "scsi",
    "scsi_dispatch_cmd_start",
    200,
    {"unsigned int cmd_len": "I", "__data_loc unsigned char[] cmnd": "I"},
    '"%s", scsi_trace_parse_cdb(p, __get_dynamic_array(cmnd), REC->cmd_len)',
)


@pytest.mark.parametrize(
    ("kind", "values", "expected"),
    [
        (FUTEX, (0x1000, 0, 5, 0x2000, 0, 0), "op=FUTEX_WAIT uaddr=0x00001000 val=0x00000005 utime=0x00002000"),
        (FUTEX, (0x1000, 129, 5, 0x2000, 0, 0), "op=FUTEX_WAKE|FUTEX_PRIVATE_FLAG uaddr=0x00001000 val=5"),
        (KVM_ENTRY, (3, 0x1234), " vcpu 3 rip 0x1234"),
        (KVM_EXIT, (12, 0x1234, 1, 1, 2), "reason HLT rip 0x1234 info 1 2"),
        (SCSI, (10, bytes.fromhex("28000000100000000800")), "lba=4096 txlen=8 protect=0"),
        (SCSI, (10, bytes.fromhex("42000000000000001800")), "regions=1"),
        (HWLAT, (12, 15, 3, 17, 5, 1, 2, 4), "cnt:2\tinner:12"),
    ],
)
def test_events_that_no_recording_has(bodies, kind, values, expected):
    assert bodies(Recording([[timed((SECOND, kind(*values)))]], formats=[kind])) == [expected]


def test_hwlat_in_the_kernel_layout(lines):
    recording = Recording([[timed((SECOND, HWLAT(12, 15, 3, 17, 5, 1, 2, 4)))]], formats=[HWLAT])
    expected = ": #2     inner/outer(us):   12/15    ts:17.000000005 count:4 nmi-total:3 nmi-count:1"
    assert lines(recording, "--layout", "kernel")[-1].endswith(expected)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--profile", "traceevt latency"),
        ("--by-comm", "traceevt latency"),
        ("-G", "traceevt latency"),
        ("-H a,b/c,d", "traceevt latency"),
        ("-L", "plugins are not loaded"),
        ("--plugin x.so", "plugins are not loaded"),
        ("-V", "traceevt check"),
        ("-O parnet", "did you mean 'parent'"),
        ("-O parent=maybe", "1, 0, true or false"),
        ("-l --layout kernel", "-l is a form of trace-cmd's layout"),
        ("--layout pretty", "kernel"),
        ("--threads 0", "--threads"),
        ("--ts2secs 0", "--ts2secs"),
    ],
)
def test_refusals_say_what_to_do(save, flags, advice):
    assert advice in error("report", save(mixed()), *flags.split())
