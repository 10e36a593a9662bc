"""Reads Linux kernel traces (trace.dat, perf.data, tracefs copies) as events and as Arrow tables."""

from traceevt._native import Damage, Error, Event, EventType, __version__
from traceevt._options import DamageWarning, OpenOptions, Selection
from traceevt._table import Table
from traceevt._trace import Trace, from_bytes, open

__all__ = [
    "Damage",
    "DamageWarning",
    "Error",
    "Event",
    "EventType",
    "OpenOptions",
    "Selection",
    "Table",
    "Trace",
    "__version__",
    "from_bytes",
    "open",
]
