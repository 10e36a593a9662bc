"""Builds ring-buffer pages, trace.dat files and tracefs folders for cases that no recording holds."""

import itertools
import re
import struct
import zlib
from dataclasses import dataclass, field

SECOND = 10**9
TEXT = 0xC1000000
FUNCTIONS = {name: TEXT + 0x100 * i for i, name in enumerate(["_stext", "vfs_read", "rw_verify", "fsnotify", "_etext"])}
TASKS = {10: "ant", 20: "bee", 30: "cat"}


@dataclass(frozen=True)
class Kernel:
    order: str = "<"
    long: int = 8
    page_size: int = 4096

    def pack(self, codes, *values):
        """As struct.pack, with `l` and `L` for this kernel's long."""
        return struct.pack(self.order + codes.translate(str.maketrans("lL", "qQ" if self.long == 8 else "iI")), *values)

    def blob(self, code, data):
        return self.pack(code, len(data)) + data

    def header_page(self):
        start = 8 + self.long
        parts = [("u64 timestamp", 0, 8), ("local_t commit", 8, self.long), ("int overwrite", 8, 1)]
        parts.append(("char data", start, self.page_size - start))
        return "".join(
            f"\tfield: {name};\toffset:{at};\tsize:{size};\tsigned:0;\n" for name, at, size in parts
        ).encode()


X86 = Kernel()
KERNELS = [X86, Kernel(">"), Kernel("<", 4), Kernel(">", 4), Kernel(page_size=65536)]
HEADER_EVENT = b"# compressed entry header\n\ttype_len    :    5 bits\n\ttime_delta  :   27 bits\n"
COMMON = {
    "unsigned short common_type": "H",
    "unsigned char common_flags": "B",
    "unsigned char common_preempt_count": "B",
    "int common_pid": "i",
}


@dataclass
class Format:
    """An event type. `fields` maps C declarations to struct codes; calling it makes a payload for a kernel."""

    system: str
    name: str
    id: int
    fields: dict
    print_format: str

    def layout(self, kernel):
        offset = 0
        for declaration, code in (COMMON | self.fields).items():
            size = 0 if code == "tail" else len(kernel.pack(code, b"" if code.endswith("s") else 0))
            offset += 0 if code[-1] == "s" or size == 0 else -offset % size
            yield declaration, code, offset, size
            offset += size

    def text(self, kernel):
        lines = [
            f"\tfield:{declaration};\toffset:{offset};\tsize:{size};\tsigned:{int(code in 'bhiql')};\n"
            for declaration, code, offset, size in self.layout(kernel)
        ]
        fields = "".join(lines[:4]) + "\n" + "".join(lines[4:])
        return f"name: {self.name}\nID: {self.id}\nformat:\n{fields}\nprint fmt: {self.print_format}\n".encode()

    def __call__(self, *values, pid=10, flags=0):
        def payload(kernel):
            fixed, dynamic = b"", b""
            layout = list(self.layout(kernel))
            end = layout[-1][2] + layout[-1][3]
            for (declaration, code, offset, _), value in zip(layout, (self.id, flags, 0, pid, *values), strict=True):
                if isinstance(value, list):
                    value = kernel.pack(f"{len(value)}L", *value)
                value = value.encode() if isinstance(value, str) else value
                if declaration.startswith("__data_loc"):
                    value, dynamic = len(value) << 16 | end + len(dynamic), dynamic + value
                fixed = fixed.ljust(offset, b"\0") + (value if code == "tail" else kernel.pack(code, value))
            return fixed + dynamic

        return payload


