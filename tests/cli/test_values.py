"""Values that a record holds reach the output."""

import csv
import io

import pytest
from builders import (
    FORMATS,
    FUNCTION,
    FUNCTIONS,
    KERNELS,
    SECOND,
    X86,
    Format,
    Recording,
    micros,
    packed_option,
    page,
    record_header,
    text_option,
    ticks,
)
from harness import document, objects, run, text
from perfetto_schema import decode, events_in
from samples import READ, VERIFY


def body(path, *flags):
    """Of the last line, after the event's name."""
    return text("report", path, *flags).splitlines()[-1].split(": ", 2)[2].strip()


@pytest.mark.parametrize(
    ("print_format", "shown"),
    [
        ('"%pGp", &REC->flags', "?(0x14)"),
        ('"%s n=%d", helper(REC->flags), REC->n', "?(0x14) n=3"),
        ('"%lu", jiffies - REC->flags', "?(20)"),
        ('"%d", helper(REC->flags, REC->n)', "?(20,3)"),
        ('"%s", REC->flags & UNKNOWN_BIT ? "yes" : "no"', "?(0x14)"),
        ('"flags=%lx n=%d", REC->flags, REC->n)', "flags=14 n=3"),
    ],
)
@pytest.mark.parametrize("layout", ["trace-cmd", "kernel"])
def test_an_awkward_print_format_hides_no_value(save, print_format, shown, layout):
    kind = Format("demo", "odd", 200, {"unsigned long flags": "L", "int n": "i"}, print_format)
    path = save(Recording([[micros((0, kind(0x14, 3)))]], formats=[kind]))
    assert body(path, "--layout", layout).replace(", ", ",") == shown


def test_a_star_in_a_bound_makes_no_pointer(save):
    kind = Format("demo", "odd", 200, {"char word[2 * 4]": "8s"}, '"%s", REC->word')
    path = save(Recording([[micros((0, kind("seven")))]], formats=[kind]))
    assert body(path) == "seven"
    assert objects("export", path, "-F", 'odd: word == "seven"')[0]["fields"] == {"word": "seven"}


class StringArray(Format):
    """Its one field is three locations of strings."""

    def __call__(self, *words):
        def payload(kernel):
            out, strings = kernel.pack("HBBi", self.id, 0, 0, 10), b""
            for word in words:
                out += kernel.pack("I", (len(word) + 1) << 16 | 20 + len(strings))
                strings += word.encode() + b"\0"
            return out + strings

        return payload


EXECUTE = StringArray(
    "kprobes",
    "execute",
    200,
    {"__data_loc char[][3] argv": "12s"},
    r'"argv={\"%s\",\"%s\",\"%s\"}", __get_str(argv[0]), __get_str(argv[1]), __get_str(argv[2])',
)


@pytest.fixture(params=KERNELS[:2], ids=["little", "big"])
def commands(save, request):
    events = micros((0, EXECUTE("rm", "-r", "old")), (1, EXECUTE("ls", "-l", "home")))
    return save(Recording([[events]], request.param, formats=[EXECUTE]))


def test_every_string_of_an_array_is_in_every_output(commands):
    assert body(commands) == 'argv={"ls","-l","home"}'
    assert objects("export", commands)[1]["fields"] == {"argv": ["ls", "-l", "home"]}
    *_, row = csv.DictReader(io.StringIO(text("export", commands, "--format", "csv")))
    *_, event = events_in(decode(run("export", commands, "--format", "perfetto").stdout))
    counted = document("stats", commands, "--by", "argv")["values"]
    for shown in body(commands, "-R"), row["argv"], str(event[4]), str(counted):
        assert [word for word in ("ls", "-l", "home") if word not in shown] == []


@pytest.mark.parametrize(
    ("condition", "kept"),
    [('== "home"', ["ls"]), ('!= "home"', ["rm"]), ('~ "-*"', ["rm", "ls"]), ('=~ "^ol"', ["rm"]), ('== "cp"', [])],
)
def test_a_filter_sees_every_string_of_an_array(commands, condition, kept):
    assert [one["fields"]["argv"][0] for one in objects("export", commands, "-F", f"execute: argv {condition}")] == kept


