"""The Spark example, in local mode on loopback. It needs Java and pyspark, so `pytest` runs it only when named."""

import os
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet
import pytest

from hf_mpcn.cli import main
from tests.helpers.samples import ROWS

EXAMPLE = Path(__file__).parents[2] / "examples" / "answer_spark.py"
SETTINGS = "--master local[2] --conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1 pyspark-shell"


def test_spark_writes_what_predict_writes(tmp_path):
    rows = [row | {"answer": "mine"} for row in [*ROWS, ROWS[0] | {"id": "bad", "context": None}]]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "in.parquet")
    local = {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_SUBMIT_ARGS": SETTINGS, "PYSPARK_PYTHON": sys.executable}
    command = [sys.executable, EXAMPLE, "in.parquet", "spark"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | local, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr[-3000:]
    assert main(["predict", str(tmp_path / "in.parquet"), "--output", str(tmp_path / "here.parquet")]) == 0

    spark, here = (pyarrow.parquet.read_table(tmp_path / name).sort_by("id") for name in ("spark", "here.parquet"))
    assert spark.column_names == here.column_names and spark.num_rows == len(rows)
    for theirs, ours in zip(spark.to_pylist(), here.to_pylist(), strict=True):
        assert bool(theirs.pop("error")) == bool(ours.pop("error")) == (ours["id"] == "bad")
        assert theirs.pop("score") == pytest.approx(ours.pop("score"), abs=1e-3)
        assert theirs == ours