TICK = Format("demo", "tick", 100, {"int n": "i"}, '"n=%d", REC->n')
TOCK = Format("demo", "tock", 101, {"int id": "i", "char word[8]": "8s"}, '"id=%d word=%s", REC->id, REC->word')
SWITCH = Format(
    "sched",
    "sched_switch",
    102,
    {"char prev_comm[16]": "16s", "pid_t prev_pid": "i", "int prev_prio": "i", "long prev_state": "l"}
    | {"char next_comm[16]": "16s", "pid_t next_pid": "i", "int next_prio": "i"},
    '"prev_pid=%d prev_state=%s ==> next_pid=%d", REC->prev_pid, '
    'REC->prev_state ? __print_flags(REC->prev_state, "|", { 1, "S" }, { 2, "D" }) : "R", REC->next_pid',
)
WAKE_FIELDS = {"char comm[16]": "16s", "pid_t pid": "i", "int prio": "i", "int target_cpu": "i"}
WAKEUP = Format("sched", "sched_wakeup", 103, WAKE_FIELDS, '"comm=%s pid=%d", REC->comm, REC->pid')
WAKING = Format("sched", "sched_waking", 104, WAKE_FIELDS, WAKEUP.print_format)
FUNCTION = Format(
    "ftrace",
    "function",
    1,
    {"unsigned long ip": "L", "unsigned long parent_ip": "L"},
    '" %ps <-- %ps", (void *)REC->ip, (void *)REC->parent_ip',
)
STACK = Format(
    "ftrace", "kernel_stack", 4, {"int size": "l", "unsigned long caller[]": "tail"}, '"%ps", (void *)REC->caller[0]'
)
MARKER = Format(
    "ftrace", "print", 5, {"unsigned long ip": "L", "char buf[]": "tail"}, '"%ps: %s", (void *)REC->ip, REC->buf'
)
CALL_FIELDS = {"unsigned long func": "L", "int depth": "i"}
CALL = Format("ftrace", "funcgraph_entry", 11, CALL_FIELDS, '"--> %ps (%d)", (void *)REC->func, REC->depth')
CALL_FROM = Format(
    "ftrace", "fgraph_retaddr_entry", 12, CALL_FIELDS | {"unsigned long retaddr": "L"}, CALL.print_format
)
RETURN = Format(
    "ftrace",
    "funcgraph_exit",
    10,
    {"unsigned long func": "L", "unsigned long retval": "L", "int depth": "i", "unsigned int overrun": "I"}
    | {"unsigned long long calltime": "Q", "unsigned long long rettime": "Q"},
    '"<-- %ps (%d)", (void *)REC->func, REC->depth',
)
FORMATS = [FUNCTION, STACK, MARKER, CALL, CALL_FROM, RETURN, TICK, TOCK, SWITCH, WAKEUP, WAKING]
WAKEUP_NEW = Format("sched", "sched_wakeup_new", 105, WAKE_FIELDS, WAKEUP.print_format)
MIGRATE = Format(
    "sched",
    "sched_migrate_task",
    106,
    {"char comm[16]": "16s", "pid_t pid": "i", "int prio": "i", "int orig_cpu": "i", "int dest_cpu": "i"},
    '"pid=%d orig_cpu=%d dest_cpu=%d", REC->pid, REC->orig_cpu, REC->dest_cpu',
)
SCHEDULER_FORMATS = [*FORMATS, WAKEUP_NEW, MIGRATE]
# A recording does not save the last three, so only the scheduler's events tell them.
NAMES = TASKS | {40: "doe", 50: "elk", 60: "fox"}


def switch(previous, following, state=1):
    names = [NAMES.get(pid, "swapper") for pid in (previous, following)]
    return SWITCH(names[0], previous, 120, state, names[1], following, 120, pid=previous)


def wake(pid, kind=WAKING, by=10, cpu=0, flags=0):
    return kind(NAMES[pid], pid, 120, cpu, pid=by, flags=flags)


def migrate(pid, source, target, by=10):
    return MIGRATE(NAMES[pid], pid, 120, source, target, pid=by)


def record_header(kernel, kind, delta):
    return kernel.pack("I", delta << 5 | kind if kernel.order == "<" else kind << 27 | delta)


