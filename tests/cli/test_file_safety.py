"""Output files give nothing away, destroy no input and leave no debris."""

import contextlib
import os
import signal
import stat
import subprocess
import time

import pytest
from builders import Recording, ticks
from harness import TOOL, error, run
from samples import mixed

WRITERS = ["cut", "export", "export --format perfetto", "export --format csv -F tick"]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize(
    ("given", "mask", "expected"),
    [(0o600, 0o022, 0o600), (0o440, 0o022, 0o640), (0o644, 0o022, 0o644), (0o644, 0o077, 0o600)],
)
def test_a_new_file_is_no_more_readable_than_its_input(save, tmp_path, command, given, mask, expected):
    path, out = save(mixed()), tmp_path / "out.csv" if "csv" in command else tmp_path / "out"
    path.chmod(given)
    run(*command.split(), path, "-o", out, umask=mask)
    assert mode(out) == expected


def test_so_are_the_tables_of_a_folder(save, tmp_path):
    path = save(mixed())
    path.chmod(0o600)
    run("export", path, "--format", "csv", "-o", tmp_path / "tables", umask=0o022)
    assert {mode(table) for table in (tmp_path / "tables").iterdir()} == {0o600}


@pytest.mark.parametrize("private", [".", "per_cpu/cpu2/trace_pipe_raw"])
def test_a_private_part_of_a_tracefs_copy_makes_the_output_private(tmp_path, private):
    folder = mixed().tracefs(tmp_path / "tracing")
    (folder / private).chmod(0o700)
    run("cut", folder, "-o", tmp_path / "out.dat", umask=0o022)
    assert mode(tmp_path / "out.dat") == 0o600


def test_so_do_private_symbols_and_a_private_standard_input(save, tmp_path):
    path, symbols = save(mixed()), save(mixed().symbols(), "kallsyms")
    symbols.chmod(0o600)
    run("cut", path, "--kallsyms", symbols, "-o", tmp_path / "one.dat", umask=0o022)
    path.chmod(0o600)
    with path.open("rb") as source:
        run("cut", "-", "-o", tmp_path / "two.dat", stdin=source, umask=0o022)
    assert mode(tmp_path / "one.dat") == mode(tmp_path / "two.dat") == 0o600


@pytest.mark.parametrize("command", WRITERS[:3])
@pytest.mark.parametrize("old", [0o600, 0o664])
def test_force_keeps_the_old_mode(save, command, old):
    out = save(b"old", "out")
    out.chmod(old)
    run(*command.split(), save(mixed()), "-o", out, "--force", umask=0o022)
    assert (mode(out), out.read_bytes() != b"old") == (old, True)


@pytest.mark.parametrize("command", ["cut", "export"])
@pytest.mark.parametrize(
    "part",
    ["tracing/per_cpu/cpu0/trace_pipe_raw", "tracing/events/demo/tick/format", "tracing/saved_cmdlines", "symbols"],
)
def test_force_never_replaces_a_part_of_the_input(save, tmp_path, command, part):
    source = [mixed().tracefs(tmp_path / "tracing"), "--kallsyms", save(mixed().symbols(), "symbols")]
    before = (tmp_path / part).read_bytes()
    (tmp_path / "link").symlink_to(tmp_path / part)
    for out in part, "link":
        assert "input" in error(command, *source, "-o", tmp_path / out, "--force")
    assert (tmp_path / part).read_bytes() == before


@pytest.mark.parametrize(
    ("command", "name"),
    [("export", "a.png"), ("export", "a.PNG"), ("export", "a.parquet"), ("export", "a.jsonl.gz"), ("export", "a.dat")]
    + [("cut", "a.png"), ("cut", "a.csv")],
)
def test_a_suffix_of_another_format_is_refused(save, tmp_path, command, name):
    path = save(mixed())
    assert name in error(command, path, "-o", tmp_path / name)
    assert list(tmp_path.iterdir()) == [path]


@contextlib.contextmanager
def full_pipe():
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(writer, bytes(4096))
    os.set_blocking(writer, True)
    with open(reader, "rb"), open(writer, "wb") as pipe:
        yield pipe


@pytest.mark.parametrize("command", ["cut", "export", "export --format csv"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
def test_a_signal_leaves_no_debris(save, tmp_path, command, number):
    """The command is held at its report of damage, which goes to a pipe that nobody reads."""
    bad = [lambda kernel: b"\xff" * kernel.page_size]
    path = save(Recording([ticks(1) + bad * 3 + ticks(1, first=3)]))
    with full_pipe() as pipe:
        arguments = [TOOL, *command.split(), path, "-o", tmp_path / "out"]
        # A signal that is ignored here, as in a background job, would be ignored by the command too.
        earlier = signal.signal(number, signal.SIG_DFL)
        with subprocess.Popen(arguments, stderr=pipe) as process:
            signal.signal(number, earlier)
            try:
                for _ in range(5000):
                    if len(list(tmp_path.iterdir())) > 1:
                        break
                    time.sleep(0.002)
                process.send_signal(number)
                assert process.wait(60) == -number
            finally:
                process.kill()
    assert list(tmp_path.iterdir()) == [path]
