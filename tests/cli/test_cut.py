"""traceevt cut."""

import os
import random
import re
import resource
import shutil
import stat
import struct

import pytest
from harness import TESTDATA, error, run, text

GOLDEN = TESTDATA / "golden"
SAMPLE = TESTDATA / "x86-7.2.dat"
RECORDINGS = [
    *sorted(TESTDATA.glob("*.dat")),
    *(GOLDEN / f"{name}.dat" for name in ("x86-instances", "s390x-overrun", "x86-idle", "x86-probes", "x86-blk")),
]
VARIANTS = [[], ["--compression", "zlib"], ["--compression", "none"], ["--file-version", "6"]]
PAGE = 4096


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.dat"


def report(*arguments, **options):
    return text("report", "-t", *arguments, **options)


def times(shown):
    return re.findall(r" (\d+\.\d{9}): ", shown)


def random_selection(whole, rng):
    first, last = sorted(rng.choices(times(whole), k=2), key=float)
    events = sorted(set(re.findall(r"\d\.\d{9}: (\w+):", whole)))
    choices = [
        ["--from", first],
        ["--to", last],
        ["--cpu", str(int(rng.choice(re.findall(r"-\d+ +\[(\d{3})\] ", whole))))],
        [*rng.choice([[], ["-v"]]), "-F", rng.choice(events)],
        ["--pid", rng.choice(re.findall(r"-(\d+) +\[\d{3}\] ", whole))],
    ]
    return [word for choice in choices if rng.random() < 0.4 for word in choice]


@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda path: path.name)
def test_cut_then_read_equals_read_with_selection(recording, out):
    rng = random.Random(recording.name)
    whole = report(recording)
    for variant in VARIANTS:
        for selection in ([], random_selection(whole, rng), random_selection(whole, rng)):
            run("cut", recording, "-o", out, "--force", *variant, *selection, *rng.choice([[], ["--slim"]]))
            assert report(out) == report(recording, *selection), (variant, selection)


@pytest.mark.parametrize("recording", sorted(GOLDEN.glob("*.dat")), ids=lambda path: path.name)
def test_slim_keeps_what_each_layout_needs(recording, out):
    half = ["--cpu", str(int(re.search(r"-\d+ +\[(\d{3})\] ", report(recording))[1]))]
    run("cut", recording, "-o", out, "--slim", *half)
    for layout in ([], ["-R"], ["-N"], ["-O", "parent"], ["--layout", "kernel"]):
        shown = [re.sub(r"(?m)^#.*\n", "", report(path, *half, *layout)) for path in (out, recording)]
        assert shown[0] == shown[1], layout


def test_slim_drops_other_formats_and_names(out):
    for flags, kept in (([], True), (["--slim"], False)):
        run("cut", SAMPLE, "-o", out, "--force", "--compression", "none", "-F", "softirq_entry", "--pid", "0", *flags)
        assert b"name: softirq_entry\n" in out.read_bytes()
        assert (b"name: softirq_exit\n" in out.read_bytes()) == kept
        assert bool(re.search(rb"\n\d+ [a-z]", out.read_bytes())) == kept


def test_one_instance(out):
    recording = GOLDEN / "x86-instances.dat"
    for variant in VARIANTS:
        run("cut", recording, "-o", out, "--force", "--instance", "net", *variant)
        assert times(report(out))
        assert times(report(out)) == times(report(recording, "--instance", "net"))
        assert report(out, "--instance", "net") == report(recording, "--instance", "net")
        assert "no instance 'timers'" in error("report", out, "--instance", "timers")


# Captures made here, for what no small recording has.

FORMAT = """name: note
ID: 7
format:
\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;
\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;
\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;
\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;

\tfield:unsigned int n;\toffset:8;\tsize:4;\tsigned:0;

print fmt: "n=%u", REC->n
"""


def page(time, number, payload_size=12, lost=None, size=PAGE):
    """With one record. `lost` is a count, or True for a loss with no count."""
    record = struct.pack("<IIHBBiI", 0, payload_size + 4, 7, 0, 0, 1, number).ljust(8 + payload_size, b"\0")
    counted = lost not in (None, True)
    commit = len(record) | bool(lost) << 31 | counted << 30
    return (struct.pack("<QQ", time, commit) + record + (struct.pack("<Q", lost) if counted else b"")).ljust(
        size, b"\0"
    )


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def tracefs(tmp_path, pages, more=None):
    files = {"events/test/note/format": FORMAT.encode(), "per_cpu/cpu1/trace_pipe_raw": b"".join(pages)}
    return write_files(tmp_path / "tracefs", files | (more or {}))


