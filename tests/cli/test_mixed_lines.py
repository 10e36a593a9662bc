"""A line is the same whatever lines, CPUs and files are around it, though most are written many at a time."""

import random
import re
import zlib
from dataclasses import replace

import pytest
from builders import FUNCTIONS, KERNELS, SECOND, TICK, X86, Format, Recording, bare, data, page, ticks, timed
from harness import TESTDATA, error, run, text

NUMBERS = Format(
    "demo",
    "numbers",
    200,
    {"long long wide": "q", "int small": "i", "unsigned int mask": "I"},
    '"wide=%lld small=%03d, and a literal that is longer than one copy takes: %08x%c|%-6u|", '
    "REC->wide, REC->small, REC->mask, '!', REC->mask & 255",
)
WORDS = Format(
    "demo",
    "words",
    201,
    {"int n": "i", "__data_loc char[] first": "I", "__data_loc char[] last": "I"},
    '"%s %d %s", __get_str(first), REC->n, __get_str(last)',
)
SUMS = Format("demo", "sums", 202, {"int a": "i", "int b": "i"}, '"%d+%d=%d\\n", REC->a, REC->b, REC->a + REC->b')


def any_event(chance, longest):
    """A payload, and its name and text."""

    def number(bits):
        return chance.randrange(-(2**bits), 2**bits) >> chance.randrange(bits)

    def word():
        return "x" * chance.choice([0, 5, chance.randrange(longest)])

    kind = chance.choice([NUMBERS, WORDS, SUMS])
    if kind is NUMBERS:
        wide, small, mask = number(63), number(31), abs(number(31))
        shown = f"wide={wide} small={small:03}, and a literal that is longer than one copy takes: "
        return NUMBERS(wide, small, mask), ("numbers", f"{shown}{mask:08x}!|{mask & 255:<6}|")
    if kind is SUMS:
        a, b = number(20), number(20)
        return SUMS(a, b), ("sums", f"{a}+{b}={a + b}")
    n, first, last = number(31), word(), word()
    return WORDS(n, first + "\0", last + chance.choice(["\0", "\n\0"])), ("words", f"{first} {n} {last}")


@pytest.mark.parametrize("longest", [40, 150, 600])
@pytest.mark.parametrize("kernel", KERNELS[:2])
def test_each_text_is_whole_among_other_types(save, kernel, longest):
    chance = random.Random(longest)
    payloads, expected = zip(*(any_event(chance, longest) for _ in range(3000)))
    # Some 600 lines to a second, so that the seconds change too.
    events = [(SECOND + 1_700_000 * n, payload) for n, payload in enumerate(payloads)]
    pages = [timed(*events[start : start + 3]) for start in range(0, len(events), 3)]
    lines = text("report", save(Recording([pages[::2], pages[1::2]], kernel, [NUMBERS, WORDS, SUMS]))).splitlines()[1:]
    assert len(lines) == len(events)
    for n, (line, (name, shown)) in enumerate(zip(lines, expected)):
        seconds, micros = divmod(events[n][0] // 1000, 10**6)
        assert line == f"{'ant':>16}-10    [{n // 3 % 2:03}] ..... {seconds:5}.{micros:06}: {name + ':':22}{shown}"


def in_one_chunk(pages):
    return [lambda kernel: bare(pages, kernel)]


def test_chunks_of_very_many_cpus_lose_nothing(save):
    cpus = [ticks(7, first=cpu % 5) for cpu in range(600)]
    packed = save(Recording([in_one_chunk(pages) for pages in cpus]).dat("zlib"), "packed")
    plain = save(Recording(cpus).dat("v6"), "plain")
    for flags in [], ["--from", "1.000010", "--to", "1.000015"]:
        lines = text("report", packed, *flags).splitlines()
        assert len(lines) == 1 + 600 * (6 if flags else 21)
        assert lines == text("report", plain, *flags).splitlines()


def test_damage_among_very_many_cpus_is_placed_in_its_chunk(save):
    cpus = [ticks(7) for _ in range(600)]
    cpus[9][5] = page(SECOND + 15_000, data(0, TICK(1)), used=5000)
    message = error("report", save(Recording([in_one_chunk(pages) for pages in cpus]).dat("zlib")), status=1)
    assert f"byte {5 * X86.page_size} of the unpacked chunk" in message


@pytest.mark.parametrize("form", ["v6", "zlib"])
def test_a_zeroed_page_is_told_wherever_blocks_end(save, form):
    pages = [*ticks(1), page(0), page(SECOND + 15_000, data(0, TICK(1)), used=5000)]
    assert "a sub-buffer is zeroed" in error("report", save(Recording([pages]).dat(form)), status=1)


CALLED = Format("demo", "called", 203, {"unsigned long ip": "L"}, '"%ps", (void *)REC->ip')


@pytest.mark.parametrize("form", ["v6", "zlib"])
def test_each_file_of_one_kernel_has_its_own_tasks_and_symbols(save, form):
    one = Recording([[timed((SECOND, CALLED(FUNCTIONS["vfs_read"])))]], formats=[CALLED])
    renamed = {name.replace("vfs_read", "vfs_seek"): address for name, address in FUNCTIONS.items()}
    recordings = [one, replace(one, tasks={10: "owl"}), replace(one, functions=renamed)]
    paths = [save(recording.dat(form), f"file{n}") for n, recording in enumerate(recordings)]
    found = re.findall(r"(\w+)-10 .* called: +(\w+)", text("report", *paths))
    assert found == [("ant", "vfs_read"), ("owl", "vfs_read"), ("ant", "vfs_seek")]


def test_a_damaged_table_is_told_for_each_file_that_has_it(save):
    recording = Recording([[timed((SECOND, CALLED(FUNCTIONS["vfs_read"])))]], formats=[CALLED])
    packed = zlib.compress(recording.blocks()[3])
    content = recording.dat("zlib").replace(packed, packed[:9] + bytes(len(packed) - 9))
    message = error("report", save(content, "one"), save(content, "other"), status=1)
    assert re.findall(r"(\w+): offset .*the symbols cannot be read", message) == ["one", "other"]


def test_block_events_of_several_files_name_their_own_tasks(save):
    content = run("cut", TESTDATA / "golden/x86-blk.dat", "--file-version", "6", "-o", "-").stdout
    first = save(content, "first")
    name = re.search(r" \[([a-z]\w+)\]$", text("report", first), re.MULTILINE)[1]
    second = save(content.replace(f" {name}\n".encode(), f" {name.upper()}\n".encode()), "second")
    lines = text("report", first, second).splitlines()
    for label, shown in ("first:", name), ("second:", name.upper()):
        named = [line for line in lines if line.endswith(f"[{shown}]")]
        assert named
        assert {line.split()[0] for line in named} == {label}
