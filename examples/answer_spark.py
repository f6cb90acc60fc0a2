"""Answer a table that is too large for one machine, on Spark. Every worker needs hf-mpcn installed.

spark-submit examples/answer_spark.py questions.parquet answers/
"""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import DoubleType, LongType, StringType, StructField, StructType

from hf_mpcn.data.answering import answer_each
from hf_mpcn.data.predictions import result_names
from hf_mpcn.predicting import load_answerer

SPARK_TYPES = [StringType(), DoubleType(), LongType(), LongType(), StringType()]
RESULTS = pyarrow.schema({"answer": "string", "score": "double", "start": "int64", "end": "int64", "error": "string"})


def with_answers(table: DataFrame, model: str | None = None) -> DataFrame:
    """The table's own columns, among them `question` and `context`, and then those of `hf-mpcn predict`."""
    names = result_names(table.columns)

    def answer(batches: Iterable[Any]) -> Iterator[Any]:
        answerer = load_answerer(model)  # once for each partition, on the worker
        for batch in batches:
            pairs = zip(batch["question"].to_pylist(), batch["context"].to_pylist(), strict=True)
            rows = [{"error": found} if isinstance(found, str) else found for found in answer_each(answerer, pairs)]
            results = pyarrow.RecordBatch.from_pylist(rows, RESULTS)
            yield pyarrow.record_batch([*batch.columns, *results.columns], [*batch.schema.names, *names])

    return table.mapInArrow(answer, StructType([*table.schema, *map(StructField, names, SPARK_TYPES)]))


if __name__ == "__main__":
    source, target = sys.argv[1:]
    with SparkSession.builder.appName("hf-mpcn").getOrCreate() as spark:
        with_answers(spark.read.parquet(source)).write.parquet(target)
