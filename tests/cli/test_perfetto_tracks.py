"""What Perfetto builds tracks from must be whole, and given once."""

from dataclasses import replace

import pytest
from builders import FORMATS, SWITCH, TICK, Format, Recording, micros, switch, text_option, wake
from harness import run
from perfetto_schema import decode, events_in

IRQ_ENTRY = Format("irq", "irq_handler_entry", 200, {"int irq": "i", "char name[8]": "8s"}, '"%d", REC->irq')
IRQ_EXIT = Format("irq", "irq_handler_exit", 201, {"int irq": "i", "int ret": "i"}, '"%d", REC->irq')
SOFT_ENTRY = Format("irq", "softirq_entry", 202, {"unsigned int vec": "I"}, '"%u", REC->vec')
SOFT_EXIT = replace(SOFT_ENTRY, name="softirq_exit", id=203)


@pytest.fixture
def packets(save):
    return lambda recording, *flags: decode(run("export", save(recording), "--format", "perfetto", *flags).stdout)


def kinds(packets):
    """Each event's name, and whether it makes a track."""
    return [(name, is_own) for *_, name, _, is_own in events_in(packets)]


def test_one_instance_feeds_the_scheduler_tracks(packets):
    cpus = [[micros((0, wake(20)), (1, switch(10, 20)))]]
    recording = Recording(cpus, instances={"twin": cpus})
    expected = [(name, is_own) for name in ("sched_switch", "sched_waking") for is_own in (False, True)]
    assert sorted(kinds(packets(recording))) == expected
    assert kinds(packets(recording, "--instance", "twin")) == [("sched_waking", True), ("sched_switch", True)]


@pytest.mark.parametrize(
    ("flags", "irq_has_track"), [([], True), (["-v", "-F", "irq_handler_exit"], False)], ids=["all", "exits dropped"]
)
def test_entries_without_exits_open_no_slices(packets, flags, irq_has_track):
    events = [IRQ_ENTRY(9, "acpi"), IRQ_EXIT(9, 1), SOFT_ENTRY(1), SOFT_ENTRY(1)]
    recording = Recording([[micros(*enumerate(events))]], formats=[IRQ_ENTRY, IRQ_EXIT, SOFT_ENTRY, SOFT_EXIT])
    found = kinds(packets(recording, *flags))
    assert found[0] == ("irq_handler_entry", irq_has_track)
    assert found[-2:] == [("softirq_entry", False)] * 2


def test_cpus_from_1024_are_generic_events(packets):
    recording = Recording([[]] * 1023 + [[micros((n, switch(10, 20)))] for n in range(2)])
    last, beyond = events_in(packets(recording))
    assert (last[1], last[5]) == (1023, True)
    assert (beyond[1] < 1024, beyond[5], beyond[4]["next_pid"]) == (True, False, 20)
    assert 1024 in beyond[4].values()


def test_a_rename_with_no_pid_is_that_of_the_running_task(packets):
    fields = {"char oldcomm[16]": "16s", "char newcomm[16]": "16s", "short oom_score_adj": "h"}
    rename = Format("task", "task_rename", 200, fields, '"%s", REC->newcomm')
    (event,) = events_in(packets(Recording([[micros((0, rename("bee", "ls", 0, pid=20)))]], formats=[rename])))
    assert (event[4]["pid"], event[4]["newcomm"], event[5]) == (20, "ls", True)


def release(packets):
    (found,) = {packet.system_info.utsname.release for packet in packets} - {""}
    return tuple(map(int, found.split(".")[:2]))


@pytest.mark.parametrize(("letter", "is_new"), [("I", True), ("K", False)])
def test_with_no_uname_the_release_fits_the_task_states(packets, letter, is_new):
    """Linux 4.14 gave bit 7 of the state to idle tasks."""
    kind = replace(SWITCH, print_format=SWITCH.print_format.replace('"D" }', f'"D" }}, {{ 128, "{letter}" }}'))
    recording = Recording([[micros((0, switch(10, 20, 128)))]], formats=[kind])
    assert (release(packets(recording)) >= (4, 14)) == is_new


def test_a_stated_release_is_kept(packets):
    options = [text_option(5, "Linux box 4.9.3 x86_64")]
    assert release(packets(Recording([[micros((0, TICK(0)))]], formats=FORMATS, options=options))) == (4, 9)
