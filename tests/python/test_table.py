import gc
import io
import pickle
import struct
from collections import Counter

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import page, write_format, write_pages

import traceevt

READERS = {
    "pyarrow": lambda table: pa.table(table),
    "polars": lambda table: pl.DataFrame(table).to_arrow(),
    "pandas": lambda table: pa.Table.from_pandas(pd.DataFrame.from_arrow(table)),
    "duckdb": lambda source: duckdb.connect().sql("select * from source").to_arrow_table(),
}
each_reader = pytest.mark.parametrize("read", READERS.values(), ids=READERS)


def rows(table):
    read = pa.table(table)
    read.validate(full=True)
    return read.to_pylist()


@each_reader
def test_every_reader_gets_the_same_rows(read, trace):
    table = trace.table("sched_switch", batch_size=7)
    assert read(table).num_rows == 54
    assert read(table).to_pylist() == rows(table)


@each_reader
@pytest.mark.parametrize("event", ["mixed", "kernel_stack", "bprint", None])
def test_every_reader_takes_every_kind_of_column(read, made_folder, event):
    table = traceevt.open(made_folder).table(event)
    assert read(table).to_pylist() == rows(table) != []


@each_reader
def test_an_empty_table_keeps_its_columns(read, trace):
    table = trace.table("sched_switch", end=1)
    assert (read(table).num_rows, read(table).column_names) == (0, table.column_names)


@each_reader
def test_no_reader_hides_damage(read, damaged):
    with pytest.raises(Exception, match="offset 0x1000"):
        read(damaged.table("mixed"))
    found = []
    assert read(damaged.table("mixed", on_damage=found.append)).num_rows == 3
    assert len(found) == 1


def test_intact_rows_come_before_the_error(damaged):
    reader = pa.RecordBatchReader.from_stream(damaged.table("mixed"))
    assert reader.read_next_batch()["name"].to_pylist() == ["before", "after", "12345678"]
    with pytest.raises(OSError, match="trace_pipe_raw"):
        reader.read_next_batch()


def test_nothing_is_read_before_it_is_asked_for(damaged):
    found = []
    reader = pa.RecordBatchReader.from_stream(damaged.table("mixed", on_damage=found.append))
    assert not found
    reader.read_all()
    assert found


def test_types_and_values(made_folder):
    table = traceevt.open(made_folder).table("mixed")
    expected = {
        "ts": (pa.int64(), 2**60 + 1),
        "cpu": (pa.uint32(), 0),
        "pid": (pa.int32(), 42),
        "comm": (pa.string(), None),
        "instance": (pa.string(), ""),
        "fn": (pa.uint64(), 0xFFFFFFFF8100001C),
        "fn_symbol": (pa.string(), "first+0x1c"),
        "field_pid": (pa.int32(), -7),
        "name": (pa.string(), "café"),
        "steps": (pa.list_(pa.int16()), [-1, 2]),
        "raw": (pa.binary(), b"\0\xff"),
        "tiny": (pa.int8(), -3),
    }
    assert pa.schema(table) == pa.schema({name: kind for name, (kind, _) in expected.items()})
    first, *others = rows(table)
    assert first == {name: value for name, (_, value) in expected.items()}
    assert [(row["instance"], row["name"]) for row in others] == [("", "a\ufffdb"), ("other", "12345678")]


def test_stacks_and_messages(made_folder):
    trace = traceevt.open(made_folder)
    assert rows(trace.table("kernel_stack", columns=["caller", "caller_symbol"])) == [
        {"caller": [0xFFFFFFFF81000100, 0x1234], "caller_symbol": ["second", None]}
    ]
    assert next(trace.events("kernel_stack"))["caller_symbol"] == ["second", None]
    assert rows(trace.table("bprint", columns=["text", "ip_symbol"])) == [{"text": "answer 42", "ip_symbol": "first"}]


@pytest.mark.parametrize("name", ["x86-7.2.dat", "s390x-6.1.dat", "arm32-6.12.dat", "x86-5.10.dat"])
def test_tables_agree_with_events(testdata, name):
    trace = traceevt.open(testdata / name)
    events = list(trace)
    assert [(row["ts"], row["event"]) for row in rows(trace.table())] == [(event.ts, event.name) for event in events]
    for kind in {event.name for event in events}:
        expected = [[e.ts, e.cpu, e.pid, e.comm, *e.fields.values()] for e in events if e.name == kind]
        assert [list(row.values()) for row in rows(trace.table(kind, batch_size=13))] == expected


def test_a_name_that_two_systems_share_is_qualified(made_folder):
    twin = made_folder / "events/twin/mixed"
    twin.mkdir(parents=True)
    (twin / "format").write_text((made_folder / "events/test/mixed/format").read_text().replace("ID: 10", "ID: 11"))
    names = {row["event"] for row in rows(traceevt.open(made_folder).table())}
    assert names == {"test/mixed", "kernel_stack", "bprint"}


