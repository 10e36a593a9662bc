"""Installs the finished build in $TRACEEVT_BUILD into a temporary folder, and uses it from there."""

import os
import re
import shlex

import pytest
from consumers import BUILD, EXAMPLES, ROOT, check_example, copy_examples, links_shared, run

COMPILER = shlex.split(os.environ.get("CXX", "c++"))
# The library is C++23, and its public headers still serve programs in C++20.
STRICT = ["-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder)
    return folder


@pytest.fixture(scope="module")
def libdir(stage):
    (library,) = stage.rglob("libtraceevt.so")
    return library.parent


@pytest.fixture(scope="module")
def prefix(stage):
    (headers,) = stage.rglob("include/traceevt")
    return headers.parents[1]


@pytest.fixture(scope="module")
def pkg_config(prefix, libdir):
    command = ["pkg-config", f"--define-variable=prefix={prefix}", "traceevt"]
    return lambda *options: shlex.split(run(*command, *options, PKG_CONFIG_PATH=libdir / "pkgconfig"))


@pytest.fixture(scope="module")
def objects(pkg_config, tmp_path_factory):
    sources = copy_examples(tmp_path_factory.mktemp("objects"))
    for source in sources:
        run(*COMPILER, *STRICT, *pkg_config("--cflags"), "-c", source, "-o", source.with_suffix(".o"))
    return [source.with_suffix(".o") for source in sources]


def test_the_docs_show_the_examples():
    shown = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)
    assert sorted(shown) == sorted(example.read_text() for example in EXAMPLES)


def test_the_command_comes_with_its_manual_and_completion(prefix):
    if not (BUILD / "tools/traceevt").exists():
        pytest.skip("this build has no command")
    assert "sched_switch" in run(prefix / "bin/traceevt", "report", ROOT / "testdata/x86-7.2.dat")
    assert ".TH" in (prefix / "share/man/man1/traceevt.1").read_text()
    assert "complete " in next((prefix / "share/bash-completion/completions").glob("traceevt*")).read_text()


def test_only_what_the_headers_declare_is_exported(prefix, libdir):
    assert "soname: [libtraceevt.so.0.2]" in run("readelf", "--dynamic", libdir / "libtraceevt.so")
    headers = "".join(header.read_text() for header in (prefix / "include/traceevt").iterdir())
    words = set(re.findall(r"\w+", headers))
    symbols = run("nm", "--dynamic", "--defined-only", "--demangle", "--just-symbols", libdir / "libtraceevt.so")
    assert "traceevt::Trace::open(" in symbols
    for symbol in symbols.splitlines():
        name = re.sub(r"^(typeinfo|typeinfo name|vtable) for |[(\[].*", "", symbol)
        assert name.startswith("traceevt::") and set(re.findall(r"\w+", name)) <= words, symbol
        assert not re.search(r"::(Parts|State|EventSource|Capture)::", name), symbol


def test_the_exported_names_are_the_listed_ones(libdir):
    symbols = run("nm", "--dynamic", "--defined-only", "--demangle", "--just-symbols", libdir / "libtraceevt.so")
    # Parameters are spelt differently on other hosts.
    functions = {symbol for symbol in symbols.splitlines() if symbol.startswith("traceevt::")}
    names = sorted(re.sub(r"\[abi:\w+\]|(?<!operator)\(.*", "", symbol) for symbol in functions)
    listed = (ROOT / "libtraceevt/packaging/symbols.txt").read_text().splitlines()
    assert names == listed, "a name that was released stays; a new one is added to symbols.txt"


def test_the_command_builds_against_the_installed_library(pkg_config, libdir, tmp_path):
    whole = tmp_path / "command.cpp"
    whole.write_text("".join(f'#include "{source}"\n' for source in sorted((ROOT / "tools").glob("*.cpp"))))
    run(*COMPILER, "-std=c++23", whole, "-o", tmp_path / "traceevt", *pkg_config("--cflags", "--libs"), "-lfmt")
    assert links_shared(tmp_path / "traceevt")
    arguments = ["report", ROOT / "testdata/x86-7.2.dat"]
    assert run(tmp_path / "traceevt", *arguments, LD_LIBRARY_PATH=libdir) == run(BUILD / "tools/traceevt", *arguments)


def test_pkg_config_shared(objects, pkg_config, libdir, tmp_path):
    for compiled in objects:
        run(*COMPILER, compiled, "-o", tmp_path / compiled.stem, *pkg_config("--libs"))
        assert links_shared(tmp_path / compiled.stem)
        check_example(tmp_path / compiled.stem, LD_LIBRARY_PATH=libdir)


def test_pkg_config_static(objects, pkg_config, tmp_path):
    archives = {"-ltraceevt": "-l:libtraceevt.a", "-lkbuf": "-l:libkbuf.a"}
    flags = [archives.get(flag, flag) for flag in pkg_config("--libs", "--static")]
    for compiled in objects:
        run(*COMPILER, compiled, "-o", tmp_path / compiled.stem, *flags)
        assert not links_shared(tmp_path / compiled.stem)
        check_example(tmp_path / compiled.stem)


def test_cmake(prefix, libdir, tmp_path):
    copy_examples(tmp_path)
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 4.4)
        project(consumer CXX)
        find_package(traceevt 0.1 REQUIRED COMPONENTS static)
        add_executable(switches switches.cpp)
        target_link_libraries(switches traceevt::traceevt)
        add_executable(window window.cpp)
        target_link_libraries(window traceevt::traceevt_static)
    """)
    build = tmp_path / "build"
    run("cmake", "-S", tmp_path, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    assert links_shared(build / "switches") and not links_shared(build / "window")
    check_example(build / "switches", LD_LIBRARY_PATH=libdir)
    check_example(build / "window")


def test_the_drop_in_has_a_folder_of_its_own(prefix, libdir, tmp_path):
    folder = libdir / "traceevt/drop-in"
    assert not [*libdir.glob("libtraceevent*"), *libdir.glob("libtracecmd*"), *libdir.glob("pkgconfig/libtrace*")]
    query = ["pkg-config", f"--define-variable=prefix={prefix}", "--cflags", "--libs", "libtracecmd"]
    flags = shlex.split(run(*query, PKG_CONFIG_LIBDIR=folder / "pkgconfig"))
    (example,) = re.findall(r"```c\n(#include <trace-cmd.*?)```", (ROOT / "docs/c-api.md").read_text(), re.DOTALL)
    (tmp_path / "reader.c").write_text(example)
    run("cc", "-Wall", "-Werror", tmp_path / "reader.c", "-o", tmp_path / "reader", *flags)
    assert f"{folder}/libtracecmd.so.1" in run("ldd", tmp_path / "reader", LD_LIBRARY_PATH=folder)
    assert "sched_switch: " in run(tmp_path / "reader", ROOT / "testdata/x86-7.2.dat", LD_LIBRARY_PATH=folder)
