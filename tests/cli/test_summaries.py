"""`info`, `formats` and `check`."""

import pytest
from builders import (
    FORMATS,
    FORMS,
    SECOND,
    TICK,
    X86,
    Format,
    Kernel,
    Recording,
    page,
    statistics,
    statistics_text,
    ticks,
    timed,
)
from harness import TESTDATA, document, text
from samples import mixed


@pytest.mark.parametrize(
    ("form", "version", "compression"), [("v6", 6, "none"), ("v7", 7, "none"), ("zlib", 7, "zlib")]
)
def test_info(save, form, version, compression):
    path = save(mixed(kernel=Kernel(">", 4), clock="mono", instances={"net": [ticks(2)]}).dat(form))
    info = document("info", path)
    expected = {"version": version, "compression": compression, "byte_order": "big", "long_size": 4, "clock": "mono"}
    expected |= {"kernel": "Linux box 6.1.0 x86_64", "cpu_count": 3, "events": 12, "lost": 0}
    assert {key: info[key] for key in expected} == expected
    assert [instance["name"] for instance in info["instances"]] == ["", "net"]
    cpus = [
        (cpu["cpu"], cpu["events"], cpu["first_ts"], cpu["last_ts"])
        for cpu in info["instances"][0]["cpus"]
        if cpu["events"]
    ]
    assert cpus == [(0, 3, SECOND + 100, SECOND + 9000), (2, 3, SECOND + 1400, 3 * SECOND)]
    shown = text("info", path)
    assert [word for word in ("big", "mono", "Linux box", "net") if word not in shown] == []


def test_info_counts_losses_and_guesses_nothing(save):
    info = document("info", save(Recording([[timed((SECOND, TICK(0)), lost=lost) for lost in (0, 7, True)]])))
    assert (info["lost"], info["gaps"], info["uncounted_gaps"], info["kernel"]) == (7, 2, 1, None)


def test_formats(save):
    path = save(mixed())
    assert len(document("formats", path)["formats"]) == len(FORMATS)
    (tick,) = document("formats", path, "-F", "tick")["formats"]
    assert tick["fields"][-1] == {"name": "n", "type": "int", "offset": 8, "size": 4, "signed": True}
    assert "next_comm" in text("formats", path)


def test_formats_check_says_what_is_missing(tmp_path):
    aged = Format("demo", "aged", 200, TICK.fields, '"%lu", jiffies - REC->n')
    folder = Recording([], formats=[TICK, aged]).tracefs(tmp_path)
    shown = text("formats", "--check", folder, status=1)
    assert "aged" in shown and "jiffies" in shown and "tick" not in shown
    assert document("formats", "--check", folder, status=1)["evaluate_fully"] == 1


@pytest.mark.parametrize("form", FORMS)
def test_check_on_a_sound_trace(save, form):
    path = save(mixed().dat(form))
    audit = document("check", path)
    assert audit["findings"] == []
    assert audit["common_span"] == {"first_ts": SECOND + 1400, "last_ts": SECOND + 9000}
    assert text("check", path).endswith("6 events, no findings.\n")


@pytest.mark.parametrize("path", sorted(TESTDATA.glob("*.dat*")), ids=lambda path: path.name)
def test_check_finds_nothing_but_losses_in_recordings(path):
    assert set(document("check", path, status=None)["counts"]) <= {"lost_events", "lost_in_statistics"}


@pytest.mark.parametrize(
    ("second", "kinds", "offset"),
    [
        (timed((2 * SECOND, TICK(0)), lost=7), {"lost_events"}, 0),
        (page(2 * SECOND, lost=True), {"lost_events"}, 0),
        (timed((SECOND + 1, TICK(0))), {"time_backwards"}, 16),
        (timed((5, TICK(0))), {"subbuffer_order", "time_backwards"}, 0),
        (timed((2 * SECOND, b"\x77\0\0\0\x0a\0\0\0abcd")), {"unknown_id"}, 16),
        (timed((2 * SECOND, TICK(0)(X86)[:8])), {"short_record"}, 16),
        (page(2 * SECOND, used=5000), {"bad_page"}, 0),
    ],
)
def test_check_names_kind_cpu_and_offset(save, second, kinds, offset):
    content = Recording([[], [*ticks(1), second]]).dat()
    path = save(content)
    findings = document("check", path, status=1)["findings"]
    assert {finding["kind"] for finding in findings} == kinds
    assert {finding["cpu"] for finding in findings} == {1}
    assert 0 <= min(finding["offset"] for finding in findings) - content.index(second(X86)) - offset <= 8
    assert f"{min(kinds)}: CPU 1, offset 0x" in text("check", path, status=1)


def test_check_reads_the_saved_statistics(save, tmp_path):
    folder = mixed().tracefs(tmp_path / "tracing")
    (folder / "per_cpu/cpu2/stats").write_text(statistics_text(dropped=12))
    for source in folder, save(mixed(options=[statistics(0), statistics(2, dropped=12)])):
        (finding,) = document("check", source, status=1)["findings"]
        assert (finding["kind"], finding["cpu"], finding["count"]) == ("lost_in_statistics", 2, 12)


@pytest.mark.parametrize("command", ["report", "info", "stats", "subbuf"])
def test_other_commands_show_losses_and_succeed(save, command):
    assert "777" in text(command, save(Recording([[*ticks(1), timed((2 * SECOND, TICK(0)), lost=777)]])))
