"""Frames over several files and windows, computed by worker processes."""

import struct

import pyarrow as pa
import pytest
from conftest import page, write_format, write_pages
from distributed import Client, LocalCluster

import traceevt

FLEET = ["x86-7.2.dat", "s390x-6.1.dat", "arm32-6.12.dat", "x86-5.10.dat"]


@pytest.fixture(scope="module", autouse=True)
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "processes": True, "host": "127.0.0.1"}
    with LocalCluster(**options, dashboard_address="127.0.0.1:0") as local, Client(local):
        yield


def rows(frame):
    return pa.Table.from_pandas(frame.compute(), preserve_index=False).to_pylist()


def one_type(folder, field, records):
    write_format(folder, "demo/tick", 7, [field], '""')
    write_pages(folder, *(page(time, [(7, value) for value in values]) for time, values in records))
    return folder


def test_a_fleet_is_one_frame(testdata):
    paths = [testdata / name for name in FLEET]
    frame = traceevt.dask.read(paths, "sched_switch", windows=3)
    assert frame.npartitions == 12
    assert [(row["path"], row["ts"], row["prev_state"], row["next_comm"]) for row in rows(frame)] == [
        (str(path), event.ts, event["prev_state"], event["next_comm"])
        for path in paths
        for event in traceevt.open(path).events("sched_switch")
    ]
    assert frame.dtypes.to_dict() == frame.partitions[7].compute().dtypes.to_dict()
    assert frame.groupby("path").size().compute()[str(paths[0])] == 54


@pytest.mark.parametrize("windows", [1, 2, 7, 50])
def test_no_event_is_missed_or_repeated_at_an_edge(tmp_path, windows):
    """Every tick has an event, and one tick has two, so each edge falls on one."""
    values = [struct.pack("<i", number) for number in range(21)]
    folder = one_type(tmp_path, ("int value", 8, 4, 1), [(2**60, values[:10]), (2**60 + 9, values[10:])])
    frame = traceevt.dask.read(folder, "tick", windows=windows)
    assert frame.npartitions == min(windows, 20)
    assert frame["value"].compute().tolist() == list(range(21))
    inside = traceevt.dask.read(folder, "tick", windows=windows, start=2**60 + 3, end=2**60 + 12)
    assert inside["value"].compute().tolist() == list(range(2, 13))


def test_kernels_may_differ_in_their_fields(tmp_path):
    folders = [
        one_type(tmp_path / "a", ("unsigned int value", 8, 4, 0), [(1, [struct.pack("<I", 2**32 - 1)])]),
        one_type(tmp_path / "b", ("short value", 8, 2, 1), [(1, [struct.pack("<h", -2)])]),
        one_type(tmp_path / "c", ("u64 path", 8, 8, 0), [(1, [struct.pack("<Q", 2**64 - 1)])]),
    ]
    assert rows(traceevt.dask.read(folders, "tick", columns=["value", "field_path"])) == [
        {"value": 2**32 - 1, "field_path": None},
        {"value": -2, "field_path": None},
        {"value": None, "field_path": 2**64 - 1},
    ]
    folders.append(one_type(tmp_path / "d", ("char value[4]", 8, 4, 0), [(1, [b"text"])]))
    with pytest.raises(ValueError, match="'value' is int64 in one file and string in another"):
        traceevt.dask.read(folders, "tick")
    assert len(traceevt.dask.read(folders, "tick", columns="ts")) == 4


def test_selection_and_options_apply_to_each_file(testdata):
    paths = [testdata / name for name in FLEET[:2]]
    frame = traceevt.dask.read(paths, windows=4, options={"time_offset": 5}, cpu=1, start="+1ms")
    assert [(row["ts"], row["event"]) for row in rows(frame)] == [
        (event.ts + 5, event.name) for path in paths for event in traceevt.open(path).events(cpu=1, start="+1ms")
    ]


def test_mistakes_fail_before_anything_is_computed(testdata):
    with pytest.raises(traceevt.Error, match="sched_switch"):
        traceevt.dask.read(testdata / FLEET[0], "sched_swich")
    with pytest.raises(ValueError, match="no column 'next_pd'"):
        traceevt.dask.read(testdata / FLEET[0], "sched_switch", columns=["next_pd"])
    with pytest.raises(ValueError, match="at least one file"):
        traceevt.dask.read([], "sched_switch")


def test_damage_reaches_the_caller(damaged):
    with pytest.raises(OSError, match="offset 0x1000"):
        traceevt.dask.read(damaged.path, "mixed").compute()