def data(delta, payload):
    def record(kernel):
        body = payload(kernel) if callable(payload) else payload
        body += bytes(-len(body) % 4)
        if len(body) <= 112:
            return record_header(kernel, len(body) // 4, delta) + body
        return record_header(kernel, 0, delta) + kernel.pack("I", len(body) + 4) + body

    return record


def two_words(kind, value):
    return lambda kernel: record_header(kernel, kind, value % 2**27) + kernel.pack("I", (value >> 27) % 2**32)


def extend(delta):
    return two_words(30, delta)


def stamp(time):
    return two_words(31, time)


def discarded(delta):
    return lambda kernel: record_header(kernel, 29, delta) + kernel.pack("I", 12) + bytes(8)


def page(base, *records, lost=0, used=None):
    """`lost` is a count, or True where the kernel had no room for one. `used` overrides the true length."""

    def build(kernel):
        body = b"".join(record(kernel) for record in records)
        commit = len(body) if used is None else used
        if lost:
            commit -= 2**31 if lost is True else 2**30
            body += b"" if lost is True else kernel.pack("L", lost)
        return (kernel.pack("Ql", base, commit) + body).ljust(kernel.page_size, b"\0")

    return build


def timed(*events, lost=0):
    """A page of (time, payload) pairs."""
    records, now = [], events[0][0]
    for time, payload in events:
        delta, now = time - now, time
        records += [data(delta, payload)] if delta < 2**27 else [extend(delta), data(0, payload)]
    return page(events[0][0], *records, lost=lost)


def micros(*events, lost=0):
    """A page of (microseconds after the first second, payload) pairs."""
    return timed(*((SECOND + 1000 * time, payload) for time, payload in events), lost=lost)


def ticks(pages, per_page=3, first=0):
    """Pages of `tick` events, a microsecond apart, whose field counts up from `first`."""
    starts = range(first, first + pages * per_page, per_page)
    return [timed(*((SECOND + 1000 * n, TICK(n)) for n in range(start, start + per_page))) for start in starts]


def tick_numbers(report):
    return [int(n) for n in re.findall(r"tick: +n=(-?\d+)", report)]


def bare(pages, kernel=X86):
    return b"".join(one(kernel) for one in pages)


def text_option(number, text):
    return lambda kernel: kernel.pack("H", number) + kernel.blob("I", text.encode() + b"\0")


def packed_option(number, codes, *values):
    return lambda kernel: kernel.pack("H", number) + kernel.blob("I", kernel.pack(codes, *values))


def date(microseconds):
    return text_option(1, hex(microseconds))


def offset(units):
    return text_option(7, str(units))


def tsc2nsec(multiplier, shift):
    return packed_option(14, "IIQ", multiplier, shift, 0)


def statistics_text(overrun=0, dropped=0):
    return f"entries: 0\noverrun: {overrun}\ncommit overrun: 0\nbytes: 0\ndropped events: {dropped}\nread events: 3\n"


def statistics(cpu, **counts):
    return text_option(2, f"CPU: {cpu}\n{statistics_text(**counts)}")


def guest_shift(*cpus, interpolate=False):
    """Each CPU is a list of (time, offset, scale, fraction bits)."""
    codes, values = "QII", [7, int(interpolate), len(cpus)]
    for samples in cpus:
        codes += "I{0}Q{0}q{0}Q".format(len(samples))
        values += [len(samples), *(sample[column] for column in range(3) for sample in samples)]
    fractions = [sample[3] for samples in cpus for sample in samples]
    return packed_option(12, f"{codes}{len(fractions)}Q", *values, *fractions)


@dataclass
class Recording:
    """`cpus` holds a list of pages for each CPU, and `instances` the same under each name."""

    cpus: list
    kernel: Kernel = X86
    formats: list = field(default_factory=lambda: FORMATS)
    tasks: dict = field(default_factory=lambda: TASKS)
    clock: str = "local"
    options: list = field(default_factory=list)
    instances: dict = field(default_factory=dict)
    latency_text: bytes = b""
    instance_clocks: dict = field(default_factory=dict)
    strings: bytes = b'0xc2000000 : "hello %d\\n"\n'
    functions: dict = field(default_factory=lambda: FUNCTIONS)

    def symbols(self):
        return "".join(f"{at:0{2 * self.kernel.long}x} T {name}\n" for name, at in self.functions.items()).encode()

    def command_lines(self):
        return "".join(f"{pid} {name}\n" for pid, name in self.tasks.items()).encode()

    def blocks(self):
        """Headers, ftrace formats, other formats, symbols, printk strings and task names."""
        kernel = self.kernel

        def system(name):
            texts = [kernel.blob("Q", one.text(kernel)) for one in self.formats if one.system == name]
            return kernel.pack("I", len(texts)) + b"".join(texts)

        names = sorted({one.system for one in self.formats} - {"ftrace"})
        header_event = b"header_event\0" + kernel.blob("Q", HEADER_EVENT)
        return [
            b"header_page\0" + kernel.blob("Q", kernel.header_page()) + header_event,
            system("ftrace"),
            kernel.pack("I", len(names)) + b"".join(name.encode() + b"\0" + system(name) for name in names),
            kernel.blob("I", self.symbols()),
            kernel.blob("I", self.strings),
            kernel.blob("Q", self.command_lines()),
        ]

    def start(self, version):
        kernel = self.kernel
        sizes = kernel.pack("BBI", kernel.order == ">", kernel.long, kernel.page_size)
        return b"\x17\x08Dtracing" + version.encode() + b"\0" + sizes

    def common_options(self):
        return bare([text_option(4, f"[{self.clock}]"), *self.options], self.kernel)

    def version6(self):
        kernel = self.kernel
        out = bytearray(self.start("6") + b"".join(self.blocks()) + kernel.pack("I", len(self.cpus)))
        out += b"options  \0" + self.common_options()
        pointers = {}
        for name in self.instances:
            pointers[name] = len(out) + 6
            out += kernel.pack("H", 3) + kernel.blob("I", bytes(8) + name.encode() + b"\0")
        out += bytes(2)
        if self.latency_text:
            return bytes(out + b"latency  \0" + self.latency_text)
        for name, cpus in ({"": self.cpus} | self.instances).items():
            if name:
                out[pointers[name] : pointers[name] + 8] = kernel.pack("Q", len(out))
            clock = kernel.blob("Q", f"[{self.clock}]".encode())
            start = len(out) + 10 + 16 * len(self.cpus) + len(clock)
            start += -start % kernel.page_size
            sizes = [len(pages) * kernel.page_size for pages in cpus] + [0] * (len(self.cpus) - len(cpus))
            places = itertools.accumulate([start, *sizes[:-1]])
            table = b"".join(kernel.pack("QQ", *row) for row in zip(places, sizes, strict=True))
            out = (out + b"flyrecord\0" + table + clock).ljust(start, b"\0")
            out += b"".join(bare(pages, kernel) for pages in cpus)
        return bytes(out)

    def version7(self, compression="none"):
        """Laid out as trace-cmd does it: the options that find the records come last. A chunk holds one page."""
        kernel, packs = self.kernel, compression == "zlib"
        out = bytearray(self.start("7") + compression.encode() + b"\0\0")
        link = len(out)
        out += bytes(8)

        def chunk(body):
            packed = zlib.compress(body)
            return kernel.pack("II", len(packed), len(body)) + packed

        def chunks(bodies):
            return kernel.pack("I", len(bodies)) + b"".join(map(chunk, bodies)) if packs else b"".join(bodies)

        def section(number, body, packed=packs):
            start = len(out)
            out.extend(kernel.pack("HHI", number, packed, 0) + kernel.blob("Q", body))
            return start

        def options(body):
            nonlocal link
            out[link : link + 8] = kernel.pack("Q", section(0, body + kernel.pack("HIQ", 0, 8, 0), False))
            link = len(out) - 8

        def buffer(number, start, name, rest=b""):
            names = f"{name}\0{self.instance_clocks.get(name, self.clock)}\0".encode()
            return kernel.pack("H", number) + kernel.blob("I", kernel.pack("Q", start) + names + rest)

        first = self.common_options() + packed_option(8, "I", len(self.cpus))(kernel)
        for number, block in enumerate(self.blocks(), 16):
            first += packed_option(number, "Q", section(number, chunk(block) if packs else block))(kernel)
        options(first)
        last = buffer(22, section(22, chunks([self.latency_text])), "") if self.latency_text else b""
        for name, cpus in ({} if self.latency_text else {"": self.cpus} | self.instances).items():
            body, rows = b"", []
            for cpu, pages in enumerate(cpus):
                if pages:
                    body += bytes(-(len(out) + 16 + len(body)) % kernel.page_size)
                    stored = chunks([one(kernel) for one in pages])
                    rows.append(kernel.pack("IQQ", cpu, len(out) + 16 + len(body), len(stored)))
                    body += stored
            last += buffer(3, section(3, body), name, kernel.pack("II", kernel.page_size, len(rows)) + b"".join(rows))
        options(last)
        section(15, chunk(b"section\0") if packs else b"section\0")
        return bytes(out)

    def dat(self, form="v7"):
        return self.version6() if form == "v6" else self.version7("zlib" if form == "zlib" else "none")

    def tracefs(self, folder, newline=b"\n"):
        texts = {f"events/{one.system}/{one.name}/format": one.text(self.kernel) for one in self.formats} | {
            "events/header_page": self.kernel.header_page(),
            "events/header_event": HEADER_EVENT,
            "saved_cmdlines": self.command_lines(),
            "trace_clock": f"[{self.clock}] other\n".encode(),
        }
        files = {name: text.replace(b"\n", newline) for name, text in texts.items()}
        for prefix, cpus in {"": self.cpus, **{f"instances/{n}/": c for n, c in self.instances.items()}}.items():
            for cpu, pages in enumerate(cpus):
                files[f"{prefix}per_cpu/cpu{cpu}/trace_pipe_raw"] = bare(pages, self.kernel)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder


FORMS = ["v6", "v7", "zlib"]
