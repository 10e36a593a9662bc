"""Uses the last commit as a meson subproject. Each test compiles the whole library, so they take minutes."""

import hashlib

from consumers import EXAMPLES, ROOT, check_example, copy_examples, links_shared, run


def build_with_wrap(folder, wrap, *options):
    copy_examples(folder)
    (folder / "subprojects").mkdir()
    (folder / "subprojects/traceevt.wrap").write_text(f"{wrap}\n[provide]\ndependency_names = traceevt\n")
    lines = ["project('consumer', 'cpp', default_options: ['cpp_std=c++20'])", "traceevt = dependency('traceevt')"]
    lines += [f"executable('{each.stem}', '{each.name}', dependencies: traceevt)" for each in EXAMPLES]
    (folder / "meson.build").write_text("\n".join(lines))
    cheap = ["--buildtype=plain", "--unity=subprojects", "--unity-size=16"]
    run("meson", "setup", folder / "build", folder, "--force-fallback-for=traceevt", *cheap, *options)
    run("meson", "compile", "-C", folder / "build", *(each.stem for each in EXAMPLES))
    programs = [folder / "build" / each.stem for each in EXAMPLES]
    for program in programs:
        check_example(program)
    return programs


def test_from_a_git_url(tmp_path):
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    programs = build_with_wrap(tmp_path, f"[wrap-git]\nurl = {ROOT.as_uri()}\nrevision = {commit}\n")
    assert all(map(links_shared, programs))


def test_from_the_dist_archive(tmp_path):
    run("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    run("meson", "setup", tmp_path / "dist", tmp_path / "clone", "-Dtools=disabled")
    run("meson", "dist", "-C", tmp_path / "dist", "--no-tests", "--formats=gztar")
    (archive,) = (tmp_path / "dist/meson-dist").glob("*.tar.gz")
    wrap = (
        f"[wrap-file]\ndirectory = {archive.name.removesuffix('.tar.gz')}\nsource_url = {archive.as_uri()}\n"
        f"source_filename = {archive.name}\nsource_hash = {hashlib.sha256(archive.read_bytes()).hexdigest()}\n"
    )
    programs = build_with_wrap(tmp_path / "consumer", wrap, "--default-library=static")
    assert not any(map(links_shared, programs))
