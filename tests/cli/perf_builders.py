"""Builds perf.data files."""

from dataclasses import dataclass, field

from builders import X86, Kernel, Recording

# Bits of sample_type and of read_format.
IP, TID, TIME, READ, CHAIN, CPU, PERIOD, RAW, IDENTIFIER = 1, 2, 4, 16, 32, 128, 256, 1024, 65536
TIMES, IDS, GROUP = 3, 4, 8
STAMPS_ALL, SWITCHES = 18, 26
# Bits of a record's header.
KERNEL, USER, EXEC, DATA, HAS_BUILD_ID, FILTERED = 1, 2, 1 << 13, 1 << 13, 1 << 14, 1 << 15
KERNEL_MARK, USER_MARK, DEFERRED_MARK = 2**64 - 128, 2**64 - 512, 2**64 - 640


@dataclass
class Event:
    """Its counter on CPU n has the id `first_id + n`."""

    name: str
    first_id: int
    type: int = 1
    config: int = 0
    extras: int = PERIOD
    cpus: int = 2
    period: int = 1000
    flags: tuple = ()

    def attribute(self, kernel, size):
        flags = sum(1 << (63 - bit if kernel.order == ">" else bit) for bit in (STAMPS_ALL, *self.flags))
        read_format = TIMES | IDS | (GROUP if self.extras & READ else 0)
        sample_type = IDENTIFIER | IP | TID | TIME | CPU | self.extras
        start = kernel.pack("II5Q", self.type, size, self.config, self.period, sample_type, read_format, flags)
        return start.ljust(size, b"\0")

    def ids(self, kernel):
        return kernel.pack(f"{self.cpus}Q", *range(self.first_id, self.first_id + self.cpus))


def tracepoint(kind, first_id, extras=0):
    return Event(f"{kind.system}:{kind.name}", first_id, 2, kind.id, PERIOD | RAW | extras)


def record(number, body, misc=0):
    def build(kernel):
        content = body(kernel)
        content += bytes(-len(content) % 8)
        return kernel.pack("IHH", number, misc, len(content) + 8) + content

    return build


def sample(event, time, cpu=0, *, pid=10, period=1, payload=None, chain=(), read=None, ip=0x1000, mode=0):
    """`read` is (time enabled, time running, {id: value})."""

    def body(kernel):
        out = kernel.pack("QQIIQII", event.first_id + cpu, ip, pid, pid, time, cpu, 0)
        if event.extras & PERIOD:
            out += kernel.pack("Q", period)
        if event.extras & READ:
            enabled, running, values = read
            out += kernel.pack("3Q", len(values), enabled, running)
            out += b"".join(kernel.pack("QQ", value, number) for number, value in values.items())
        if event.extras & CHAIN:
            out += kernel.pack(f"{len(chain) + 1}Q", len(chain), *chain)
        if event.extras & RAW:
            raw = payload(kernel)
            out += kernel.blob("I", raw + bytes(-(len(raw) + 4) % 8))
        return out

    return record(9, body, mode)


def stamped(number, event, time, cpu, codes, *values, misc=0):
    def body(kernel):
        return kernel.pack(codes + "IIQIIQ", *values, 0, 0, time, cpu, 0, event.first_id + cpu)

    return record(number, body, misc)


def comm(event, time, pid, name, misc=0):
    return stamped(3, event, time, 0, "II16s", pid, pid, name.encode(), misc=misc)


def fork(event, time, parent, pid, tid):
    return stamped(7, event, time, 0, "4IQ", pid, parent, tid, parent, time)


def mapping(event, time, pid, start, size, offset, path, *, build_id="", inode=0, misc=USER):
    name = str(path).encode()

    def build(kernel):
        identity = kernel.pack("B3x20s", 20, bytes.fromhex(build_id)) if build_id else kernel.pack("3Q", 0, inode, 0)
        codes = f"II3Q24sII{len(name) // 8 * 8 + 8}s"
        values = (pid, pid, start, size, offset, identity, 5, 2, name)
        return stamped(10, event, time, 0, codes, *values, misc=misc | HAS_BUILD_ID * bool(build_id))(kernel)

    return build


