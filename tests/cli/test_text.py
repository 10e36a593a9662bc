"""Text as an input: every layout gives what its trace.dat gives, however it was pasted."""

import gzip
import random
import re

import pytest
from builders import CALL, RETURN, SECOND, TEXT, Recording, timed
from harness import TESTDATA, document, error, objects, run, text

RECORDING = TESTDATA / "x86-7.2.dat"
GOLDEN = TESTDATA / "golden"
LAYOUTS = [[], ["-t"], ["-l"], ["-N"], ["-R"], ["--ts-diff"], ["--layout", "kernel"]]
SWITCH = "sched_switch: prev_comm={} prev_pid={} prev_prio=120 prev_state=S ==> next_comm={} next_pid={} next_prio=120"


@pytest.fixture
def paste(tmp_path):
    def write(lines, name="trace.txt"):
        content = lines if isinstance(lines, str) else "".join(line + "\n" for line in lines)
        (tmp_path / name).write_bytes(content.encode(errors="surrogateescape"))
        return tmp_path / name

    return write


def line(body, time=1.0, task="sh-10", cpu=0):
    return f"{task:>19}     [{cpu:03}] ..... {time:12.6f}: {body}"


def outline(path):
    return [(one.get("event"), one["cpu"], one.get("pid"), one.get("instance")) for one in objects("export", path)]


def fields(path):
    return [one["fields"] for one in objects("export", path)]


@pytest.mark.parametrize("flags", LAYOUTS)
def test_each_layout_gives_the_events_and_waits_of_the_recording(paste, flags):
    path = paste(text("report", *flags, RECORDING))
    assert outline(path) == outline(RECORDING)
    for ours, theirs in zip(objects("export", path), objects("export", RECORDING), strict=True):
        assert abs(ours["ts"] - theirs["ts"]) <= (0 if "-t" in flags else 500)
        if re.match("sched_(switch|wak|migrate)|softirq|irq_handler|sys_e", ours["event"]):
            # trace-cmd's plugin does not print the mark of a task that was preempted.
            if ours["fields"].get("prev_state") == 0:
                theirs["fields"]["prev_state"] &= 0xFF
            assert ours["fields"] == theirs["fields"]
    ours, theirs = document("latency", path), document("latency", RECORDING)
    assert ours["count"] == theirs["count"] > 20
    assert abs(ours["max_ns"] - theirs["max_ns"]) <= 1000
    assert [row["pid"] for row in document("tasks", path)["tasks"]][:5] == [
        row["pid"] for row in document("tasks", RECORDING)["tasks"]
    ][:5]


@pytest.mark.parametrize("name", ["x86-events", "x86-probes", "x86-function", "x86-timerlat", "x86-blk", "s390x-graph"])
def test_the_kernels_text_comes_back_as_it_stood(paste, name):
    whole = text("report", "--layout", "kernel", GOLDEN / f"{name}.dat")
    events = [each for each in whole.splitlines() if not each.startswith("#")]
    again = text("report", "--layout", "kernel", paste(whole)).splitlines()
    assert len(events) > 2 and [each for each in again if not each.startswith("#")] == events


@pytest.mark.parametrize("name", ["x86-instances", "x86-graph", "s390x-overrun", "arm32-probes", "x86-clock-counter"])
def test_trace_cmds_text_comes_back_as_it_stood(paste, name):
    whole = text("report", GOLDEN / f"{name}.dat")
    assert text("report", paste(whole)) == whole
    assert outline(paste(whole)) == outline(GOLDEN / f"{name}.dat")


