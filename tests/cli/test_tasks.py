"""Where the time of each task and CPU went."""

import pytest
from builders import SECOND, TICK, WAKEUP, micros, migrate, switch, wake
from harness import TESTDATA, document, error, objects, text
from simulation import Machine
from span_builders import IRQ_ENTRY, IRQ_EXIT, SOFT_ENTRY, SOFT_EXIT

STATES = ["running", "waiting", "preempted", "sleeping", "blocked", "exited", "unknown"]


def times(path, pid, *flags):
    """In microseconds, without those that are 0."""
    (task,) = (task for task in document("tasks", path, *flags)["tasks"] if task["pid"] == pid)
    return {state: task[f"{state}_ns"] // 1000 for state in STATES if task[f"{state}_ns"]}


@pytest.mark.parametrize("seed", range(6))
def test_times_are_those_of_a_simulated_machine(save, seed):
    machine = Machine(seed, ["events"])
    result = document("tasks", save(machine.recording()))
    found = {(task["pid"], state): task[f"{state}_ns"] for task in result["tasks"] for state in STATES[:-1]}
    assert {key: time for key, time in found.items() if time} == machine.task_times
    for cpu in result["cpus"]:
        assert [cpu["idle_ns"], cpu["busy_ns"]] == [machine.cpu_times[cpu["cpu"], busy] for busy in (False, True)]


@pytest.mark.parametrize("seed", range(4))
def test_losses_move_time_to_unknown_and_nowhere_else(save, seed):
    machine = Machine(seed, ["events"], steps=900, losses=2)
    result = document("tasks", save(machine.recording()))
    for task in result["tasks"]:
        assert sum(task[f"{state}_ns"] for state in STATES) == result["last_ts"] - result["first_ts"]
        assert all(task[f"{state}_ns"] <= machine.task_times[task["pid"], state] for state in STATES[:-1])


@pytest.mark.parametrize("name", ["x86-7.2.dat", "x86-6.1rt.dat", "x86-5.10.dat", "s390x-6.1.dat", "arm32-6.12.dat"])
def test_running_time_and_switches_agree_with_a_count_from_the_export(name):
    result = document("tasks", TESTDATA / name)
    since, running, switches = {}, {}, {}
    for event in objects("export", TESTDATA / name, "-F", "sched_switch"):
        pid = event["fields"]["prev_pid"]
        running[pid] = running.get(pid, 0) + event["ts"] - since.get(event["cpu"], (event["ts"],))[0]
        switches[pid] = switches.get(pid, 0) + 1
        since[event["cpu"]] = event["ts"], event["fields"]["next_pid"]
    for time, pid in since.values():
        running[pid] = running.get(pid, 0) + result["last_ts"] - time
    assert len(result["tasks"]) > 3
    for task in result["tasks"]:
        assert (task["running_ns"], task["switches"]) == (running.get(task["pid"], 0), switches.get(task["pid"], 0))
        assert sum(task[f"{state}_ns"] for state in STATES) == result["last_ts"] - result["first_ts"]


@pytest.fixture
def life(machine):
    """bee is in each state once, for a time of its own."""
    first = [(0, TICK(0)), (5, switch(10, 20)), (6, switch(20, 10, 0)), (8, switch(10, 20, 0)), (11, switch(20, 10, 2))]
    first += [(21, wake(20)), (22, migrate(20, 0, 1)), (23, wake(20, WAKEUP, cpu=1)), (70, wake(20, cpu=1))]
    second = [(0, switch(0, 30)), (28, switch(30, 20)), (30, switch(20, 0, 1)), (71, switch(0, 20))]
    return machine(first, [*second, (74, switch(20, 0, 0x20)), (100, TICK(1, pid=0))])


def test_each_state_has_its_time(life):
    expected = {"unknown": 5, "running": 9, "preempted": 2, "blocked": 10, "waiting": 8, "sleeping": 40, "exited": 26}
    for flags in [], ["--pid", 20], ["--comm", "bee"], ["--cpu", 1]:
        assert times(life, 20, *flags) == expected
    (task,) = document("tasks", life, "--pid", 20)["tasks"]
    assert (task["switches"], task["preemptions"], task["migrations"]) == (4, 1, 1)


def test_a_window_knows_the_states_that_began_before_it(life):
    assert times(life, 20, "--from", "+15us", "--for", "10us") == {"blocked": 6, "waiting": 4}
    assert times(life, 20, "--from", "+40us", "--for", "10us") == {"sleeping": 10}


def test_cpus_pick_the_tasks_that_ran_there(life):
    result = document("tasks", life, "--cpu", 1)
    assert ([task["comm"] for task in result["tasks"]], [cpu["cpu"] for cpu in result["cpus"]]) == (["cat", "bee"], [1])


def test_without_wakeups_waiting_is_not_known(machine):
    path = machine([(0, switch(20, 10)), (9, switch(10, 20))])
    assert [task["waiting_ns"] for task in document("tasks", path)["tasks"]] == [None, None]
    assert "-e sched_waking" in text("tasks", path)


def test_time_across_a_loss_is_unknown(machine):
    later = micros((50, switch(20, 10)), (53, switch(10, 20)), (54, TICK(0)), lost=5)
    path = machine([micros((0, switch(10, 20)), (2, TICK(0))), later])
    assert times(path, 20) == {"unknown": 50, "sleeping": 3, "running": 1}
    assert document("tasks", path)["cpus"][0]["unknown_ns"] == 50000


def test_an_interrupt_inside_another_counts_once(machine):
    events = [(0, switch(0, 10)), (1, SOFT_ENTRY(9)), (3, IRQ_ENTRY(5, "net\0")), (4, IRQ_EXIT(5, 1))]
    (cpu,) = document("tasks", machine([*events, (8, SOFT_EXIT(9)), (9, switch(10, 0)), (20, TICK(0))]))["cpus"]
    assert [cpu[f"{part}_ns"] for part in ("busy", "idle", "hard_irq", "soft_irq")] == [9000, 11000, 1000, 6000]


def test_interrupts_that_were_not_recorded_are_not_known(life):
    assert {(cpu["hard_irq_ns"], cpu["soft_irq_ns"]) for cpu in document("tasks", life)["cpus"]} == {(None, None)}


def test_what_cannot_be_answered_says_why(machine, life):
    assert "takes no filter" in error("tasks", life, "-F", "tick")
    assert "outside the trace" in error("tasks", life, "--from", 2 * SECOND)
    assert "-e sched_switch" in error("tasks", machine([(0, TICK(0))], name="other.dat"))
