"""Turns many traces into one Parquet data set: fleet.py OUTPUT TRACE..."""

import sys
from pathlib import Path
from urllib.parse import quote

import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Client

import traceevt

# Kernels differ in their fields and in their widths, so the data set states its own.
SCHEMA = pa.schema({"ts": pa.int64(), "cpu": pa.uint32(), "prev_state": pa.int64(), "next_comm": pa.string()})


def convert(trace: traceevt.Trace, folder: Path) -> None:
    table = trace.table("sched_switch", columns=SCHEMA.names, threads=1)
    folder.mkdir(parents=True)
    with pq.ParquetWriter(folder / "part.parquet", SCHEMA) as writer:
        for batch in pa.RecordBatchReader.from_stream(table):
            writer.write_batch(batch.cast(SCHEMA))


if __name__ == "__main__":
    output, *paths = map(Path, sys.argv[1:])
    traces = [traceevt.open(path) for path in paths]
    folders = [output.absolute() / f"host={quote(path.stem)}" for path in paths]
    with Client(n_workers=2, dashboard_address=None) as client:
        client.gather(client.map(convert, traces, folders, pure=False))
