import subprocess
import sys

import pytest

from tests.support import ROOT, slow

pytest.importorskip("distributed")

EXAMPLE = str(ROOT / "examples" / "dask_partitions.py")


@slow
def test_partitions_folded_on_a_cluster_equal_one_fit(tmp_path):
    done = subprocess.run([sys.executable, EXAMPLE], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    merged, whole, gap = [line.split(":")[1].strip() for line in done.stdout.splitlines()]
    # Eight partitions hold 2,500 rows of each of two classes, in the rotation 01, 12, 20, 01, ...
    assert merged == whole == "[12500.0, 15000.0, 12500.0]"
    assert float(gap) < 1e-12
