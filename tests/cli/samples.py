"""Small built recordings that several test files share."""

from builders import (
    CALL,
    CALL_FROM,
    FUNCTION,
    FUNCTIONS,
    RETURN,
    SECOND,
    STACK,
    TICK,
    TOCK,
    WAKEUP,
    Recording,
    data,
    discarded,
    extend,
    page,
    stamp,
    statistics,
    switch,
    text_option,
    timed,
    wake,
)

START, READ, VERIFY, NOTIFY, _ = FUNCTIONS.values()
HARD_IRQ, SOFT_IRQ = 0x08, 0x10


def mixed(**changes):
    """Six events on CPUs 0 and 2."""
    first = timed(
        (SECOND + 100, TICK(-1)),
        (SECOND + 2600, wake(20, WAKEUP)),
        (SECOND + 9000, TICK(2, pid=30, flags=HARD_IRQ)),
    )
    second = timed((SECOND + 1400, TOCK(7, "seven", pid=30, flags=SOFT_IRQ)), (SECOND + 7000, switch(30, 20)))
    third = timed((3 * SECOND, TICK(3, pid=20)))
    options = [statistics(0), text_option(5, "Linux box 6.1.0 x86_64"), text_option(9, "3.4.0")]
    return Recording([[first], [], [second, third]], **({"options": options} | changes))


def functions():
    calls = [FUNCTION(READ, START + 4), FUNCTION(VERIFY, READ + 8), STACK(2, [VERIFY + 1, READ + 8])]
    return Recording([[timed(*((SECOND + 1000 * i, call) for i, call in enumerate(calls)))]])


def graph():
    """vfs_read takes 20 us, of which its callees take 2 and 3."""

    def leave(function, result, depth, start, end):
        return SECOND + end, RETURN(function, result % 2**64, depth, 0, SECOND + start, SECOND + end)

    events = [
        (SECOND, CALL_FROM(READ, 0, START + 4)),
        (SECOND + 1000, CALL(VERIFY, 1)),
        leave(VERIFY, -22, 1, 1000, 3000),
        (SECOND + 4000, CALL_FROM(NOTIFY, 1, READ + 8)),
        leave(NOTIFY, 0, 1, 4000, 7000),
        leave(READ, 4096, 0, 0, 20000),
    ]
    return Recording([[timed(*events)]])


def time_records(base=SECOND, **changes):
    """A tick after each kind of time record. Their raw times are `base` plus TIME_RECORD_TIMES."""
    records = [data(5, TICK(0)), extend(2**30), data(7, TICK(1)), discarded(100), data(1, TICK(2)), discarded(1)]
    records += [data(2, TICK(3)), stamp(base + 2**31), data(0, TICK(4)), data(9, TICK(5))]
    return Recording([[page(base, *records)]], **changes)


TIME_RECORD_TIMES = [5, 2**30 + 12, 2**30 + 113, 2**30 + 115, 2**31, 2**31 + 9]