@pytest.mark.parametrize(
    "change",
    [
        lambda whole: whole.replace("\n", "\r\n"),
        lambda whole: "\ufeff" + whole,
        lambda whole: whole.rstrip("\n"),
        lambda whole: "Hi,\n\nat 10:30 I saw this - on CPU 1:\n" + re.sub("(?m)^", "> > ", whole) + "\n-- \nBye\n",
        lambda whole: "[    0.1] boot\n" + re.sub("(?m)^(?=.)", "[   20.320007] ", whole) + "[   21.0] Kernel panic\n",
        lambda whole: re.sub("(?m)^(?=.)", "<0>[   20.320007][  T123] ", whole),
        lambda whole: re.sub("(?m)^(?=.)", "Jan  6 12:00:00 host kernel: [   20.320007] ", whole),
        lambda whole: "<html><script>" + "x" * 3_000_000 + '\n<script class="trace-data">\n' + whole + "</script>\n{}\n",
        lambda whole: '<html>\nvar linuxPerfData = "\\\n' + whole.replace("\n", "\\n\\\n")[:-2] + '";\n</script>\n',
        lambda whole: re.sub(r"(-\d+ +)\[", r"\1(-------) [", whole),
    ],
)
def test_as_pasted(paste, change):
    whole = text("report", "--layout", "kernel", RECORDING)
    assert objects("export", paste(change(whole), "pasted.txt")) == objects("export", paste(whole))


def test_packed_and_piped(paste):
    path = paste(text("report", RECORDING))
    assert text("export", "-", input=gzip.compress(path.read_bytes())) == text("export", path)


@pytest.mark.parametrize("task", ["Web Content", "a-1 [002] b", "x: y", "pool-1-thread-2", "9) a | b", "<odd>"])
def test_task_names(paste, task):
    lines = [f"{task:>16}-77      [001] d..2.     1.000000: " + SWITCH.format(task, 77, task, 78)]
    lines.append(f"{task:>16}-77    [001]     1.000001: sched_switch:         {task}:77 [120] S ==> {task}:78 [120]")
    lines.append(f"{task:>16}    77 [001]     1.000002: sched:" + SWITCH.format(task, 77, task, 78))
    events = objects("export", paste(lines))
    assert [(one["comm"], one["pid"], one["cpu"]) for one in events] == [(task, 77, 1)] * 3
    assert [(one["fields"]["prev_comm"], one["fields"]["next_comm"]) for one in events] == [(task, task)] * 3


def test_a_field_is_a_number_only_if_every_value_is_one(paste):
    path = paste(
        [
            line("demo: n=-1 big=18446744073709551615 hex=0xff ptr=0000000012345678 mixed=1 t=5 [ns] words=a b, only=1"),
            line("demo: n=007 big=1 hex=0x0 ptr=ffff8ef63b021db8 mixed=x t=6 [ns] words= [eq=a=b]"),
        ]
    )
    assert fields(path) == [
        {"n": -1, "big": 2**64 - 1, "hex": 255, "ptr": "0x12345678", "mixed": "1", "t": 5}
        | {"words": "a b", "only": "1", "eq": None},
        {"n": 7, "big": 1, "hex": 0, "ptr": "0xffff8ef63b021db8", "mixed": "x", "t": 6}
        | {"words": "", "only": None, "eq": "a=b"},
    ]
    assert len(objects("export", path, "-F", "demo: n < 0 && mixed == '1'")) == 1


def test_numbers_of_every_length(paste):
    rng = random.Random(1)
    numbers = [rng.getrandbits(rng.randint(1, 63)) for _ in range(500)]
    path = paste([line(f"demo: d={n} m={-n} x={n:#x}") for n in numbers])
    assert fields(path) == [{"d": n, "m": -n, "x": n} for n in numbers]


def test_a_line_that_cannot_be_read_is_named_and_the_rest_delivered(paste):
    lines = ["prose", line("demo: n=1"), "junk", "more junk", line("sched_switch: prev_comm=a"), line("demo: n=2"), "end"]
    path = paste(lines)
    done = run("export", path, status=1)
    assert done.stdout.count(b'"demo"') == 2 and done.stdout.count(b"\n") == 2
    assert "lines 3 to 5 cannot be read" in done.stderr.decode()
    assert document("info", path, status=1)["unread_lines"] == 3
    assert "lines 3 to 5" in error("stats", path, status=1)


def test_a_last_line_that_is_cut_anywhere_changes_no_other(paste):
    first, last = line("demo: a=1 b=2"), line("demo: a=3 b=4", 2.0)
    for size in range(last.index("-") + 1, len(last)):
        done = run("export", paste(first + "\n" + last[:size]), status=1)
        assert done.stdout.count(b"\n") == 1 and b'{"a":1,"b":2}' in done.stdout
        assert b"line 2 is cut short" in done.stderr


