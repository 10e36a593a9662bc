"""Names for the code that perf's samples hit."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import document, objects, run, text
from perf_builders import (
    CHAIN,
    DATA,
    EXEC,
    KERNEL,
    KERNEL_MARK,
    PERIOD,
    USER,
    USER_MARK,
    Event,
    PerfData,
    comm,
    fork,
    mapping,
    sample,
)

CLOCK = Event("cpu-clock", 100, extras=PERIOD | CHAIN)
BASE, BUILD_ID, OTHER_ID = 0x7F00_0000_0000, "ab" * 20, "cd" * 20
TEXT = 0xFFFF_FFFF_8100_0000
SOURCE = """
namespace shop { int total(int n) { return n * 3; } }
extern "C" { int outer(int n) { return shop::total(n); } static int hidden(int n) { return n + 1; } }
int use() { return hidden(1); }
"""


@dataclass
class Library:
    path: Path
    places: dict

    def mapped(self, time=1, pid=10, path=None, **options):
        return mapping(CLOCK, time, pid, BASE, 0x10000, 0, path or self.path, **options)

    def hit(self, time, *names, pid=10, period=1):
        chain = [BASE + self.places[name] + 2 for name in names]
        return sample(CLOCK, time, pid=pid, period=period, ip=chain[0], chain=[USER_MARK, *chain], mode=USER)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("code") / "libshop.so"
    command = ["c++", "-shared", "-fPIC", f"-Wl,--build-id=0x{BUILD_ID}", "-x", "c++", "-", "-o", path]
    subprocess.run(command, input=SOURCE.encode(), check=True)
    rows = [line.split() for line in subprocess.check_output(["nm", "--defined-only", path], text=True).splitlines()]
    names = ("total", "outer", "hidden")
    return Library(path, {name: int(row[0], 16) for name in names for row in rows if name in row[2]})


def saved(folder, *records, **options):
    (folder / "perf.data").write_bytes(PerfData([CLOCK], list(records), **options).file())
    return folder / "perf.data"


def functions(*arguments):
    return [event["fields"]["function"] for event in objects("export", *arguments)]


def test_an_address_has_its_function_file_and_offset(tmp_path, library):
    path = saved(tmp_path, library.mapped(build_id=BUILD_ID), library.hit(5, "total", "outer"))
    (event,) = objects("export", path)
    assert event["fields"] == {
        "period": 1,
        "ip": hex(BASE + library.places["total"] + 2),
        "function": "shop::total(int)",
        "file": str(library.path),
        "file_offset": library.places["total"] + 2,
    }
    assert event["symbols"] == {"ip": "shop::total(int)+0x2"}
    assert event["call_chain_symbols"] == ["shop::total(int)+0x2", "outer+0x2"]
    assert "=> outer (7f" in text("report", path)
    assert f" function=shop::total(int) file={library.path} file_offset=0x" in text("report", path)
    assert text("stats", path, "--folded") == "outer;shop::total(int) 1\n"
    assert functions(path, "-F", 'cpu-clock: function ~ "shop*"') == ["shop::total(int)"]
    assert "shop::total(int)" in text("stats", path, "--by", "function")


@pytest.mark.parametrize("in_header", [False, True])
def test_a_file_of_another_build_is_never_used(tmp_path, library, in_header):
    options = {"build_ids": {library.path: OTHER_ID}} if in_header else {}
    path = saved(tmp_path, library.mapped(build_id="" if in_header else OTHER_ID), library.hit(5, "outer"), **options)
    assert functions(path, "--symfs", "/") == [None]
    done = run("report", path)
    assert f"=> {library.path}+{library.places['outer'] + 2:#x} (".encode() in done.stdout
    assert done.stderr.count(b"\n") == 1
    assert b"libshop.so has another build id" in done.stderr
    assert text("stats", path, "--folded") == "[libshop.so] 1\n"


def test_with_no_build_id_only_the_same_file_is_used_unasked(tmp_path, library):
    inode, hit = library.path.stat().st_ino, library.hit(5, "outer")
    assert functions(saved(tmp_path, library.mapped(inode=inode), hit)) == ["outer"]
    assert functions(saved(tmp_path, library.mapped(inode=inode + 1), hit)) == [None]
    path = saved(tmp_path, library.mapped(inode=inode), hit, host="some-other-machine")
    assert functions(path) == [None]
    assert functions(path, "--symfs", "/") == ["outer"]


@pytest.mark.parametrize(
    ("place", "flag"),
    [("usr/lib/libshop.so", "--symfs"), ("libshop.so", "--symfs"), (f".build-id/ab/{'ab' * 19}/elf", "--buildid-dir")],
)
def test_copies_are_found(tmp_path, library, place, flag):
    path = saved(tmp_path, library.mapped(path="/usr/lib/libshop.so", build_id=BUILD_ID), library.hit(5, "outer"))
    (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(library.path, tmp_path / place)
    assert functions(path) == [None]
    assert functions(path, flag, tmp_path) == ["outer"]


def test_a_debug_file_names_what_was_stripped(tmp_path, library):
    subprocess.run(["strip", library.path, "-o", tmp_path / "libshop.so"], check=True)
    mapped = library.mapped(path="/libshop.so", build_id=BUILD_ID)
    path = saved(tmp_path, mapped, library.hit(5, "outer"), library.hit(6, "hidden"))
    assert functions(path, "--symfs", tmp_path) == ["outer", None]
    debug = tmp_path / f"usr/lib/debug/.build-id/ab/{'ab' * 19}.debug"
    debug.parent.mkdir(parents=True)
    subprocess.run(["objcopy", "--only-keep-debug", library.path, debug], check=True)
    assert functions(path, "--symfs", tmp_path) == ["outer", "hidden"]


def test_maps_follow_fork_exec_and_later_maps(tmp_path, library):
    old_stack = [KERNEL_MARK, TEXT, USER_MARK, BASE + library.places["outer"]]
    path = saved(
        tmp_path,
        library.mapped(),
        fork(CLOCK, 2, 10, 11, 11),
        fork(CLOCK, 2, 10, 12, 12),
        library.hit(3, "outer", pid=11),
        library.hit(4, "outer", pid=13),
        comm(CLOCK, 5, 11, "other", EXEC),
        sample(CLOCK, 6, pid=11, ip=TEXT, chain=old_stack, mode=KERNEL),
        library.hit(7, "outer", pid=11),
        mapping(CLOCK, 8, 10, BASE + library.places["outer"], 4, 0, "/some/data", misc=USER | DATA),
        library.hit(9, "outer"),
        library.hit(10, "total"),
        library.hit(11, "outer", pid=12),
    )
    assert functions(path) == ["outer", None, None, None, None, "shop::total(int)", "outer"]
    assert objects("export", path)[2]["call_chain_symbols"] == [None, "outer"]


def test_a_jit_compilers_map_names_anonymous_code(tmp_path):
    (tmp_path / "perf-10.map").write_text(f"{BASE:x} 20 old\r\n0x{BASE:x} 0x20 JS:*draw app.js:3\r\nnonsense\n")
    hits = [sample(CLOCK, 5, ip=BASE + offset, mode=USER) for offset in (0x1F, 0x20)]
    path = saved(tmp_path, mapping(CLOCK, 1, 10, BASE, 4096, BASE, "//anon"), *hits)
    assert functions(path, "--symfs", tmp_path) == ["JS:*draw app.js:3", None]
    assert objects("export", path)[0]["fields"]["file_offset"] == BASE + 0x1F


def test_what_is_no_sound_elf_file_names_nothing(tmp_path, library):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "half").write_bytes(library.path.read_bytes()[:700])
    for name in ("pipe", "half", "perf.data", "."):
        assert functions(saved(tmp_path, library.mapped(path=tmp_path / name), library.hit(5, "outer"))) == [None]


def test_top_functions_weigh_their_own_samples_and_their_children(tmp_path, library):
    hits = [library.hit(5, "total", "outer", "outer", period=30), library.hit(6, "outer", period=10)]
    path = saved(tmp_path, library.mapped(), *hits)
    rows = document("stats", path, "--json")["sampled"]
    assert [(row["name"], row["weight"], row["weight_with_children"]) for row in rows] == [
        ("shop::total(int)", 30, 30),
        ("outer", 10, 40),
    ]
    assert ["1", "25.0%", "100.0%", "libshop.so", "outer"] in [line.split() for line in text("stats", path).splitlines()]


def test_kallsyms_of_another_boot_are_moved_and_its_modules_left_out(tmp_path):
    module, slide = 0xFFFF_FFFF_C000_0000, 0x20_0000
    symbols = [(0, "T _text"), (0, "T _stext"), (0x1000, "T right"), (slide + 0x1000, "T wrong"), (1 << 24, "T _etext")]
    lines = [f"{TEXT + offset:x} {rest}" for offset, rest in symbols]
    (tmp_path / "kallsyms").write_text("\n".join([*lines, f"{module:x} t in_module\t[mod]", f"{module + 64:x} t end\t[mod]"]))
    for moved, names in ((0, ["right", "in_module"]), (slide, ["right", None])):
        kernel = mapping(CLOCK, 0, 2**32 - 1, TEXT + moved, 1 << 24, TEXT + moved, "[kernel.kallsyms]_text", misc=KERNEL)
        hits = [sample(CLOCK, 5, ip=address, mode=KERNEL) for address in (TEXT + moved + 0x1004, module + 4)]
        path = saved(tmp_path, kernel, *hits)
        assert functions(path, "--kallsyms", tmp_path / "kallsyms") == names
    data = PerfData([CLOCK], [kernel, *hits])
    data.tracing.symbols = lambda: b""
    path.write_bytes(data.file())
    done = run("report", path)
    assert done.stdout.count(b" function=? ") == 2
    assert b"--kallsyms" in done.stderr
