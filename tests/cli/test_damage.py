"""Damage costs only what is damaged, and is never passed over in silence.

DAMAGE_COPIES, DAMAGE_SEED and DAMAGE_FILES (paths joined by colons) steer the seeded test.
"""

import os
import random
import re
import resource
import struct
import subprocess
import zlib
from dataclasses import replace
from pathlib import Path

import pytest
from builders import FORMATS, FORMS, SECOND, TICK, X86, Format, Recording, data, page, tick_numbers, ticks, timed
from harness import EMULATED_BYTE_ORDER, TESTDATA, TOOL, run, text
from samples import mixed

TWO_CPUS = Recording([ticks(3), ticks(3, first=9)])


def damaged(path, *flags, **options):
    """The ticks that still come out, and what is said about the rest."""
    done = run("report", path, *flags, status=1, **options)
    said = done.stderr.decode()
    assert re.search(rf"{re.escape(str(path))}.*offset 0x", said), said
    return tick_numbers(done.stdout.decode()), said


def patched(content, at, new):
    return content[:at] + new + content[at + len(new) :]


def stored(form, one):
    return zlib.compress(one(X86)) if form == "zlib" else one(X86)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("pages", range(1, 6))
def test_a_cut_file_gives_its_whole_pages(save, form, pages):
    content = TWO_CPUS.dat(form)
    end = content.index(stored(form, ticks(6)[pages])) + 10
    assert damaged(save(content[:end]))[0] == list(range(3 * pages))


@pytest.mark.parametrize("form", ["v7", "zlib"])
def test_lost_closing_options_cost_no_event(save, form):
    content = TWO_CPUS.dat(form)
    last = stored(form, ticks(6)[5])
    kept, said = damaged(save(content[: content.index(last) + len(last)]))
    assert kept == list(range(18))
    assert "assumed" in said


@pytest.mark.parametrize("name", ["x86-7.2.dat", "s390x-6.1.dat", "compat32-6.12.dat"])
def test_a_recording_without_its_end_keeps_its_events(save, name):
    def times(report):
        return re.findall(rb" \d+\.\d{9}: \w+:", report.stdout)

    cut = run("report", "-t", save((TESTDATA / name).read_bytes()[:-200]), status=1)
    assert times(cut) == times(run("report", "-t", TESTDATA / name))


@pytest.mark.parametrize("at", [20, -8, -4], ids=["data", "packed size", "unpacked size"])
def test_a_bad_chunk_costs_itself(save, at):
    content = TWO_CPUS.dat("zlib")
    path = save(patched(content, content.index(stored("zlib", ticks(3)[1])) + at, b"\xff\xff\xff\x7f"))
    assert damaged(path)[0] == [0, 1, 2, *range(6, 18)]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("bad", "saved"),
    [
        (page(SECOND + 3000, data(0, TICK(3)), used=5000), []),
        (page(SECOND + 3000, data(0, TICK(3)), data(1, TICK(4)), used=24), [3]),
        (page(SECOND + 3000, data(0, TICK(3)), lambda kernel: bytes(8)), [3]),
    ],
    ids=["commit word", "record past the end", "length of zero"],
)
def test_a_bad_page_costs_itself(save, form, bad, saved):
    first, _, last = ticks(3)
    kept, said = damaged(save(Recording([[first, bad, last]]).dat(form)))
    assert kept == [0, 1, 2, *saved, 6, 7, 8]
    assert "CPU 0" in said


def test_a_table_of_cpus_that_reads_as_empty_costs_no_event(save):
    content = TWO_CPUS.dat("zlib")
    table = content.index(b"\0local\0") + 7
    assert damaged(save(patched(content, table + 4, bytes(4))))[0] == list(range(18))


def test_a_blank_start_is_no_empty_trace(save):
    content = TWO_CPUS.dat()
    done = run("report", save(patched(content, content.index(b"none\0") + 6, bytes(64))), status=None)
    assert done.returncode in (1, 2)
    assert b"options" in done.stderr


def test_a_short_record_is_reported(save):
    events = [TICK(0), TICK(1)(X86)[:8], TICK(2)]
    kept, said = damaged(save(Recording([[timed(*((SECOND, event) for event in events))]])))
    assert kept == [0, 2]
    assert "short" in said


@pytest.mark.parametrize(("old", "new"), [(b"ID: 101", b"ID: xxx"), (b"word[8];\toffset:", b"word[8];\tofxxxx:")])
def test_a_bad_format_costs_no_event(save, old, new):
    done = run("report", save(mixed().dat().replace(old, new)), status=1)
    assert len(done.stdout.splitlines()) == 7
    assert tick_numbers(done.stdout.decode()) == [-1, 2, 3]
    assert b"format" in done.stderr


def test_a_bad_print_format_falls_back_on_the_fields(save):
    report = text("report", save(Recording([ticks(1)], formats=[replace(TICK, print_format='"n=%d, REC->')])))
    assert tick_numbers(report) == [0, 1, 2]


