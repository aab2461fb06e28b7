"""Run exported learners, in this process or in another Python."""

import json
import subprocess
from functools import cache

from pynb.export import to_source
from tests.support import runtime

PRELUDE = "import json, sys\nsys.path.insert(0, '.')\nnan, inf = float('nan'), float('inf')\n"


@cache
def compiled(source):
    return compile(source, "learner.py", "exec")


def exported(model=None):
    """The names that the model's file offers."""
    names = {}
    exec(compiled(to_source(model)), names)
    return names


def run(name, folder, modules, script):
    """What a script prints in this runtime: one JSON value a line."""
    for module, source in {**modules, "main": PRELUDE + script}.items():
        (folder / f"{module}.py").write_text(source, "ascii")
    heap = ["-X", "heapsize=64M"] if name == "micropython" else []
    command = [*runtime(name), *heap, folder / "main.py"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    assert done.returncode == 0, (done.stdout[-1000:] + done.stderr[-2000:]).decode()
    return [json.loads(line) for line in done.stdout.splitlines()]
