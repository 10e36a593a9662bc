"""What docs/python.md shows, works."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.dataset

import traceevt

DOCS = Path(__file__).resolve().parents[2] / "docs"
FLEET = DOCS / "examples/fleet.py"
BLOCKS = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL)


def test_the_snippets_run(testdata, tmp_path):
    shutil.copy(testdata / "x86-7.2.dat", tmp_path / "trace.dat")
    script = "\n".join(block for block in BLOCKS if block != FLEET.read_text())
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "rcu_preempt" in done.stdout


def test_the_recipe_makes_one_data_set_on_a_local_cluster(testdata, tmp_path):
    assert FLEET.read_text() in BLOCKS
    paths = [testdata / name for name in ("x86-7.2.dat", "s390x-6.1.dat", "arm32-6.12.dat")]
    subprocess.run([sys.executable, FLEET, tmp_path / "fleet", *paths], check=True, timeout=300)
    rows = pyarrow.dataset.dataset(tmp_path / "fleet").to_table().to_pylist()
    assert sorted((row["path"], row["ts"], row["prev_state"]) for row in rows) == sorted(
        (str(path), event.ts, event["prev_state"])
        for path in paths
        for event in traceevt.open(path).events("sched_switch")
    )
