import pytest


@pytest.fixture
def save(tmp_path):
    """Writes bytes, or a built recording, to a file and gives its path."""

    def write(content, name="trace.dat"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.dat())
        return path

    return write
