"""The keyword arguments that open a trace and select from it, and their native forms."""

import decimal
import difflib
import math
import numbers
import operator
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict, TypeVar

from traceevt import _native

Path = str | os.PathLike[str]
Time = int | float | str
Length = int | float | str
_Choice = TypeVar("_Choice")

LAST_TIME = 2**64 - 1


class DamageWarning(UserWarning):
    """A part of a trace could not be read, and `on_damage="warn"` asked to go on."""


class OpenOptions(TypedDict, total=False):
    """What a capture does not say about itself, and how to treat its times."""

    formats: Path
    btf: Path | Iterable[Path]
    kallsyms: Path
    symfs: Path
    buildid_dir: Path
    itrace: str
    page_size: int
    long_size: int
    big_endian: bool
    cpu: int
    raw_times: bool
    without_date: bool
    time_offset: int
    ticks_per_second: int
    starts_at_zero: bool


class Selection(TypedDict, total=False):
    """Which events to read. Each key narrows the choice; None is the same as leaving it out."""

    filter: str | Iterable[str] | None
    exclude: str | Iterable[str] | None
    pid: int | Iterable[int] | None
    comm: str | Iterable[str] | None
    cpu: int | Iterable[int] | None
    instance: str | None
    start: Time | None
    end: Time | None
    length: Length | None
    without_hard_interrupts: bool | None
    without_soft_interrupts: bool | None
    on_damage: Literal["raise", "warn"] | Callable[[_native.Damage], object] | None
    on_notice: Callable[[str], object] | None
    on_progress: Callable[[int, int], object] | None
    threads: int | None


_NATIVE_LISTS = {"filter": "filters", "exclude": "excluded", "pid": "pids", "comm": "task_names", "cpu": "cpus"}


def _given(arguments: Mapping[str, Any], known: Iterable[str]) -> dict[str, Any]:
    for key in arguments:
        if key not in known:
            hint = "".join(f"; did you mean '{near}'?" for near in difflib.get_close_matches(key, known, 1))
            raise TypeError(f"unexpected keyword argument '{key}'{hint}")
    return {key: value for key, value in arguments.items() if value is not None}


def listed(value: Any) -> list[Any]:
    """One value or several, as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]


def _assign(target: object, attribute: str, key: str, value: object) -> None:
    try:
        setattr(target, attribute, value)
    except TypeError:
        raise TypeError(f"{key} cannot be {value!r}") from None


def _warn(damage: _native.Damage) -> None:
    warnings.warn(str(damage), DamageWarning, stacklevel=2)


def settled_options(options: OpenOptions) -> dict[str, Any]:
    """The same in a form that pickles, and that means the same in another folder."""
    settled = _given(options, OpenOptions.__annotations__)
    for key in settled.keys() & {"formats", "kallsyms", "symfs", "buildid_dir"}:
        settled[key] = os.path.abspath(settled[key])
    if "btf" in settled:
        settled["btf"] = [os.path.abspath(path) for path in listed(settled["btf"])]
    return settled


def native_options(settled: Mapping[str, Any]) -> _native.OpenOptions:
    native = _native.OpenOptions()
    for key, value in settled.items():
        _assign(native, key, key, value)
    return native


def settled_selection(selection: Selection) -> dict[str, Any]:
    """The same in a form that pickles, and that can be used more than once."""
    settled = _given(selection, Selection.__annotations__)
    for key in settled.keys() & _NATIVE_LISTS.keys():
        settled[key] = listed(settled[key])
        # To the library an empty list means everything, which is the opposite of what it says here.
        if not settled[key] and key != "exclude":
            raise ValueError(f"{key} is empty; leave it out to select everything")
    return settled


def exact_time(trace: _native.Trace, key: str, value: Any, instance: str | None) -> int:
    """As `ts` has it. `key` is for messages."""
    if isinstance(value, str):
        return trace.parse_time(value, instance)
    if isinstance(value, numbers.Integral) or not isinstance(value, numbers.Real):
        return operator.index(value)
    if not 0 <= float(value) < math.inf:
        raise ValueError(f"{key} cannot be {value!r} seconds; '-2s' is a time before the end")
    return trace.parse_time(_seconds(value), instance)


def exact_length(key: str, value: Any, in_ticks: bool) -> int:
    """As for times, an int has the clock's unit and a float is seconds. `key` is for messages."""
    if isinstance(value, str):
        return _native.parse_duration(value, in_ticks)
    if not 0 <= value < math.inf:
        raise ValueError(f"{key} cannot be {value!r}")
    if isinstance(value, numbers.Integral):
        return operator.index(value)
    return _native.parse_duration(_seconds(value), in_ticks)


def _seconds(value: Any) -> str:
    """The digits that were typed, and not those of the nearest binary fraction."""
    return f"{decimal.Decimal(str(float(value))):.9f}s"


def with_exact_window(trace: _native.Trace, settled: Mapping[str, Any]) -> dict[str, Any]:
    """The same with `start` and `end`, if they are there, as `ts` has them; and with no `length`."""
    instance = settled.get("instance")
    exact = {
        key: exact_time(trace, key, value, instance) if key in ("start", "end") else value
        for key, value in settled.items()
    }
    if "length" not in exact:
        return exact
    length = exact_length("length", exact.pop("length"), trace.counts_ticks(instance))
    if "start" in exact and "end" in exact:
        raise ValueError("length goes with start or with end, not with both")
    if "end" in exact:
        return exact | {"start": max(exact["end"] - length, 0)}
    start = exact["start"] if "start" in exact else trace.parse_time("+0", instance)
    return exact | {"start": start, "end": min(start + length, LAST_TIME)}


def native_selection(trace: _native.Trace, settled: Mapping[str, Any]) -> _native.Selection:
    native = _native.Selection()
    native.threads = 0
    for key, value in with_exact_window(trace, settled).items():
        if key == "on_damage" and not callable(value):
            if value not in ("raise", "warn"):
                raise ValueError(f"on_damage is 'raise', 'warn' or a function, not {value!r}")
            value = _warn if value == "warn" else None
        _assign(native, _NATIVE_LISTS.get(key, key), key, value)
    return native


def chosen(key: str, value: str | None, choices: Mapping[str, _Choice]) -> _Choice | None:
    """The native form of a keyword that takes one of a few words."""
    if value is not None and value not in choices:
        raise ValueError(f"{key} is one of {', '.join(map(repr, choices))}, not {value!r}")
    return None if value is None else choices[value]
