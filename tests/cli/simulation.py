"""A random machine that is traced while it runs, and knows what each of its tasks waited for."""

import random
from collections import Counter
from dataclasses import dataclass, field

from builders import (
    CALL,
    FUNCTION,
    NAMES,
    RETURN,
    SCHEDULER_FORMATS,
    SECOND,
    STACK,
    TICK,
    TOCK,
    WAKEUP,
    WAKEUP_NEW,
    Recording,
    migrate,
    switch,
    timed,
    wake,
)
from samples import HARD_IRQ, NOTIFY, READ, SOFT_IRQ, VERIFY

CPUS = 3
PER_PAGE = 50


@dataclass
class Wait:
    """`behind` holds nanoseconds by (pid, CPU). `queue` is None until the waker is done."""

    pid: int
    start: int
    queue: int | None = None
    end: int = 0
    waker: int = 0
    behind: Counter = field(default_factory=Counter)


class Machine:
    """`work` names what tasks do besides scheduling: any of "events", "functions" and "graph"."""

    def __init__(self, seed, work, steps=600, losses=0):
        self.chance = random.Random(seed)
        self.now = SECOND
        self.events = [[] for _ in range(CPUS)]
        self.running = [0] * CPUS
        self.asleep = list(NAMES)
        self.last_cpu = {}
        self.waiting, self.preempted, self.waits, self.calls = {}, [], [], {}
        # Nanoseconds by (pid, state), and by (CPU, whether it was busy).
        self.task_times, self.cpu_times = Counter(), Counter()
        for cpu in range(CPUS):
            self.record(cpu, switch(0, 0, 0))
        actions = [self.wake, self.enqueue, self.move, self.schedule]
        actions += [getattr(self, f"do_{name}") for name in work] * 3
        for _ in range(steps):
            self.chance.choice(actions)(self.chance.randrange(CPUS))
        self.losses = losses

    def record(self, cpu, payload):
        """Time passes, and then the event happens."""
        passed = self.chance.randrange(1, 5000)
        self.now += passed
        for wait in self.waiting.values():
            if wait.queue is None:
                wait.waker += passed
            else:
                wait.behind[self.running[wait.queue], wait.queue] += passed
        states = dict.fromkeys(self.running, "running") | dict.fromkeys(self.waiting, "waiting")
        states |= dict.fromkeys(self.preempted, "preempted")
        for pid in (states.keys() | self.last_cpu.keys()) - {0}:
            self.task_times[pid, states.get(pid, "sleeping")] += passed
        for other, pid in enumerate(self.running):
            self.cpu_times[other, pid != 0] += passed if self.events[other] else 0
        self.events[cpu].append((self.now, payload))

    def context(self):
        return self.chance.choice([0, 0, SOFT_IRQ, HARD_IRQ])

    def wake(self, cpu):
        if not self.asleep:
            return
        pid, by = self.asleep.pop(self.chance.randrange(len(self.asleep))), self.running[cpu]
        if pid in self.last_cpu:
            self.record(cpu, wake(pid, by=by, cpu=self.last_cpu[pid], flags=self.context()))
            self.waiting[pid] = Wait(pid, self.now)
        else:
            queue = self.chance.randrange(CPUS)
            self.record(cpu, wake(pid, WAKEUP_NEW, by, queue))
            self.waiting[pid] = Wait(pid, self.now, queue)

    def enqueue(self, cpu):
        if wait := next((wait for wait in self.waiting.values() if wait.queue is None), None):
            queue = self.chance.randrange(CPUS)
            if queue != self.last_cpu[wait.pid]:
                self.record(cpu, migrate(wait.pid, self.last_cpu[wait.pid], queue, self.running[cpu]))
            self.record(cpu, wake(wait.pid, WAKEUP, self.running[cpu], queue, self.context()))
            wait.queue = queue

    def move(self, cpu):
        if wait := next((wait for wait in self.waiting.values() if wait.queue not in (None, cpu)), None):
            self.record(cpu, migrate(wait.pid, wait.queue, cpu, self.running[cpu]))
            wait.queue = cpu

    def schedule(self, cpu):
        ready = [pid for pid, wait in self.waiting.items() if wait.queue == cpu] + self.preempted
        previous, following = self.running[cpu], self.chance.choice(ready or [0])
        if previous == following:
            return
        sleeps = previous != 0 and (following == 0 or self.chance.random() < 0.7)
        self.record(cpu, switch(previous, following, int(sleeps)))
        self.running[cpu], self.last_cpu[following] = following, cpu
        if previous:
            (self.asleep if sleeps else self.preempted).append(previous)
        if wait := self.waiting.pop(following, None):
            wait.end = self.now
            self.waits.append(wait)
        elif following:
            self.preempted.remove(following)

    def do_events(self, cpu):
        origin, n = {"pid": self.running[cpu], "flags": self.context()}, self.chance.randrange(100)
        self.record(cpu, self.chance.choice([TICK(n, **origin), TOCK(n, "word", **origin)]))
        if self.chance.random() < 0.5:
            if origin["flags"] != HARD_IRQ and self.chance.random() < 0.3:
                self.record(cpu, TICK(n + 1, pid=origin["pid"], flags=HARD_IRQ))
            self.record(cpu, STACK(2, [READ + n, VERIFY + n], **origin))

    def do_functions(self, cpu):
        callee, caller = self.chance.sample([READ, VERIFY, NOTIFY], 2)
        self.record(cpu, FUNCTION(callee, caller + 8, pid=self.running[cpu], flags=self.context()))

    def do_graph(self, cpu):
        pid = self.running[cpu]
        calls = self.calls.setdefault(pid or -1 - cpu, [])
        for _ in range(self.chance.randint(1, 3)):
            if self.chance.randrange(4) < len(calls) + bool(calls):
                function, start, flags = calls.pop()
                self.record(cpu, None)
                self.events[cpu][-1] = (
                    self.now,
                    RETURN(function, 0, len(calls), 0, start, self.now, pid=pid, flags=flags),
                )
            else:
                function = self.chance.choice([READ, VERIFY, NOTIFY])
                flags = (calls and calls[-1][2]) or self.context()
                self.record(cpu, CALL(function, len(calls), pid=pid, flags=flags))
                calls.append((function, self.now, flags))

    def recording(self):
        """Each loss takes the first few events of a page."""
        cpus = [[events[at : at + PER_PAGE] for at in range(0, len(events), PER_PAGE)] for events in self.events]
        places = [(cpu, n) for cpu, pages in enumerate(cpus) for n in range(1, len(pages) - 1)]
        lost = dict.fromkeys(self.chance.sample(places, self.losses), 4)
        return Recording(
            [
                [timed(*events[lost.get((cpu, n), 0) :], lost=lost.get((cpu, n), 0)) for n, events in enumerate(pages)]
                for cpu, pages in enumerate(cpus)
            ],
            formats=SCHEDULER_FORMATS,
        )