PRINTK = Format(
    "ftrace",
    "bprint",
    6,
    {"unsigned long ip": "L", "const char * fmt": "L", "u32 buf[]": "tail"},
    '"%ps: %s", (void *)REC->ip, REC->fmt',
)


@pytest.mark.parametrize(
    ("pattern", "arguments", "shown"),
    [
        ("a=%c b=%hd", b"x\0\2\0", "a=x b=2"),
        ("a=%d", X86.pack("i", -7), "a=-7"),
        ("a=%d b=%d", X86.pack("ii", 1, 2), "a=1 b=2"),
        ("a=%s b=%lld", b"hi\0\0" + X86.pack("q", 2**40), f"a=hi b={2**40}"),
    ],
)
def test_printk_where_records_are_padded_to_eight_bytes(save, pattern, arguments, shown):
    def record(kernel):
        # Such kernels always put the length in a word of its own.
        payload = PRINTK(READ, 0xC2000000, arguments)(kernel)
        payload += bytes(-len(payload) % 8)
        return record_header(kernel, 0, 0) + kernel.pack("I", len(payload) + 4) + payload

    strings = f'0xc2000000 : "{pattern}\\n"\n'.encode()
    options = [text_option(5, "Linux box 6.12.0 riscv64")]
    path = save(Recording([[page(SECOND, record)]], formats=[PRINTK], strings=strings, options=options))
    assert body(path) == f"vfs_read: {shown}"


@pytest.fixture(params=[0x1000, -0x200000])
def two_boots(save, request):
    """Each calls vfs_read. The delta leads from an address of the last boot to the same function in this one."""
    delta = request.param
    earlier = [[micros((1, FUNCTION(READ - delta, VERIFY - delta)))]]
    option = text_option(24, f"boot:text delta:\t{delta}\ndata delta:\t{delta}\n")
    return save(Recording([[micros((0, FUNCTION(READ, VERIFY)))]], instances={"boot": earlier}, options=[option]))


def test_an_instance_from_the_last_boot_has_its_own_addresses(two_boots):
    assert [line.split()[-1] for line in text("report", two_boots).splitlines()[1:]] == ["vfs_read"] * 2
    assert [event["symbols"]["ip"] for event in objects("export", two_boots)] == ["vfs_read"] * 2
    (row,) = document("stats", two_boots, "--by", "ip")["values"]
    assert ("vfs_read" in row["value"], row["count"]) == (True, 2)


def test_a_filter_finds_a_function_in_both_boots(two_boots):
    assert len(objects("export", two_boots, "-F", 'function: ip == "vfs_read"')) == 2


def test_a_guests_function_stands_beside_rip(save):
    entry = Format(
        "kvm", "kvm_entry", 200, {"unsigned int vcpu_id": "I", "unsigned long rip": "L"}, '"rip 0x%lx", REC->rip'
    )
    # The host's task 10 runs CPU 0 of the guest whose trace has the id 77.
    options = [packed_option(11, "Q", 7), packed_option(13, "3sQIII", b"vm", 77, 1, 0, 10)]
    events = micros((0, entry(0, READ + 16)), (1, entry(0, READ + 16, pid=20)))
    host = save(Recording([[events]], formats=[*FORMATS, entry], options=options), "host.dat")
    functions = {f"guest_{name}": address for name, address in FUNCTIONS.items()}
    guest = save(Recording([ticks(1)], functions=functions, options=[packed_option(11, "Q", 77)]), "guest.dat")
    own, other = (line for line in text("report", "-i", host, "-i", guest).splitlines() if "kvm_entry" in line)
    assert own.endswith("0xc1000110 guest_vfs_read+0x10")
    assert other.endswith("0xc1000110")
    assert "vfs_read" not in text("report", host)
