"""Every kind of capture is an input, and what is none is named."""

import gzip
import json
import lzma
import select
import shutil
import subprocess

import pytest
from builders import KERNELS, SECOND, TICK, X86, Recording, bare, switch, tick_numbers, ticks, timed, wake
from harness import TESTDATA, TOOL, error, text
from samples import mixed


def zstd(content):
    if not shutil.which("zstd"):
        pytest.skip("zstd is not installed")
    return subprocess.run(["zstd"], input=content, capture_output=True, check=True).stdout


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_a_tracefs_copy_reads_as_its_trace_dat(save, tmp_path, kernel, newline):
    recording = mixed(kernel=kernel, instances={"net": [[timed((SECOND + 500, TICK(9)))]]})
    assert text("report", recording.tracefs(tmp_path / "tracing", newline)) == text("report", save(recording))


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_bare_pages_with_formats(save, tmp_path, kernel):
    formats = Recording([], kernel).tracefs(tmp_path / "tracing")
    pages = bare(ticks(3), kernel)
    from_file = text("report", save(pages), "--formats", formats, "--cpu", 5)
    assert tick_numbers(from_file) == list(range(9))
    assert from_file.count("ant-10    [005]") == 9
    from_pipe = text("report", "-", "--formats", formats, "--cpu", 5, input=pages)
    assert from_pipe.splitlines()[-9:] == from_file.splitlines()[-9:]


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_subbuf_needs_no_formats(kernel):
    flags = ["--page-size", kernel.page_size, "--long-size", kernel.long] + ["--big-endian"] * (kernel.order == ">")
    rows = map(json.loads, text("subbuf", "-", "--json", *flags, input=bare(ticks(2), kernel)).splitlines())
    assert [row["ts"] - SECOND for row in rows if row["kind"] == "data"] == list(range(0, 6000, 1000))


@pytest.mark.parametrize("command", ["report", "subbuf"])
def test_a_pipe_is_shown_as_it_arrives(tmp_path, command):
    arguments = [TOOL, command, "-", "--formats", Recording([]).tracefs(tmp_path)]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for number, one in enumerate(ticks(3, per_page=1)):
            process.stdin.write(one(X86))
            shown = b""
            while f"1.{number:06}".encode() not in shown:
                assert select.select([process.stdout], [], [], 30)[0], "a page is held back"
                part = process.stdout.read(65536)
                assert part, "the command has ended"
                shown += part
        process.stdin.close()
        process.stdout.read()
    assert process.returncode == 0


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress, zstd])
@pytest.mark.parametrize("name", ["x86-7.2.dat", "s390x-6.1-v6.dat"])
def test_packed_files_and_standard_input(save, name, pack):
    packed = pack((TESTDATA / name).read_bytes())
    assert text("report", save(packed)) == text("report", "-", input=packed) == text("report", TESTDATA / name)


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, zstd])
def test_a_packed_file_that_is_cut_says_so(save, pack):
    packed = pack((TESTDATA / "s390x-6.1-v6.dat").read_bytes())
    path = save(packed[:-3])
    assert str(path) in error("report", path, status=1)


@pytest.mark.parametrize("command", ["info", "check", "stats", "latency", "formats", "subbuf", "explain --at 1"])
def test_every_command_takes_every_input(save, tmp_path, command):
    recording = mixed()
    folder = recording.tracefs(tmp_path / "tracing")
    pages = save(bare([timed((SECOND, wake(20)), (SECOND + 1, switch(10, 20)))]), "pages")
    assert text(*command.split(), folder)
    assert text(*command.split(), "-", input=gzip.compress(recording.dat()))
    assert text(*command.split(), pages, "--formats", folder)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the file is empty"),
        (b"\x17\x08Dtra", "cut short"),
        (b"# tracer: nop\n#\n", "no line of it is an event"),
        (gzip.compress(b"# tracer: nop\n#\n", mtime=0), "no line of it is an event"),
        ("sh-1 [000] 1.000000: demo: n=1\n".encode("utf-16"), "UTF-16"),
        (b"a shopping list\n", "this is text"),
        (TICK.text(X86), "one event format"),
        (b"PK\x03\x04" + bytes(99), "the archive cannot be read"),
        (b"\x17\x08Dtracing8\0" + bytes(99), "version '8'"),
        (bare(ticks(1)), "--formats"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_recording_is_named(save, content, message):
    path = save(content)
    said = error("report", path)
    assert message in said
    assert str(path) in said


def test_missing_inputs(tmp_path):
    assert "trace.dat" in error("report", cwd=tmp_path)
    assert "No such file" in error("report", tmp_path / "nothing")
    assert "per_cpu/cpuN/trace_pipe_raw" in error("report", Recording([]).tracefs(tmp_path / "formats"))