@pytest.mark.parametrize("variant", VARIANTS, ids=" ".join)
def test_every_step_of_time_size_and_loss_survives(variant, tmp_path, out):
    rng = random.Random(1)
    steps = [0, 1, (1 << 27) - 1, 1 << 27, 1 << 40, -1, -(1 << 30)]
    time, pages = 1 << 50, []
    for number in range(1500):
        time += rng.choice(steps) if number != 700 else 1 << 60
        size = rng.choice([12, 112, 116, 2000, PAGE - 32, PAGE - 24])
        lost = rng.choice([None] * 6 + [True, number + 2]) if size != PAGE - 24 else None
        pages.append(page(time, number, size, lost))
    folder = tracefs(tmp_path, pages)
    for selection in ([], ["-F", "note: n & 1"]):
        written = set()
        for threads in (1, 3):
            run("cut", folder, "-o", out, "--force", "--threads", threads, *variant, *selection)
            written.add(out.read_bytes())
        assert len(written) == 1
        assert report(out) == report(folder, *selection)
    assert "EVENTS DROPPED" in report(out)


@pytest.mark.parametrize("variant", VARIANTS, ids=" ".join)
def test_a_folder_keeps_its_clock_statistics_and_page_sizes(variant, tmp_path, out):
    more = {
        "trace_clock": b"local [counter]\n",
        "per_cpu/cpu1/stats": b"entries: 1\noverrun: 41\n",
        "instances/wide/trace_clock": b"local [counter]\n",
        "instances/wide/buffer_subbuf_size_kb": b"8\n",
        "instances/wide/per_cpu/cpu0/trace_pipe_raw": page(6, 2, 6000, size=2 * PAGE),
    }
    folder = tracefs(tmp_path, [page(5, 1)], more)
    run("cut", folder, "-o", out, *variant)
    assert report(out) == report(folder)
    assert re.findall(r" (\d+): note: +n=(\d)", report(out)) == [("5", "1"), ("6", "2")]
    assert "overrun: 41" in text("report", "--stat", out)


def test_bare_pages_need_their_cpu(tmp_path, out):
    arguments = ["cut", "-", "--formats", tracefs(tmp_path, []), "-o", out]
    assert "--cpu" in error(*arguments, input=page(5, 1))
    assert not out.exists()
    run(*arguments, "--cpu", 3, input=page(5, 1))
    assert re.search(r"\[003\] .* n=1", report(out))


def test_btf_is_kept_only_where_it_can_be_read_and_is_needed(tmp_path, out):
    names = b"\0LUCKY_SEVEN\0"
    types = struct.pack("<IIIIi", 0, 6 << 24 | 1, 4, 1, 7)
    btf = tmp_path / "vmlinux"
    btf.write_bytes(struct.pack("<HBB5I", 0xEB9F, 1, 0, 24, 0, len(types), len(types), len(names)) + types + names)

    def cut(print_format, *flags):
        event = FORMAT.replace('"n=%u", REC->n', print_format).encode()
        folder = tracefs(tmp_path, [page(5, 1)], {"events/test/note/format": event})
        return error("cut", folder, "--btf", btf, "-o", out, "--force", *flags, status=0)

    needing = '"n=%u", REC->n + LUCKY_SEVEN'
    for flags in ([], ["--slim"]):
        assert cut(needing, *flags) == ""
        assert "n=8" in report(out)
    for flags in (["--compression", "none"], ["--file-version", "6", "--slim"]):
        assert "BTF is left out" in cut(needing, *flags)
        assert "n=?" in report(out)
    assert cut('"n=%u", REC->n', "--file-version", "6", "--slim") == ""


def version6(tmp_path, options, rest):
    """The metadata of two CPUs and one event type, with these options and what follows them."""
    data = run("cut", tracefs(tmp_path, [page(1, 1)]), "--file-version", "6", "-o", "-").stdout
    stored = b"".join(struct.pack("<HI", id_, len(payload)) + payload for id_, payload in options)
    return data[: data.index(b"options  \0") + 10] + stored + b"\0\0" + rest


