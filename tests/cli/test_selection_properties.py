"""Under random selections, each result is one of the unselected run's, with the same values.

SELECTION_SEED and SELECTION_ROUNDS steer the choices.
"""

import os
import random
import re
from collections import Counter
from dataclasses import dataclass, field

import pytest
from harness import TESTDATA, document, objects, run, text
from samples import HARD_IRQ, SOFT_IRQ
from simulation import Machine

SEED = int(os.environ.get("SELECTION_SEED", "1"))
ROUNDS = int(os.environ.get("SELECTION_ROUNDS", "6"))
MACHINES = {
    "events": (["events"], 0),
    "events-lost": (["events", "functions"], 2),
    "graph": (["graph"], 0),
    "graph-lost": (["graph", "events"], 2),
}
RECORDINGS = ["x86-6.1rt.dat", "s390x-6.1.dat", "golden/x86-probes.dat", "golden/x86-graph.dat"]
SCHEDULED = [*MACHINES, *RECORDINGS[:2]]
CONDITIONS = {
    "tick": ("n & 1", lambda fields: fields["n"] & 1),
    "sched_switch": ("prev_state == 0", lambda fields: fields["prev_state"] == 0),
    "sched_waking": ("target_cpu != 1", lambda fields: fields["target_cpu"] != 1),
    "funcgraph_entry": ("depth > 0", lambda fields: fields["depth"] > 0),
}
DURATION = re.compile(r"\d+\.\d+ us")
EVERY_CASE = ["--top", 100_000]


def is_stack(event):
    return event["event"] in ("kernel_stack", "user_stack")


@dataclass
class Choice:
    """A selection, as flags and as the rule that they stand for."""

    flags: list = field(default_factory=list)
    pids: list | None = None
    cpus: list | None = None
    keep: list = field(default_factory=list)
    drop: list = field(default_factory=list)
    contexts: int = 0

    def keeps(self, event):
        def matches(rules):
            return any(event["event"] == name and test(event["fields"]) for name, test in rules)

        concerned = {event["pid"]}
        if event["system"] == "sched":
            concerned.add(event["fields"].get("next_pid", event["fields"].get("pid")))
        return (
            (self.pids is None or not concerned.isdisjoint(self.pids))
            and (self.cpus is None or event["cpu"] in self.cpus)
            and (not self.keep or matches(self.keep))
            and not matches(self.drop)
            and not event["context"] & self.contexts
        )


class Subject:
    def __init__(self, name, path):
        self.name, self.path = name, path
        self.events = [event for event in objects("export", path) if "event" in event]
        # The third of the kernel's flag letters tells the context.
        contexts = {"h": HARD_IRQ, "s": SOFT_IRQ, "H": HARD_IRQ | SOFT_IRQ}
        letters = re.findall(r"\[\d{3}\] ..(.)\S* +\d+\.\d{9}: ", text("report", "-t", "-N", path))
        for event, letter in zip(self.events, letters, strict=True):
            event["context"] = contexts.get(letter, 0)

    def choices(self, purpose, kinds=("pid", "comm", "cpu", "keep", "drop", "-I", "-S")):
        chance = random.Random(f"{SEED} {self.name} {purpose}")
        for _ in range(ROUNDS):
            choice, wanted = Choice(), chance.sample(kinds, chance.choice([1, 1, 2]))
            for kind in sorted(wanted, key=kinds.index):
                self.add(choice, kind, chance.choices([one for one in self.events if not is_stack(one)], k=2))
            yield choice

    def add(self, choice, kind, examples):
        if kind == "pid":
            choice.pids = [event["pid"] for event in examples]
            choice.flags += ["--pid", ",".join(map(str, choice.pids))]
        elif kind == "comm" and choice.pids is None:
            name = examples[0]["comm"]
            if name and "," not in name and examples[0]["pid"]:
                choice.pids = [event["pid"] for event in self.events if event["comm"] == name]
                choice.flags += ["--comm", name]
        elif kind == "cpu":
            choice.cpus = [event["cpu"] for event in examples]
            choice.flags += ["--cpu", ",".join(map(str, choice.cpus))]
        elif kind in ("keep", "drop"):
            choice.flags += ["-v"] * (kind == "drop")
            name, other = (event["event"] for event in examples)
            getattr(choice, kind).append((name, lambda _: True))
            choice.flags += ["-F", name]
            if other in CONDITIONS:
                getattr(choice, kind).append((other, CONDITIONS[other][1]))
                choice.flags += ["-F", f"{other}: {CONDITIONS[other][0]}"]
        elif kind in ("-I", "-S"):
            choice.contexts |= HARD_IRQ if kind == "-I" else SOFT_IRQ
            choice.flags.append(kind)

    def kept(self, choice):
        """A stack shares the fate of the latest event of its CPU and context."""
        fates, found = {}, []
        for event in self.events:
            place = event["cpu"], event["context"]
            if not is_stack(event):
                fates[place] = choice.keeps(event)
            if fates.get(place, choice.keeps(event)):
                found.append({key: value for key, value in event.items() if key != "context"})
        return found


