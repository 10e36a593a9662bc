"""The events that spans are made from, beyond the scheduler's."""

from builders import MARKER, SCHEDULER_FORMATS, TEXT, Format, text_option

VECTORS = '"vec=%u [action=%s]", REC->vec, __print_symbolic(REC->vec, { 1, "TIMER" }, { 9, "RCU" })'
SOFT_ENTRY = Format("irq", "softirq_entry", 110, {"unsigned int vec": "I"}, VECTORS)
SOFT_EXIT = Format("irq", "softirq_exit", 111, {"unsigned int vec": "I"}, VECTORS)
IRQ_ENTRY = Format(
    "irq",
    "irq_handler_entry",
    112,
    {"int irq": "i", "__data_loc char[] name": "I"},
    '"irq=%d name=%s", REC->irq, __get_str(name)',
)
IRQ_EXIT = Format("irq", "irq_handler_exit", 113, {"int irq": "i", "int ret": "i"}, '"irq=%d", REC->irq')
TIMER_ENTRY = Format("irq_vectors", "local_timer_entry", 114, {"int vector": "i"}, '"vector=%d", REC->vector')
TIMER_EXIT = Format("irq_vectors", "local_timer_exit", 115, {"int vector": "i"}, '"vector=%d", REC->vector')

ENTER = Format("raw_syscalls", "sys_enter", 120, {"long id": "l", "unsigned long args[6]": "48s"}, '"NR %ld", REC->id')
EXIT = Format("raw_syscalls", "sys_exit", 121, {"long id": "l", "long ret": "l"}, '"NR %ld = %ld", REC->id, REC->ret')
ENTER_READ = Format(
    "syscalls",
    "sys_enter_read",
    122,
    {"int __syscall_nr": "i", "unsigned int fd": "L", "char * buf": "L", "size_t count": "L"},
    '"fd: 0x%08lx", ((unsigned long)(REC->fd))',
)
EXIT_READ = Format("syscalls", "sys_exit_read", 123, {"int __syscall_nr": "i", "long ret": "l"}, '"0x%lx", REC->ret')

REQUEST_FIELDS = {"dev_t dev": "I", "sector_t sector": "Q", "unsigned int nr_sector": "I", "char rwbs[8]": "8s"}
REQUEST_TEXT = (
    '"%d,%d %s %llu + %u", ((unsigned int) ((REC->dev) >> 20)), ((unsigned int) ((REC->dev) & ((1U << 20) - 1))), '
    "REC->rwbs, (unsigned long long)REC->sector, REC->nr_sector"
)
ISSUE = Format("block", "block_rq_issue", 130, REQUEST_FIELDS, REQUEST_TEXT)
COMPLETE = Format("block", "block_rq_complete", 131, REQUEST_FIELDS, REQUEST_TEXT)
REQUEUE = Format("block", "block_rq_requeue", 132, REQUEST_FIELDS, REQUEST_TEXT)

WORK_FIELDS = {"void * work": "L", "void * function": "L"}
WORK_TEXT = '"work struct %p: function %ps", REC->work, REC->function'
WORK_START = Format("workqueue", "workqueue_execute_start", 140, WORK_FIELDS, WORK_TEXT)
WORK_END = Format("workqueue", "workqueue_execute_end", 141, WORK_FIELDS, WORK_TEXT)

SPAN_FORMATS = [*SCHEDULER_FORMATS, SOFT_ENTRY, SOFT_EXIT, IRQ_ENTRY, IRQ_EXIT, TIMER_ENTRY, TIMER_EXIT, ENTER, EXIT]
SPAN_FORMATS += [ENTER_READ, EXIT_READ, ISSUE, COMPLETE, REQUEUE, WORK_START, WORK_END]


def uname(machine):
    return [text_option(5, f"Linux box 6.1.0 {machine}")]


def enter(number, *arguments, pid=10):
    return ENTER(number, [*arguments, *[0] * (6 - len(arguments))], pid=pid)


def mark(text, pid=10):
    return MARKER(TEXT, (text.encode() if isinstance(text, str) else text) + b"\n\0", pid=pid)