@pytest.mark.parametrize("form", ["v6", "v7"])
def test_a_file_that_shrinks_while_it_is_read(save, form):
    full = timed(*((SECOND, TICK(n)) for n in range(250)))(X86)
    path = save(Recording([[lambda kernel: full] * 3000]).dat(form))
    with subprocess.Popen(
        [TOOL, "report", path, "--threads", "1"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        # The command is then held up by the full pipe.
        process.stdout.read(10000)
        os.truncate(path, 100_000)
        said = process.communicate(timeout=120)[1]
    assert process.returncode == 1
    assert b"offset 0x" in said


def has_sanitizer():
    return re.search(rb"__[atm]san_init", Path(TOOL).read_bytes()) is not None


def capped(*arguments):
    if has_sanitizer() or EMULATED_BYTE_ORDER:
        pytest.skip("a sanitizer or an emulator reserves more address space than the cap")
    done = run(*arguments, status=None, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)))
    assert done.returncode in (0, 1, 2), done.stderr
    assert b"out of memory" not in done.stderr
    return done


@pytest.mark.parametrize(
    ("form", "mark", "distance"),
    [
        ("v6", b"\x17\x08D", 14),
        ("v6", b"header_page\0", 12),
        ("v6", b"name: function", -12),
        ("v6", b"name: function", -8),
        ("v6", b"00000000c1000000 T", -4),
        ("v6", b"10 ant", -8),
        ("v6", b"options  \0", -4),
        ("v6", b"options  \0", 12),
        ("v6", b"flyrecord\0", 18),
        ("v7", b"header_page\0", -8),
        ("v7", b"\0local\0", 7),
        ("v7", b"\0local\0", 11),
        ("zlib", b"\x78\x9c", -4),
        ("zlib", b"\x78\x9c", -8),
    ],
)
def test_no_claimed_size_is_taken_on_trust(save, form, mark, distance):
    content = TWO_CPUS.dat(form)
    done = capped("check", save(patched(content, content.index(mark) + distance, struct.pack("<I", 0x7FFFF000))))
    assert done.returncode != 0


@pytest.mark.parametrize(
    "print_format",
    [
        '"%2000000000d", REC->n',
        '"%*d", REC->n, 1',
        '"%.*d", REC->n, 1',
        '"%s", __print_hex(&REC->n, REC->n)',
        '"%d", ' + "(" * 100_000 + "1" + ")" * 100_000,
        '"%d", ' + "REC->n + " * 50_000 + "1",
    ],
    ids=lambda value: value[:20],
)
def test_outsized_print_formats_stay_small(save, print_format):
    kind = Format("demo", "big", 200, TICK.fields, print_format)
    events = timed((SECOND, kind(2_000_000_000)), (SECOND, TICK(1)))
    done = capped("report", save(Recording([[events]], formats=[*FORMATS, kind])))
    assert b" big: " in done.stdout
    assert tick_numbers(done.stdout.decode()) == [1]
    assert len(done.stdout) < 20_000


@pytest.mark.parametrize("threads", [1, 64])
def test_many_cpus_fit_under_the_cap(save, threads):
    done = capped("report", "--threads", threads, save(Recording([ticks(1, 1, cpu) for cpu in range(2048)])))
    assert tick_numbers(done.stdout.decode()) == list(range(2048))


def spoil(content, chance):
    """A damaged copy, and whether it is a plain cut."""
    at = chance.randrange(len(content))
    # Headers and closing options are small, and would seldom be hit.
    at = chance.choice([at, at, at, at % 1024, len(content) - 1 - at % 1024])
    size = chance.choice([1, 2, 4, 8, 64, 4096])
    match chance.randrange(6):
        case 0 | 1:
            return content[:at], True
        case 2:
            return patched(content, at, chance.randbytes(size)), False
        case 3:
            return patched(content, at, chance.choice([b"\0", b"\xff"]) * size), False
        case 4:
            return content[:at] + content[at + size :], False
    copy = bytearray(content)
    for _ in range(chance.randint(1, 30)):
        copy[chance.randrange(len(copy))] ^= 1 << chance.randrange(8)
    return bytes(copy), False


def test_seeded_damage(save):
    given = os.environ.get("DAMAGE_FILES")
    sources = [Path(name) for name in given.split(":")] if given else sorted(TESTDATA.glob("*.dat*"))
    wholes = {source: run("report", source).stdout for source in sources}
    first = int(os.environ.get("DAMAGE_SEED", "0"))
    faults = []
    for seed in range(first, first + int(os.environ.get("DAMAGE_COPIES", "150"))):
        chance = random.Random(seed)
        source = chance.choice(sources)
        content, is_cut = spoil(source.read_bytes(), chance)
        others = [
            "check",
            "info",
            "subbuf",
            "stats",
            "latency",
            "counters",
            "explain --at +1ms",
            "report --layout kernel",
        ]
        command = "report" if is_cut else chance.choice(["report", chance.choice(others)])
        done = run(*command.split(), save(content), status=None)
        crashed = done.returncode not in (0, 1, 2) or re.search(rb"Sanitizer|runtime error|out of memory", done.stderr)
        silent = is_cut and done.returncode == 0 and done.stdout != wholes[source]
        unexplained = done.returncode != 0 and not done.stderr and command != "check"
        if crashed or silent or unexplained:
            faults.append((seed, source.name, len(content), command, done.returncode, done.stderr[:200]))
    assert not faults, "\n".join(map(str, faults))
