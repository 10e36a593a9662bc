"""Every threaded path gives the same bytes as one thread does. The thread sanitizer runs this file."""

import shlex
from dataclasses import replace

import pytest
from builders import X86
from harness import run
from simulation import Machine

REPEATS = 20


def repeated(pages, period):
    """The same pages again and again, each time later."""
    built = [one(X86) for one in pages]
    later = [
        X86.pack("Q", int.from_bytes(one[:8], "little") + n * period) + one[8:] for n in range(REPEATS) for one in built
    ]
    return [lambda _, one=one: one for one in later]


@pytest.fixture(scope="module")
def traces(tmp_path_factory):
    """About 5 MB of pages, so that each CPU has many blocks and a window is searched for."""
    machine = Machine(1, ["events", "functions", "graph"], steps=2400, losses=1)
    recording = machine.recording()
    recording = replace(recording, cpus=[repeated(pages, 10**7) for pages in recording.cpus])
    assert machine.now < 10**9 + 10**7
    folder = tmp_path_factory.mktemp("threads")
    for form in "v6", "zlib":
        (folder / form).write_bytes(recording.dat(form))
    assert (folder / "v6").stat().st_size > 4 << 20
    return folder


@pytest.mark.parametrize(
    ("form", "command"),
    [
        ("v6", "report"),
        ("v6", "subbuf"),
        ("zlib", "subbuf --json -F sched_switch --from +50ms --for 30ms"),
        ("zlib", "report --layout kernel"),
        ("zlib", "report --cpu 1"),
        ("v6", "report --comm doe -v -F tick"),
        ("zlib", "report -w --pid 20,50"),
        ("v6", "report --from +50ms --to +120ms"),
        ("zlib", "export --format jsonl"),
        ("v6", "export --format csv -F sched_switch"),
        ("v6", "export --format perfetto"),
        ("v6", "cut -o -"),
        ("zlib", "cut -o - --pid 40 --slim --file-version 6"),
        ("zlib", "latency --json --top 50"),
        ("v6", "latency --json --between 'tick: n & 1' tock --key CPU --comm elk"),
        ("zlib", "latency --list --by prio"),
        ("v6", "latency --of function --list --json"),
        ("v6", "latency --of function --json"),
        ("zlib", "tasks --json"),
        ("v6", "timeline --pid 20 --of function"),
        ("v6", "stats --by n,task --histogram n"),
        ("zlib", "stats --json"),
        ("v6", "stats --folded --cpu 2"),
        ("zlib", "check --json"),
    ],
)
def test_threads_change_no_byte(traces, form, command):
    status = int(command.startswith("check"))
    one, four = (run(*shlex.split(command), traces / form, "--threads", n, status=status) for n in (1, 4))
    assert len(one.stdout) > 100
    # As a truth value, since a listing of the differences between megabytes takes minutes.
    is_same = one.stdout == four.stdout.replace(b" --threads 4", b" --threads 1")
    assert is_same
    assert one.stderr == four.stderr


def test_threads_change_no_table_of_a_folder(traces, tmp_path):
    sums = []
    for threads in "1", "4":
        run("export", traces / "zlib", "--format", "csv", "-o", tmp_path / threads, "--threads", threads)
        sums.append({table.name: hash(table.read_bytes()) for table in (tmp_path / threads).iterdir()})
    assert "sched_switch.csv" in sums[0]
    assert sums[0] == sums[1]