def test_perf_samples_have_their_period(testdata):
    trace = traceevt.open(testdata / "perf-varying-period.data")
    periods = [row["period"] for row in rows(trace.table())]
    assert periods == [event.period for event in trace]
    assert len(set(periods)) > 1


@pytest.mark.parametrize(
    ("selection", "keeps"),
    [
        ({"filter": "sched_switch: next_pid == 15"}, lambda row: row["next_pid"] == 15),
        ({"exclude": ["sched_switch: next_pid == 0"]}, lambda row: row["next_pid"] != 0),
        ({"cpu": range(2, 4)}, lambda row: row["cpu"] >= 2),
        ({"pid": 15}, lambda row: 15 in (row["pid"], row["next_pid"])),
        ({"comm": "rcu_preempt"}, lambda row: 15 in (row["pid"], row["next_pid"])),
        ({"start": 302_426_012_432, "end": "302.9"}, lambda row: 302_426_012_432 <= row["ts"] <= 302_900_000_000),
    ],
)
def test_selection(trace, selection, keeps):
    everything = rows(trace.table("sched_switch"))
    selected = rows(trace.table("sched_switch", **selection))
    assert selected == list(filter(keeps, everything))
    assert 0 < len(selected) < len(everything)


def test_streams_are_independent_and_batched(trace):
    switches = trace.table("sched_switch", batch_size=20)
    first, second = pa.RecordBatchReader.from_stream(switches), pa.RecordBatchReader.from_stream(switches)
    switches.__arrow_c_stream__()
    assert first.read_next_batch().num_rows == 20
    assert [batch.num_rows for batch in second] == [20, 20, 14]
    assert duckdb.sql("select count(*) from switches a join switches b using (ts, cpu)").fetchone() == (54,)


def test_a_stream_outlives_its_trace(testdata):
    reader = pa.RecordBatchReader.from_stream(traceevt.open(testdata / "x86-7.2.dat").table("sched_switch"))
    gc.collect()
    assert reader.read_all().num_rows == 54


def test_a_table_pickles(trace):
    table = trace.table("sched_switch", columns=["next_comm", "ts"], cpu=(cpu for cpu in [2]))
    assert rows(pickle.loads(pickle.dumps(table))) == rows(table) != []


@pytest.mark.parametrize(
    ("event", "columns", "message"),
    [
        ("sched_swich", None, "sched_switch"),
        ("sched", None, "more than one"),
        ("sched_switch", ["next_pd"], "next_pid"),
        ("sched_switch", ["ts", "ts"], "twice"),
        ("sched_switch", [], "at least one"),
    ],
)
def test_a_bad_request_fails_at_once(trace, event, columns, message):
    with pytest.raises(traceevt.Error, match=message):
        trace.table(event, columns=columns)


def test_times_can_be_subtracted(trace):
    times = pa.table(trace.table()).to_pandas()["ts"]
    first, last = trace.time_span
    assert times.iloc[0] - times.iloc[-1] == first - last < 0


def test_an_array_of_strings_is_a_list(tmp_path):
    write_format(tmp_path, "demo/run", 7, [("__data_loc char[][3] argv", 8, 12, 0)], '""')
    (tmp_path / "per_cpu/cpu0").mkdir(parents=True)
    record = struct.pack("<3I", 3 << 16 | 20, 3 << 16 | 23, 0) + b"ls\0-l\0"
    (tmp_path / "per_cpu/cpu0/trace_pipe_raw").write_bytes(page(1, [(7, record)]))
    trace = traceevt.open(tmp_path)
    assert pa.table(trace.table("run"))["argv"].to_pylist() == [["ls", "-l", None]]
    assert next(iter(trace))["argv"] == ["ls", "-l", None]


def test_one_pass_fills_a_table_for_each_type(trace):
    tables = trace.tables(cpu=2)
    assert {name: len(table) for name, table in tables.items()} == Counter(e.name for e in trace.events(cpu=2))
    for name, table in tables.items():
        assert rows(table) == rows(table) == rows(trace.table(name, cpu=2))


@each_reader
def test_a_type_that_is_named_has_a_table_even_without_rows(read, trace):
    tables = trace.tables("sched_switch", "softirq_e*", exclude="softirq_exit")
    counts = {name: read(table).num_rows for name, table in tables.items()}
    assert counts == {"sched_switch": 54, "softirq_entry": 109, "softirq_exit": 0}


def test_the_shared_pass_reads_the_trace_once(damaged):
    found = []
    assert len(damaged.tables("mixed", "bprint", on_damage=found.append)["mixed"]) == 3
    assert len(found) == 1


def test_batches_of_several_types(trace):
    sizes, times = {}, {}
    for name, batch in trace.batches("sched_switch", "softirq_entry", batch_size=50):
        sizes.setdefault(name, []).append(len(batch))
        times.setdefault(name, []).extend(row["ts"] for row in rows(batch))
    assert sizes == {"sched_switch": [50, 4], "softirq_entry": [50, 50, 9]}
    assert times == {name: [event.ts for event in trace.events(name)] for name in sizes}


