"""Small projects that build the documented examples, as a user's would."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TRACEEVT_BUILD", ROOT / "build")).resolve()
EXAMPLES = sorted((ROOT / "docs/examples").glob("*.cpp"))
EXPECTED = {
    "bare_format": "3000\nrpm=3000 loud\n",
    "columns": " woken, first rcu_preempt\n",
    "report": "sched_switch:         rcu_preempt:15 [120]",
    "worst_waits": " ns\n",
    "spans": "rcu_preempt waited ",
    "switches": " rcu_preempt\n",
    "window": " prio=120 target_cpu=",
}


def run(*command, **environment):
    """Its output. Keyword arguments are added to the environment."""
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    done = subprocess.run(list(map(str, command)), env=variables, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_examples(folder):
    folder.mkdir(exist_ok=True)
    return [Path(shutil.copy(example, folder)) for example in EXAMPLES]


def check_example(program, **environment):
    assert EXPECTED[program.stem] in run(program, ROOT / "testdata/x86-7.2.dat", **environment)


def links_shared(program):
    return "[libtraceevt.so.0.2]" in run("readelf", "--dynamic", program)
