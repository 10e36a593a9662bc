"""What helps someone at a terminal: suggestions, the pager and completion."""

import subprocess

import pytest
from harness import TESTDATA, TOOL, error, on_terminal, run, text

TRACE = TESTDATA / "x86-7.2.dat"


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("reprot", "did you mean 'report'"),
        ("lat", "did you mean 'latency'"),
        ("hist", "traceevt stats"),
        ("dump", "traceevt info"),
        ("split", "traceevt cut"),
        ("convert", "--file-version"),
        ("report --frmo 1", "did you mean '--from'"),
        ("report --form 1", "did you mean '--from'"),
        ("latency --tpo 1", "did you mean '--top'"),
        ("report --start 1", "did you mean '--from'"),
        ("report --end 1", "did you mean '--to'"),
        ("report -F switch", "did you mean 'sched_switch'"),
        ("start", "record with trace-cmd"),
        ("stats --histogramm=x", "did you mean '--histogram'"),
    ],
)
def test_a_slip_gets_advice(words, advice):
    assert advice in error(*words.split(), TRACE)


@pytest.mark.parametrize("words", ["banana", "x", "report --banana", "report -F nonsense", "report --ian"])
def test_what_is_near_nothing_gets_none(words):
    assert "did you mean" not in error(*words.split(), TRACE)


def test_only_long_output_is_paged(tmp_path):
    pager = f"cat >{tmp_path}/paged"
    assert b"no findings" in on_terminal("check", TRACE, PAGER=pager)
    assert not (tmp_path / "paged").exists()
    assert on_terminal("report", TRACE, PAGER=pager) == b""
    assert (tmp_path / "paged").read_bytes() == run("report", TRACE).stdout


def test_leaving_the_pager_ends_the_command():
    assert on_terminal("report", TRACE, PAGER="head -n 1") == b"cpus=4\r\n"


def test_a_missing_value_names_its_option():
    assert "traceevt: -H: " in error("report", TRACE, "-H")


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        (f"report {TRACE} -F sched_sw", "sched_switch"),
        (f"latency {TRACE} --between sched_waking sched_sw", "sched_switch"),
        (f"report ~/{TRACE.name} -F sched_waking,sched_sw", "sched_waking,sched_switch"),
        ("latency --of so", "softirq"),
    ],
)
def test_completion_offers_the_files_events_and_the_kinds(line, offered):
    call = 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _traceevt "$1" "${COMP_WORDS[@]: -1}" "${COMP_WORDS[-2]}"'
    script = f'HOME="{TESTDATA}"\n{text("--bash-completion")}{call}; echo "${{COMPREPLY[@]}}"'
    done = subprocess.run(["bash", "-c", script, "-", TOOL, *line.split()], capture_output=True, check=True)
    assert done.stdout.decode() == offered + "\n"
