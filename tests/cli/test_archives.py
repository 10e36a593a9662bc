"""A zip or tar that holds one trace opens as that trace."""

import bz2
import io
import os
import struct
import tarfile
import zipfile

import pytest
from builders import Recording, tick_numbers, ticks
from harness import TESTDATA, error, run, text

RECORDING = TESTDATA / "x86-7.2.dat"
TRACE = RECORDING.read_bytes()
FORMS = ["zip", "tar", "tar.gz", "tar.xz", "tar.bz2"]


@pytest.fixture
def scratch(tmp_path):
    """The command's temporary folder, which must be left empty."""
    (tmp_path / "scratch/inner").mkdir(parents=True)
    yield {"env": os.environ | {"TMPDIR": str(tmp_path / "scratch/inner")}}
    assert list((tmp_path / "scratch").rglob("*")) == [tmp_path / "scratch/inner"]


def pack(path, members):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return path
    with tarfile.open(path, "w:" + path.suffix[1:].replace("tar", "")) as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            if isinstance(content, str):
                entry.type, entry.linkname, content = tarfile.SYMTYPE, content, b""
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return path


@pytest.mark.parametrize("form", FORMS)
def test_one_trace_among_other_files(tmp_path, scratch, form):
    path = pack(tmp_path / f"bug.{form}", {"README": b"see the trace\n", "läuft/trace.dat": TRACE, "core": bytes(5000)})
    assert text("report", path, **scratch) == text("report", RECORDING)
    assert text("report", "-", input=path.read_bytes(), **scratch) == text("report", RECORDING)


@pytest.mark.parametrize("form", ["zip", "tar.gz"])
def test_a_copy_of_tracefs(tmp_path, scratch, form):
    folder = Recording([ticks(2)], instances={"other": [ticks(1, first=6)]}).tracefs(tmp_path / "tracing")
    members = {str(file.relative_to(tmp_path)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    path = pack(tmp_path / f"copy.{form}", members | {"tracing/trace": b"sh-1 [000] 1.000000: demo: n=1\n"})
    assert tick_numbers(text("report", path, **scratch)) == list(range(9))


def test_several_traces_are_listed_and_one_can_be_named(tmp_path, scratch):
    path = pack(tmp_path / "two.zip", {"a/trace.dat": TRACE, "b.txt": b"sh-1 [000] 1.000000: demo: n=1\n"})
    message = error("report", path, **scratch)
    assert f"{path}/a/trace.dat" in message and f"{path}/b.txt" in message
    assert text("report", path / "a/trace.dat", **scratch) == text("report", path / "a") == text("report", RECORDING)
    assert "demo:" in text("report", path / "b.txt")
    assert "has no 'c'" in error("report", path / "c")
    assert "holds no trace" in error("report", pack(tmp_path / "none.zip", {"a": b"a\n", "b": b"b\n"}))


def test_nothing_is_written_outside(tmp_path, scratch):
    outside = tmp_path / "scratch"
    members = {"link": str(outside), "link/through": b"x", "../../up": b"x", f"{outside}/rooted": b"x", "t.dat": TRACE}
    assert text("report", pack(tmp_path / "bad.tar", members), **scratch) == text("report", RECORDING)


def test_a_cut_archive_gives_what_is_intact(tmp_path, scratch):
    path = pack(tmp_path / "cut.tar", {"trace.dat": Recording([ticks(200)]).dat("v6")})
    path.write_bytes(path.read_bytes()[:600_000])
    done = run("report", path, status=1, **scratch)
    numbers = tick_numbers(done.stdout.decode())
    assert len(numbers) > 300 and numbers == list(range(len(numbers)))
    assert b"the archive cannot be read on" in done.stderr and b"scratch" not in done.stderr


def test_the_unpacked_size_has_a_limit(tmp_path, scratch):
    entry = tarfile.TarInfo("huge.dat")
    entry.size = 2**36
    (tmp_path / "huge.tar").write_bytes(entry.tobuf(tarfile.GNU_FORMAT) + struct.pack("2048x"))
    assert "limit of 32 GiB" in error("report", tmp_path / "huge.tar", **scratch)


def test_a_file_in_bzip2(tmp_path):
    (tmp_path / "trace.dat.bz2").write_bytes(bz2.compress(TRACE))
    assert text("report", tmp_path / "trace.dat.bz2") == text("report", RECORDING)