@pytest.mark.parametrize("variant", VARIANTS, ids=" ".join)
def test_corrections_apply_once(variant, tmp_path, out):
    options = [(1, b"0x1000\0"), (7, b"-500\0"), (14, struct.pack("<IIQ", 3, 1, 0))]
    start = version6(tmp_path, options, b"flyrecord\0")
    offset = (len(start) // PAGE + 2) * PAGE
    source = tmp_path / "shifted.dat"
    source.write_bytes((start + struct.pack("<QQ", offset, 2 * PAGE)).ljust(offset, b"\0") + page(2, 1) + page(2000, 2))
    run("cut", source, "-o", out, "--from", "0.004096", *variant)
    assert times(report(out)) == ["0.004098500"]
    assert re.search(r"[ 0]2000: ", report(out, "--raw-ts"))


@pytest.mark.parametrize("variant", VARIANTS, ids=" ".join)
def test_latency_text_is_copied(variant, tmp_path, out):
    source = tmp_path / "latency.dat"
    source.write_bytes(version6(tmp_path, [], b"latency  \0# tracer: wakeup\n" + b"a line\n" * 20000))
    assert "copied whole" in error("cut", source, "-o", out, "--cpu", 0, *variant, status=0)
    assert report(out) == report(source)
    assert report(out).count("a line\n") == 20000


# Damage.


def test_what_is_intact_is_saved(tmp_path, out):
    folder = tracefs(tmp_path, [page(1, 1), page(2, 2), b"\x7f" * PAGE, page(3, 3)])
    assert "trace_pipe_raw" in error("cut", folder, "-o", out, status=1)
    assert re.findall(r"n=(\d)", report(out)) == ["1", "2", "3"]


def test_a_copy_that_lacks_its_end_can_be_read(out):
    run("cut", SAMPLE, "-o", out)
    os.truncate(out, out.stat().st_size - 100)
    assert times(report(out, status=1)) == times(report(SAMPLE))


# The output file.


def test_a_file_is_replaced_only_by_force(out):
    out.write_text("mine")
    out.chmod(0o604)
    assert "--force" in error("cut", SAMPLE, "-o", out)
    assert out.read_text() == "mine"
    run("cut", SAMPLE, "-o", out, "--force", umask=0o027)
    assert report(out) == report(SAMPLE)
    assert stat.S_IMODE(out.stat().st_mode) == 0o604
    assert list(out.parent.iterdir()) == [out]


def test_the_input_is_never_replaced(tmp_path, out):
    shutil.copy(SAMPLE, out)
    (tmp_path / "link").symlink_to(out)
    assert "is the input" in error("cut", out, "-o", tmp_path / "link", "--force")
    with out.open("rb") as source:
        assert "is the input" in error("cut", "-", "-o", out, "--force", stdin=source)
    assert out.read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize("variant", VARIANTS, ids=" ".join)
def test_a_failed_write_leaves_no_file(variant, out):
    size = len(run("cut", SAMPLE, "-o", "-", *variant).stdout)

    def fail_at(limit, *flags):
        def set_limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        assert "out.dat: cannot write" in error("cut", SAMPLE, "-o", out, *variant, *flags, preexec_fn=set_limit)

    for limit in (10, size // 2, size - 1):
        fail_at(limit)
        assert not list(out.parent.iterdir())
    out.write_text("mine")
    fail_at(size // 2, "--force")
    assert [path.read_text() for path in out.parent.iterdir()] == ["mine"]


def test_a_pipe_gets_the_same_bytes(out):
    run("cut", SAMPLE, "-o", out)
    assert run("cut", SAMPLE, "-o", "-").stdout == out.read_bytes()


def test_an_empty_selection_is_a_valid_file(out):
    for variant in VARIANTS:
        assert "no records" in error("cut", SAMPLE, "-o", out, "--force", "--to", "1", *variant, status=0)
        assert re.fullmatch(r"cpus=\d+\n", report(out))


def test_bad_usage(tmp_path, out):
    assert "-o" in error("cut", SAMPLE)
    assert "never compressed" in error("cut", SAMPLE, "-o", out, "--file-version", "6", "--compression", "zstd")
    assert "none|zlib|zstd" in error("cut", SAMPLE, "-o", out, "--compression", "lz4")
    assert "--ts-offset" in error("cut", SAMPLE, "-o", out, "--ts-offset", "5")
    assert "cannot create" in error("cut", SAMPLE, "-o", tmp_path / "missing" / "out.dat")
    assert "directory" in error("cut", SAMPLE, "-o", tmp_path, "--force")
    assert not list(tmp_path.iterdir())


def test_perf_data_is_refused(tmp_path, out):
    attribute = struct.pack("<IIQQQ", 1, 64, 0, 1, 0x87).ljust(64, b"\0")
    source = tmp_path / "samples"
    source.write_bytes(b"PERFILE2" + struct.pack("<QIHH", 16, 64, 0, 8 + len(attribute)) + attribute)
    assert "perf.data file has no ring-buffer" in error("cut", source, "-o", out)
    assert not out.exists()