def lost(event, time, cpu, count):
    return stamped(2, event, time, cpu, "QQ", event.first_id + cpu, count)


def finished_round():
    return record(68, lambda kernel: b"")


def stat(event, cpu, value, enabled, running):
    return record(76, lambda kernel: kernel.pack("QII3Q", event.first_id + cpu, cpu, 0, value, enabled, running))


def stat_round(time):
    return record(77, lambda kernel: kernel.pack("QQ", 0, time))


@dataclass
class PerfData:
    """With `grouped`, the first event leads the others."""

    events: list
    records: list
    kernel: Kernel = X86
    grouped: bool = False
    attribute_size: int = 128
    build_ids: dict = field(default_factory=dict)
    host: str = ""
    tracing: Recording = field(init=False)

    def __post_init__(self):
        self.tracing = Recording([], self.kernel)

    def features(self):
        kernel = self.kernel

        def string(text):
            return kernel.blob("I", text.encode().ljust(64, b"\0"))

        names = kernel.pack("II", len(self.events), self.attribute_size)
        for event in self.events:
            names += event.attribute(kernel, self.attribute_size) + kernel.pack("I", event.cpus)
            names += string(event.name) + event.ids(kernel)
        found = {1: self.tracing.start("0.6") + b"".join(self.tracing.blocks()), 7: kernel.pack("II", 2, 2), 12: names}
        if self.grouped:
            found[17] = kernel.pack("I", 1) + string("{anon_group}") + kernel.pack("II", 0, len(self.events))
        if self.host:
            found[3] = string(self.host)
        for path, digits in self.build_ids.items():
            body = kernel.pack("i24s256s", -1, bytes.fromhex(digits), str(path).encode())
            found[2] = found.get(2, b"") + kernel.pack("IHH", 0, USER, len(body) + 8) + body
        return dict(sorted(found.items()))

    def magic(self):
        return self.kernel.pack("Q", int.from_bytes(b"PERFILE2", "little"))

    def file(self, finished=True):
        """A recorder that was killed leaves the size of the data at 0 and writes no features."""
        kernel, ids, table = self.kernel, b"", b""
        for event in self.events:
            table += event.attribute(kernel, self.attribute_size) + kernel.pack("QQ", 104 + len(ids), 8 * event.cpus)
            ids += event.ids(kernel)
        body = b"".join(one(kernel) for one in self.records)
        start, features = 104 + len(ids) + len(table), self.features()
        header = self.magic() + kernel.pack("4Q", 104, self.attribute_size + 16, 104 + len(ids), len(table))
        header += kernel.pack("8Q", start, len(body) * finished, 0, 0, sum(1 << bit for bit in features), 0, 0, 0)
        place, index = start + len(body) + 16 * len(features), b""
        for content in features.values():
            index += kernel.pack("QQ", place, len(content))
            place += len(content)
        return header + ids + table + body + (index + b"".join(features.values()) if finished else b"")

    def pipe(self):
        kernel, features = self.kernel, self.features()

        def packed(number, content):
            return record(number, lambda _: content)(kernel)

        out = self.magic() + kernel.pack("Q", 16)
        out += b"".join(packed(64, one.attribute(kernel, self.attribute_size) + one.ids(kernel)) for one in self.events)
        formats = features.pop(1)
        formats += bytes(-len(formats) % 8)
        out += b"".join(packed(80, kernel.pack("Q", number) + content) for number, content in features.items())
        out += packed(66, kernel.pack("I", len(formats))) + formats
        return out + b"".join(one(kernel) for one in self.records)

    def dat(self, form="file"):
        return self.pipe() if form == "pipe" else self.file()