def test_losses_stacks_and_selections(paste):
    stack = [line("<stack trace>"), " => inner", " => outer+0x1/0x2 [mod]"]
    path = paste([line("demo: n=1"), *stack, "CPU:1 [LOST 12 EVENTS]", line("demo: n=2", 2.0, cpu=1)])
    assert objects("export", path)[2] == {"ts": 2 * SECOND, "cpu": 1, "lost": 12}
    assert fields_of_stack(path, "demo: n == 1") == [{"caller": ["inner", "outer"]}]
    assert fields_of_stack(path, "demo: n == 2") == []
    assert text("stats", "--folded", path) == "outer;inner 1\n"
    assert [one["fields"] for one in objects("export", path, "--from", "+0.5s") if "fields" in one] == [{"n": 2}]


def fields_of_stack(path, rule):
    return [one["fields"] for one in objects("export", path, "-F", rule) if one.get("event") == "kernel_stack"]


def test_perf_script_with_periods_and_call_chains(paste):
    chain = ["\tffffffff81000010 do_idle+0x10 ([kernel.kallsyms])", "\t    401000 f(int, char)+0x1 (/a)", "\t 5 [unknown] (x)"]
    lines = ["my app  12/13 [001]   5.000000001:     250 cycles:P: ", *chain, ""]
    lines.append("    :-1    -1 [000]   5.000000002: sched:sched_wakeup: sh:10 [120] CPU:001")
    path = paste(lines)
    sample, wakeup = objects("export", path)
    assert (sample["event"], sample["pid"], sample["comm"], sample["period"]) == ("cycles:P", 13, "my app", 250)
    assert sample["call_chain"] == ["0xffffffff81000010", "0x401000", "0x5"]
    assert sample["call_chain_symbols"] == ["do_idle", "f(int, char)", None]
    assert (wakeup["pid"], wakeup["comm"], wakeup["fields"]["target_cpu"]) == (-1, None, 1)
    assert document("info", path)["precision_ns"] == 1


def test_named_system_calls(paste):
    path = paste([line("sys_close(fd: 1f)"), line("sys_close -> 0xfffffffffffffff7", 1.000005)])
    assert [(one["fd"] if "fd" in one else one["ret"]) for one in fields(path)] == [31, -9]
    assert re.search(r"5\.000 us .* close\(31\) = -1 EBADF", text("latency", "--of", "syscall", "--list", path))


def long_graph(calls):
    """One call that lasts through all the others, so that its brace is far from its name."""
    events, now = [(SECOND, CALL(TEXT + 0x100, 0))], SECOND
    for _ in range(calls):
        start, now = now + 1000, now + 6000
        events += [(start, CALL(TEXT + 0x200, 1)), (start + 1000, CALL(TEXT + 0x300, 2))]
        events.append((start + 3000, RETURN(TEXT + 0x300, 0, 2, 0, start + 1000, start + 3000)))
        events.append((now, RETURN(TEXT + 0x200, 0, 1, 0, start, now)))
    events.append((now + 1000, RETURN(TEXT + 0x100, 0, 0, 0, SECOND, now + 1000)))
    return Recording([[timed(*events[i : i + 50]) for i in range(0, len(events), 50)]])


@pytest.mark.parametrize("flags", [[], ["--layout", "kernel"]])
def test_a_long_graph_has_the_same_functions_on_any_number_of_threads(paste, save, flags):
    recording = save(long_graph(9000))
    path = paste(text("report", *flags, recording))
    assert path.stat().st_size > 1_500_000
    assert document("stats", path)["functions"] == document("stats", recording)["functions"]
    assert text("export", path, "--threads", 1) == text("export", path, "--threads", 4)


