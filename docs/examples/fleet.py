"""Turns many traces into one Parquet data set: fleet.py OUTPUT TRACE..."""

import sys

from distributed import Client

import traceevt

if __name__ == "__main__":
    output, *paths = sys.argv[1:]
    with Client(n_workers=2, dashboard_address=None):
        switches = traceevt.dask.read(paths, "sched_switch")
        print(switches.groupby(["path", "next_comm"]).size().nlargest(5).compute())
        switches.to_parquet(output, write_index=False)