@pytest.fixture(scope="module")
def subjects(tmp_path_factory):
    folder, found = tmp_path_factory.mktemp("machines"), {}
    for name, (work, losses) in MACHINES.items():
        (folder / name).write_bytes(Machine(f"{SEED} {name}", work, losses=losses).recording().dat())
        found[name] = Subject(name, folder / name)
    return found | {name: Subject(name, TESTDATA / name) for name in RECORDINGS}


def for_each(names):
    return pytest.mark.parametrize("name", names)


def lines(*arguments):
    """Without headings, marks of loss, the graph's banners between tasks, and the summary of `-w`."""
    shown = text(*arguments).partition("\nAverage wakeup latency")[0]
    return [line for line in shown.splitlines() if line and not re.match(r"#|CPU:\d+ \[| -----| +\d+\) .* => ", line)]


def assert_among(part, whole, flags):
    rest = iter(whole)
    for one in part:
        assert one in rest, flags


@for_each([*MACHINES, *RECORDINGS])
def test_export_and_subbuf_keep_just_what_is_selected(subjects, name):
    subject = subjects[name]
    raw = objects("subbuf", "--json", subject.path)
    for choice in subject.choices("export"):
        kept = [event for event in objects("export", subject.path, *choice.flags) if "event" in event]
        if name.endswith("lost") or name in RECORDINGS:
            # A stack can have lost its event, and a real task can change its name.
            assert_among(kept, subject.kept(Choice()), choice.flags)
        else:
            assert kept == subject.kept(choice), choice.flags
        rows = [row for row in objects("subbuf", "--json", subject.path, *choice.flags) if row["kind"] == "data"]
        assert_among(rows, raw, choice.flags)
        assert Counter((row["cpu"], row["ts"]) for row in rows) == Counter((one["cpu"], one["ts"]) for one in kept)


@for_each([*MACHINES, *RECORDINGS])
@pytest.mark.parametrize("style", ["--layout kernel", "-t", "-t -w"])
def test_report(subjects, name, style):
    subject = subjects[name]
    command = ["report", *style.split(), subject.path]
    whole = lines(*command)
    # trace-cmd's layout folds a leaf call over the records of tasks and CPUs that are not selected.
    folds = "graph" in name and "kernel" not in style
    leaves = Counter(duration for line in whole if "();" in line for duration in DURATION.findall(line))
    known = set(whole)
    for choice in subject.choices(style):
        part = lines(*command, *choice.flags)
        if "graph" in name and (choice.keep or choice.drop):
            # The return of a leaf whose entry is dropped has a line of its own, with the leaf's duration.
            returns = {line for line in part if line not in known and re.search(r"\| +\}", line)}
            assert Counter(DURATION.search(line)[0] for line in returns) <= leaves, choice.flags
            part = [line for line in part if line not in returns]
        if folds and (choice.pids or choice.cpus):
            part = [line for line in part if not re.search(r"funcgraph_entry: .*\(\);", line)]
        assert_among(part, whole, choice.flags)