def test_call_chains_have_a_row_for_each_frame(sampled):
    columns = ["chain", "ts", "comm", "period", "depth", "address", "symbol"]
    assert [tuple(row.values()) for row in rows(sampled.call_chains(columns=columns, batch_size=1))] == [
        (0, 500, "worker", 12, 0, 0xFFFFFFFF81000101, "second+0x1"),
        (0, 500, "worker", 12, 1, 0xFFFFFFFF81000000, "first"),
        (1, 700, "worker", 5, 0, 16, None),
    ]


def test_a_stack_event_is_a_call_chain(made_folder):
    assert rows(traceevt.open(made_folder).call_chains(columns=["event", "depth", "address", "symbol"])) == [
        {"event": "kernel_stack", "depth": 0, "address": 0xFFFFFFFF81000100, "symbol": "second"},
        {"event": "kernel_stack", "depth": 1, "address": 0x1234, "symbol": None},
    ]


def test_subbuffers_and_their_records(made_folder):
    columns = ["kind", "ts", "file_offset", "used", "lost", "offset", "length", "delta", "id", "event"]
    found = rows(traceevt.open(made_folder).subbuffers(columns=columns, instance=""))
    assert [tuple(row.values()) for row in found] == [
        ("subbuffer", 2**60, 0, 156, 0, None, None, None, None, None),
        ("data", 2**60 + 1, 0, None, None, 16, 40, 1, 10, "mixed"),
        ("data", 2**60 + 2, 0, None, None, 56, 84, 1, 4, "kernel_stack"),
        ("data", 2**60 + 3, 0, None, None, 140, 32, 1, 6, "bprint"),
        ("subbuffer", 2**60 + 10, 4096, 40, 5, None, None, None, None, None),
        ("data", 2**60 + 11, 4096, None, None, 16, 40, 1, 10, "mixed"),
    ]


def test_subbuffers_tell_of_damage_and_of_inputs_without_any(damaged, testdata):
    with pytest.raises(OSError, match="offset 0x1000"):
        pa.table(damaged.subbuffers())
    with pytest.raises(traceevt.Error, match="no ring-buffer"):
        traceevt.open(testdata / "perf-varying-period.data").subbuffers()


def test_csv_and_arrow_name_clashing_columns_alike(tmp_path):
    fields = [("int fn_symbol", 8, 4, 1), ("int field_cpu", 12, 4, 1), ("void * fn", 16, 8, 0), ("int cpu", 24, 4, 1)]
    write_format(tmp_path, "demo/clash", 7, fields, '"%ps", REC->fn')
    write_pages(tmp_path, page(1, [(7, struct.pack("<iiQi", 1, 2, 3, 4))]))
    trace = traceevt.open(tmp_path)
    (row,) = rows(trace.table("clash"))
    assert list(row.items())[4:] == [
        ("field_fn_symbol", 1),
        ("field_cpu", 2),
        ("fn", 3),
        ("fn_symbol", None),
        ("field_field_cpu", 4),
    ]
    text = io.StringIO()
    trace.export(text, format="csv")
    assert text.getvalue().splitlines()[0].split(",") == list(row)


def test_merged_files_share_a_table(testdata):
    paths = [testdata / "arm32-6.12.dat", testdata / "s390x-6.1.dat"]
    found = rows(traceevt.open_merged(paths).table("sched_switch"))
    for file, path in enumerate(paths):
        alone = [row | {"file": file} for row in rows(traceevt.open(path).table("sched_switch"))]
        assert [row for row in found if row["file"] == file] == alone != []


def test_a_frame_has_its_file_and_offset(tmp_path):
    ip, tid, call_chain, user, user_mark = 1, 2, 0x20, 2, 2**64 - 512
    event = struct.pack("<IIQQQ", 1, 64, 2, 1, ip | tid | call_chain).ljust(64 + 16, b"\0")
    data = struct.pack("<IHHii3Q8s", 1, user, 48, 7, 7, 0x5000, 0x1000, 0, b"//anon")
    data += struct.pack("<IHHQii4Q", 9, user, 56, 0x5010, 7, 7, 3, user_mark, 0x5010, 0x9000)
    head = struct.pack("<8s6Q", b"PERFILE2", 104, len(event), 104, len(event), 104 + len(event), len(data))
    (tmp_path / "perf.data").write_bytes(head.ljust(104, b"\0") + event + data)
    (tmp_path / "perf-7.map").write_text("5000 20 draw\n")
    trace = traceevt.open(tmp_path / "perf.data", symfs=tmp_path)
    assert [tuple(row.values()) for row in rows(trace.call_chains(columns=["symbol", "code_file", "file_offset"]))] == [
        ("draw+0x10", "/tmp/perf-7.map", 0x5010),
        (None, None, None),
    ]
    assert rows(trace.table("page-faults", columns=["function", "ip_symbol"])) == [
        {"function": "draw", "ip_symbol": "draw+0x10"}
    ]