def test_a_graph_without_times_has_durations_and_says_what_it_lacks(paste):
    calls = [" 0)               |  outer() {", " 0) + 12.500 us   |    inner();", " 0) + 20.000 us   |  }"]
    path = paste([*calls, " ------", " 0)    ant-10    =>    bee-20  ", " ------", "", calls[1]])
    events = objects("export", path)
    assert [(one["ts"], one["pid"], one["comm"]) for one in events] == [(None, 10, "ant")] * 4 + [(None, 20, "bee")] * 2
    assert events[3]["fields"] == {"func": "outer", "depth": 0, "duration": 20000}
    waits = document("latency", "--of", "function", path)
    assert (waits["total_ns"], waits["worst"][0]["start_ts"]) == (45000, None)
    assert "   ?: funcgraph_entry" in text("report", path)
    assert document("info", path)["has_times"] is False
    for command in (["tasks"], ["timeline", "--json"], ["report", "--from", "1"], ["export", "--format", "perfetto"]):
        assert "needs times" in error(*command, path)


def test_flags_that_are_not_printed_are_not_known(paste):
    lines = ["sh-10 [000] 1.000000: sched_waking: comm=a pid=20 prio=120 target_cpu=000"]
    lines.append("sh-10 [000] 1.000009: " + SWITCH.format("sh", 10, "a", 20))
    assert "[000] ????? " in text("report", paste(lines))
    assert document("latency", paste(lines))["worst"][0]["waker"]["context"] == "unknown"


def test_a_latency_tracers_text_in_a_trace_dat(save):
    lines = b"# tracer: irqsoff\n  sleep-171       0d...1    2us+: foo <-bar\n  sleep-171       0d...1   40us : baz\n"
    path = save(Recording([[]], latency_text=lines))
    assert [(one["ts"], one["fields"]["ip"]) for one in objects("export", path)] == [(2000, "foo"), (40000, "baz")]
    assert lines.decode() in text("report", path)
    assert text("report", path, "-F", "function: ip == 'baz'").count("sleep-171") == 1


def test_what_needs_sub_buffers_says_so(paste, tmp_path):
    path = paste([line("demo: n=1")])
    for command in (["subbuf"], ["explain", "--at", "1"], ["cut", "-o", tmp_path / "cut.dat"]):
        assert "has no ring-buffer sub-buffers" in error(*command, path)


def test_limits(paste):
    assert "limit of 16384 event types" in error("info", paste([line(f"e{n}: a=1") for n in range(17000)]))
    assert "limit of 1024 fields" in error("info", paste([line(f"demo: k{n}=1") for n in range(1100)]))
    long = paste([line("demo: a=1"), line("demo: a=" + "x" * 2_000_000), line("demo: a=" + "y" * 100_000)])
    done = run("report", long, status=1)
    assert b"line 2 cannot be read" in done.stderr and b"y" * 100_000 in done.stdout and b"xxx" not in done.stdout


@pytest.mark.parametrize("second", [RECORDING, TESTDATA / "x86-6.1rt.dat"])
@pytest.mark.parametrize("command", ["report", "latency", "tasks"])
def test_a_trace_that_follows_another_is_told(paste, second, command):
    first = text("report", "-t", RECORDING)
    message = error(command, paste(first + text("report", "-t", second)), status=1)
    line = int(re.search(r"after line (\d+) the times go far back", message)[1])
    assert line == first.count("\n") + 1


def test_a_small_step_back_is_only_a_finding(paste):
    path = paste(f"sh-1 [000] 1.00{micros:04}: demo: n=1" for micros in (100, 900, 800))
    assert text("report", path).count("demo") == 3
    assert document("check", path, status=1)["counts"] == {"time_backwards": 1}


def test_a_leaf_that_outlasts_the_next_line_is_no_finding(paste):
    leaves = [("25.162226", "! 202.944"), ("25.162228", "  0.691")]
    path = paste(f"   {time} |   0)   md5sum-271   | {length} us  |  free_swap_cache();" for time, length in leaves)
    found = document("check", path)
    assert (found["events"], found["findings"]) == (4, [])


def test_a_report_with_latencies_is_read(paste):
    shown = text("report", "-t", "-w", RECORDING)
    assert "Latency:" in shown
    assert document("latency", paste(shown))["count"] == document("latency", RECORDING)["count"] > 0
