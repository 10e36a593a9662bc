"""Which samples a perf.data holds: groups, deferred chains, filters and folders."""

import shutil

import pytest
from builders import X86
from harness import error, objects, run
from perf_builders import (
    CHAIN,
    DEFERRED_MARK,
    FILTERED,
    KERNEL_MARK,
    PERIOD,
    READ,
    USER_MARK,
    Event,
    PerfData,
    finished_round,
    sample,
    stamped,
)

CYCLES = Event("cycles", 100, extras=PERIOD | CHAIN)


def saved(path, events, *records, **options):
    path.write_bytes(PerfData(events, list(records), **options).file())
    return path


def test_each_member_of_a_group_that_advanced_has_a_sample(tmp_path):
    lead, member = Event("lead", 100, extras=PERIOD | READ), Event("member", 200, extras=PERIOD | READ, period=0)
    reads = [(0, 50, 7), (1, 30, 0), (0, 120, 7), (1, 31, 5)]
    records = [
        sample(lead, time, cpu, read=(1, 1, {100 + cpu: first, 200 + cpu: second}))
        for time, (cpu, first, second) in enumerate(reads, 1)
    ]
    path = saved(tmp_path / "perf.data", [lead, member], *records, grouped=True)
    expected = [(1, "lead", 50), (1, "member", 7), (2, "lead", 30), (3, "lead", 70), (4, "lead", 1), (4, "member", 5)]
    for chosen, kept in (((), expected), (("--from", "0.000000003"), expected[3:]), (("-F", "member"), expected[1::4])):
        assert [(one["ts"], one["event"], one["period"]) for one in objects("export", path, *chosen)] == kept


def test_a_deferred_chain_joins_its_samples_however_late_it_comes(tmp_path):
    def waiting(time, cookie):
        return sample(CYCLES, time, chain=[KERNEL_MARK, 0xA0, DEFERRED_MARK, cookie])

    chain = stamped(22, CYCLES, 90, 0, "5Q", 77, 3, USER_MARK, 0xB0, 0xC0)
    rounds = [finished_round()] * 3
    records = [waiting(1, 77), *rounds, waiting(2, 77), *rounds, chain, waiting(91, 77), waiting(92, 78)]
    chains = [event["call_chain"] for event in objects("export", saved(tmp_path / "perf.data", [CYCLES], *records))]
    assert chains == [["0xa0", "0xb0", "0xc0"]] * 3 + [["0xa0"]]


@pytest.mark.parametrize(("misc", "status"), [(FILTERED, 0), (0, 1)])
def test_what_a_filter_dropped_is_not_lost(tmp_path, misc, status):
    path = saved(tmp_path / "perf.data", [CYCLES], sample(CYCLES, 1), stamped(13, CYCLES, 0, 0, "Q", 40, misc=misc))
    run("check", path, status=status)
    assert len(objects("export", path)) == 1 + status


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "perf.data/kcore_dir").mkdir(parents=True)
    saved(tmp_path / "perf.data/data", [CYCLES], sample(CYCLES, 3))
    for cpu, times in enumerate([(4, 6, 7), (1, 2, 5)]):
        records = [one for time in times for one in (sample(CYCLES, time, cpu), finished_round())]
        (tmp_path / f"perf.data/data.{cpu}").write_bytes(b"".join(one(X86) for one in records))
    (tmp_path / "perf.data/kcore_dir/kallsyms").write_text("800 T _stext\n1000 T busy\n2000 T _etext\n")
    return tmp_path / "perf.data"


def test_a_folders_files_are_merged_and_its_symbols_used(folder):
    events = objects("export", folder)
    assert [(event["ts"], event["symbols"]["ip"]) for event in events] == [(time, "busy") for time in range(1, 8)]
    assert objects("export", shutil.make_archive(folder, "tar", folder.parent, folder.name)) == events


def test_damage_names_the_file_of_the_folder(folder):
    (folder / "data.0").write_bytes((folder / "data.0").read_bytes()[:-12])
    assert "data.0" in error("report", folder, status=1)
    assert len(objects("export", folder, status=1)) == 6


def test_itrace_needs_a_hardware_trace(folder):
    assert "Intel PT" in error("report", folder, "--itrace", "b")
