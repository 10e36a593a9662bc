"""Data that is missing or misplaced is read, or else reported."""

import gzip
import shutil
import struct

import pytest
from builders import FORMS, SECOND, TICK, X86, Kernel, Recording, bare, data, page, record_header, tick_numbers, ticks
from harness import document, objects, run, text

ZEROED = page(0)
WRONG_TIMES = {"early": 5, "late": 900 * SECOND}


def rebased(one, time):
    return lambda kernel: kernel.pack("Q", time) + one(kernel)[8:]


def window(path, first, last):
    return tick_numbers(text("report", path, "--from", f"1.{first:06}", "--to", f"1.{last:06}", status=None))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("time", WRONG_TIMES.values(), ids=WRONG_TIMES)
def test_a_window_of_a_small_trace_survives_wrong_base_times(save, form, time):
    for wrong in {0}, {9}, {10}, {11}, {19}, {5, 10, 15}:
        pages = [rebased(one, time) if n in wrong else one for n, one in enumerate(ticks(20))]
        assert window(save(Recording([pages]).dat(form)), 22, 40) == [n for n in range(22, 41) if n // 3 not in wrong]


def test_a_window_finds_a_page_that_is_far_from_its_place(save):
    pages = ticks(20)
    pages.append(pages.pop(3))
    assert sorted(window(save(Recording([pages])), 7, 13)) == list(range(7, 14))


@pytest.fixture(scope="module")
def large():
    """Over 4 MiB, so that a window is searched for. Page n holds tick n."""
    return Recording([ticks(1280, 1)]).dat("v6")


@pytest.mark.parametrize("time", WRONG_TIMES.values(), ids=WRONG_TIMES)
def test_a_window_of_a_large_trace_survives_a_wrong_base_time(save, large, time):
    path, start = save(large), len(large) - 1280 * 4096
    # The pages that halving visits, those at the ends of the file, and those around the window.
    for wrong in 0, 1, 319, 320, 639, 640, 641, 672, 698, 699, 700, 701, 704, 720, 759, 760, 761, 768, 800, 960, 1279:
        with path.open("r+b", buffering=0) as file:
            file.seek(start + 4096 * wrong)
            file.write(struct.pack("<Q", time))
            assert window(path, 700, 760) == [n for n in range(700, 761) if n != wrong], wrong
            file.seek(start + 4096 * wrong)
            file.write(struct.pack("<Q", SECOND + 1000 * wrong))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("count", [1, 70])
def test_zeroed_pages_between_good_ones_are_damage(save, form, count):
    path = save(Recording([[*ticks(1), *[ZEROED] * count, *ticks(1, first=3)]]).dat(form))
    done = run("report", path, status=1)
    assert tick_numbers(done.stdout.decode()) == list(range(6))
    assert b"zero" in done.stderr
    assert {finding["cpu"] for finding in document("check", path, status=1)["findings"]} == {0}
    for command in "export", "stats", "info", "subbuf":
        run(command, path, status=1)


@pytest.mark.parametrize("form", FORMS)
def test_zeros_at_the_end_are_no_damage(save, form):
    path = save(Recording([[*ticks(2), ZEROED, ZEROED]]).dat(form) + bytes(700))
    assert run("report", path).stderr == b""
    assert document("check", path)["events"] == 6


@pytest.mark.parametrize("length", [4096, 2**31, 2**32 - 4])
def test_padding_that_runs_past_the_page(save, length):
    def padding(kernel):
        return record_header(kernel, 29, 5) + kernel.pack("I", length)

    path = save(Recording([[page(SECOND, data(0, TICK(0)), padding, data(1, TICK(1))), *ticks(1, first=2)]]))
    assert tick_numbers(text("report", path, status=1)) == [0, 2, 3, 4]
    assert len(document("check", path, status=1)["findings"]) == 1


@pytest.fixture
def copy(tmp_path):
    """A tracefs copy in which CPU n has the ticks from 3n."""
    return Recording([ticks(1, first=3 * cpu) for cpu in range(3)]).tracefs(tmp_path / "tracing")


@pytest.mark.parametrize("fault", ["no file", "dead link", "a folder", "no CPU folder"])
def test_a_cpu_whose_pages_cannot_be_read(copy, fault):
    pages = copy / "per_cpu/cpu1/trace_pipe_raw"
    pages.unlink()
    if fault == "dead link":
        pages.symlink_to("gone")
    elif fault == "a folder":
        pages.mkdir()
    elif fault == "no CPU folder":
        shutil.rmtree(pages.parent)
    done = run("report", copy, status=1)
    assert tick_numbers(done.stdout.decode()) == [0, 1, 2, 6, 7, 8]
    assert b"cpu1" in done.stderr or b"CPU 1" in done.stderr
    run("check", copy, status=1)


@pytest.mark.parametrize("name", ["trace_pipe_raw", "trace_pipe_raw.gz"])
def test_a_cpu_whose_pages_are_packed_is_read_or_reported(copy, name):
    pages = copy / "per_cpu/cpu1/trace_pipe_raw"
    packed = gzip.compress(pages.read_bytes())
    pages.unlink()
    pages.with_name(name).write_bytes(packed)
    done = run("report", copy, status=None)
    outcome = done.returncode, tick_numbers(done.stdout.decode()), b"cpu1" in done.stderr
    assert outcome in [(0, list(range(9)), False), (1, [0, 1, 2, 6, 7, 8], True)]


@pytest.mark.parametrize(("real", "given"), [(4096, "8K"), (4096, "16K"), (8192, "4K"), (16384, "8K")])
def test_a_page_size_that_the_data_contradicts(save, copy, real, given):
    pages = save(bare(ticks(8, real // 16 - 20), Kernel(page_size=real)), "cpu0.raw")
    for command in "report", "check":
        done = run(command, pages, "--formats", copy, "--page-size", given, status=None)
        assert done.returncode in (1, 2)
    assert document("check", pages, "--formats", copy, "--page-size", real)["findings"] == []


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("extra", ["a trace", "a page", "a byte after zeros"])
def test_bytes_after_the_end_of_a_trace(save, form, extra):
    content = Recording([ticks(2)]).dat(form)
    tails = {"a trace": content, "a page": bare(ticks(1, first=6), X86), "a byte after zeros": bytes(5000) + b"x"}
    path = save(content + tails[extra])
    done = run("export", path, status=None)
    assert str(path).encode() in done.stderr
    assert len(objects("export", path, status=None)) == 6
    run("check", path, status=1)
