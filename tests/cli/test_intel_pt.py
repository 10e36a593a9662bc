"""Intel PT, against the path that a real program took. No hardware is needed."""

import platform
import shutil
from collections import Counter

import pytest
from harness import document, error, objects, run
from pt_builders import TICKS_EACH, recording, stepped, time_of

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 code can be stepped here")


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    return stepped(tmp_path_factory.mktemp("pt"))


def saved(folder, data):
    (folder / "pt.data").write_bytes(data.file())
    return folder / "pt.data"


def decoded(folder, data, itrace, *more):
    return objects("export", saved(folder, data), "--itrace", itrace, *more)


def addresses(events):
    return [int(event["fields"]["ip"], 16) for event in events if "fields" in event]


@pytest.mark.parametrize("shape", [{}, {"per_cpu": False}, {"per_cpu": False, "timed": False}, {"copy_size": 1001}])
def test_every_instruction_is_the_true_one(tmp_path, real, shape):
    events = decoded(tmp_path, recording(real, **shape), "i7i")
    assert addresses(events) == list(real.path[6::7])
    cpu = 1 if shape.get("per_cpu", True) else None
    assert {(one["period"], one["pid"], one["comm"], one["cpu"]) for one in events} == {(7, 10, "program", cpu)}


@pytest.mark.parametrize("itrace", ["i10us", "i10000ns", "i10000t", "i10000"])
def test_a_timed_sample_weighs_the_instructions_since_the_one_before(tmp_path, real, itrace):
    events, done = decoded(tmp_path, recording(real), itrace), 0
    assert len(events) == pytest.approx(len(real.path) * TICKS_EACH / 10_000, abs=2)
    assert len({event["period"] for event in events}) > 20
    for event, address in zip(events, addresses(events)):
        done += event["period"]
        assert address == real.path[done - 1]
        assert abs(event["ts"] - time_of(done)) < 500 * TICKS_EACH


def test_branches_are_the_steps_that_do_not_follow_on(tmp_path, real):
    events = decoded(tmp_path, recording(real), "b")
    found = Counter(zip(addresses(events), (int(event["fields"]["addr"], 16) for event in events)))
    steps = Counter(zip(real.path, real.path[1:]))
    # No instruction is longer than 15 bytes, so a longer step is certainly a branch.
    assert all(found[start, end] == count for (start, end), count in steps.items() if not 0 < end - start <= 15)
    assert all(0 in pair or count <= steps[pair] for pair, count in found.items())
    calls = [one["fields"] for one in events if one.get("symbols", {}).get("addr") == "fibonacci"]
    assert Counter(call["function"] for call in calls if call["ip"] != "0x0") == {"main": 1, "fibonacci": 1972}


def test_quick_mode_needs_no_code(tmp_path, real):
    with_code = addresses(decoded(tmp_path, recording(real), "qi"))
    assert addresses(decoded(tmp_path, recording(real, maps=[]), "qi")) == with_code
    # One address can be a branch's target, where an interrupt strikes, and where the trace resumes.
    path = iter(address for address in real.path for _ in range(3))
    assert len(with_code) > 1000
    assert all(address in path for address in with_code)


def test_samples_follow_the_task_on_a_cpu(tmp_path, real):
    events = decoded(tmp_path, recording(real, tasks=((0, 10), (50_000, 11), (90_000, 10))), "i1000i")
    assert [number for number, event in enumerate(events) if event["pid"] == 11] == list(range(50, 90))
    assert addresses(events) == list(real.path[999::1000])


def test_an_overflow_is_shown_and_costs_only_what_was_lost(tmp_path):
    own = stepped(tmp_path, overflow_at=60_000)
    events = decoded(tmp_path, recording(own), "i1i")
    (gap,) = [number for number, event in enumerate(events) if "fields" not in event]
    assert 59_900 < gap <= 60_000
    assert addresses(events) == list(own.path[:gap] + own.path[60_500:])


def test_decoding_resumes_after_a_gap(tmp_path, real):
    events = decoded(tmp_path, recording(real, copy_size=3000, missing=(2,)), "i1i")
    (gap,) = [number for number, event in enumerate(events) if "fields" not in event]
    after = addresses(events[gap:])
    assert addresses(events[:gap]) == list(real.path[:gap])
    assert after == list(real.path[-len(after) :])
    assert len(real.path) / 2 < gap + len(after) < len(real.path)


def test_missing_code_is_a_loss_and_the_notice_names_it(tmp_path, real):
    maps = [(*one[:3], "/gone/program" if one[3] == str(real.program) else one[3]) for one in real.maps]
    path = saved(tmp_path, recording(real, maps=maps))
    done = run("report", path, "--itrace", "i1000i")
    assert b"CPU:1 [EVENTS DROPPED]" in done.stdout
    assert b"/gone/program is not found" in done.stderr
    shutil.copy(real.program, tmp_path)
    events = objects("export", path, "--itrace", "i1000i", "--symfs", tmp_path)
    assert addresses(events) == list(real.path[999::1000])


def test_the_profile_counts_true_instructions_on_any_number_of_threads(tmp_path, real):
    path = saved(tmp_path, recording(real))
    one, many = (document("stats", path, "--itrace", "i1i", "--json", "--threads", count) for count in ("1", "4"))
    assert one == many
    ((start, size, *_),) = [own for own in real.maps if own[3] == str(real.program)]
    weight = sum(row["weight"] for row in one["sampled"] if row["file"] == str(real.program))
    assert weight == sum(start <= address < start + size for address in real.path)


def test_damaged_packets_cost_only_their_stretch(tmp_path, real):
    # No packet starts with this byte, so the damage shows wherever the packet before it ends.
    packets = real.packets[:9000] + b"\x05" * 40 + real.packets[9040:]
    events = decoded(tmp_path, recording(type(real)(real.program, real.path, real.maps, packets)), "i1i")
    assert any("fields" not in event for event in events)
    assert addresses(events)[-50_000:] == list(real.path[-50_000:])


@pytest.mark.parametrize("itrace", ["x", "q", "qb", "i5s", "i99999999999999999999i"])
def test_other_spellings_are_refused(tmp_path, real, itrace):
    assert "i1000i" in error("report", saved(tmp_path, recording(real)), "--itrace", itrace)


def test_without_the_flag_a_notice_names_it(tmp_path, real):
    assert b"--itrace" in run("report", saved(tmp_path, recording(real))).stderr


def test_a_period_of_time_needs_times(tmp_path, real):
    assert "no time stamps" in error("report", saved(tmp_path, recording(real, timed=False)), "--itrace", "i10us")
