import pytest
from builders import Recording, micros
from span_builders import SPAN_FORMATS


@pytest.fixture
def save(tmp_path):
    """Writes bytes, or a built recording, to a file and gives its path."""

    def write(content, name="trace.dat"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.dat())
        return path

    return write


@pytest.fixture
def machine(save):
    """Writes a trace that has the formats of all kinds of span. Each CPU is a list of (microseconds, payload) pairs, or
    of pages."""

    def write(*cpus, name="trace.dat", **changes):
        pages = [[micros(*events)] if events and isinstance(events[0], tuple) else events for events in cpus]
        return save(Recording(pages, **({"formats": SPAN_FORMATS} | changes)), name)

    return write