@for_each(["graph", "golden/x86-graph.dat"])
def test_calls_are_folded_as_in_a_cut_of_the_same_tasks(subjects, name, tmp_path):
    def calls(*arguments):
        return [line[line.index("[") :] for line in lines("report", *arguments) if "funcgraph" in line]

    subject = subjects[name]
    for choice in subject.choices("cut", ("pid", "cpu")):
        run("cut", subject.path, "-o", tmp_path / "part.dat", "--force", *choice.flags)
        assert calls(subject.path, *choice.flags) == calls(tmp_path / "part.dat"), choice.flags


def cases(*arguments):
    worst = document("latency", *arguments, *EVERY_CASE)["worst"]
    return sorted(({**case, "command": None} for case in worst), key=lambda case: (case["end_ts"], case["cpu"]))


@for_each(SCHEDULED)
@pytest.mark.parametrize("pair", [[], ["--between", "sched_waking", "sched_switch", "--key", "pid=next_pid"]], ids=len)
def test_latency(subjects, name, pair):
    subject = subjects[name]
    whole = cases(subject.path, *pair)
    assert whole
    for choice in subject.choices("latency"):
        part = cases(subject.path, *pair, *choice.flags)
        assert_among(part, whole, choice.flags)
        if not (choice.keep or choice.drop or choice.contexts or "--comm" in choice.flags):
            wanted = [case for case in whole if choice.pids is None or case["pid"] in choice.pids]
            assert part == [case for case in wanted if choice.cpus is None or case["cpu"] in choice.cpus], choice.flags


def function_times(*arguments):
    rows = document("stats", *arguments).get("functions", [])
    return Counter({(row["name"], key): row[key] for row in rows for key in ("calls", "total_ns", "self_ns")})


@for_each(["graph", "graph-lost", "golden/x86-graph.dat"])
def test_function_times_of_the_parts_add_up_to_the_whole(subjects, name):
    subject = subjects[name]
    whole = function_times(subject.path)
    assert whole
    for key in "pid", "cpu":
        values = {event[key] for event in subject.events}
        assert sum((function_times(subject.path, f"--{key}", value) for value in values), Counter()) == +whole
    for function in sorted({function for function, _ in whole})[:3]:
        rule = f'funcgraph_entry,funcgraph_exit: func == "{function}"'
        own = Counter({key: value for key, value in whole.items() if key[0] == function})
        assert function_times(subject.path, "-F", rule) == own
        assert function_times(subject.path, "-v", "-F", rule) == whole - own
    for choice in subject.choices("stats"):
        assert function_times(subject.path, *choice.flags) <= whole, choice.flags


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_waits_are_those_that_the_machine_had(save, seed):
    machine = Machine(f"{SEED} {seed}", ["events"] * (seed % 2))
    assert len(machine.waits) > 10
    found = [
        (
            *(case[key] for key in ("pid", "cpu", "start_ts", "latency_ns", "waker_ns", "unknown_ns")),
            {(turn["pid"], turn["cpu"]): turn["ns"] for turn in case["ran_instead"]},
        )
        for case in cases(save(machine.recording()))
    ]
    assert found == [
        (wait.pid, wait.queue, wait.start, wait.end - wait.start, wait.waker, 0, wait.behind) for wait in machine.waits
    ]


@for_each(RECORDINGS[:2])
def test_waits_of_a_recording_counted_from_its_events(subjects, name):
    woken, queued, expected = {}, set(), []
    for event in subjects[name].events:
        fields = event["fields"]
        if event["event"] in ("sched_waking", "sched_wakeup_new"):
            woken[fields["pid"]] = event["ts"]
            queued.discard(fields["pid"])
        if event["event"] in ("sched_wakeup", "sched_wakeup_new"):
            woken.setdefault(fields["pid"], event["ts"])
            queued.add(fields["pid"])
        if event["event"] == "sched_switch":
            # One that leaves after its wake-up was done had never stopped running.
            if fields["prev_pid"] in queued:
                woken.pop(fields["prev_pid"], None)
            if (start := woken.pop(fields["next_pid"], None)) is not None:
                expected.append((fields["next_pid"], event["ts"] - start))
    found = cases(subjects[name].path)
    assert [(case["pid"], case["latency_ns"]) for case in found] == expected
    for case in found:
        parts = [case["waker_ns"], case["unknown_ns"], *(turn["ns"] for turn in case["ran_instead"])]
        assert sum(parts) == case["latency_ns"]
