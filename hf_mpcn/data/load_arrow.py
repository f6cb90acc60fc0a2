"""Records from Parquet files, and from data sets on the Hub or saved by `datasets`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from .columns import Columns, Record
from .files import StrPath, check_unpacked_size, open_seekable
from .load_columnar import has_plain_layout, plain_rows

_BATCH_ROWS = 32  # a file stores a repeated passage once, and a batch each time
MANY_ROWS, _COLUMNAR_ROWS = 2000, 2048


def parquet_records(path: StrPath, columns: Columns, as_rows: bool = False) -> Iterator[Record]:
    """With `as_rows`, the records of a large file may come as finished rows."""
    with _open_parquet(path) as file:
        if as_rows and file.metadata.num_rows >= MANY_ROWS and not columns.given:
            columns.header(file.schema_arrow.names, str(path))
            if has_plain_layout(file.schema_arrow):
                yield from _checked_records(file.iter_batches(_COLUMNAR_ROWS), path, columns)
                return
        yield from arrow_records(file.iter_batches(_BATCH_ROWS, use_threads=False), path, columns)


def parquet_schema(path: StrPath) -> Any:
    with _open_parquet(path) as file:
        return file.schema_arrow


def arrow_records(batches: Iterable[Any], source: StrPath, columns: Columns) -> Iterator[Record]:
    number, header = 0, None
    for batch in batches:
        header = header or columns.header(batch.schema.names, str(source))
        for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            number += 1
            yield Record(f"row {number}", dict(zip(header, values, strict=True)))


def _checked_records(batches: Iterable[Any], source: StrPath, columns: Columns) -> Iterator[Record]:
    number = 0
    for batch in batches:
        rows = list(plain_rows(batch))
        others = batch.take(pyarrow.array([place for place, row in enumerate(rows) if not row], pyarrow.int32()))
        records = arrow_records([others], source, columns)
        for row in rows:
            number += 1
            yield Record(f"row {number}", {} if row else next(records).cells, "", row)


def saved_dataset(folder: Path) -> Any:
    """The data set that `save_to_disk` wrote."""
    if not any((folder / name).is_file() for name in ("state.json", "dataset_dict.json")):
        raise ValueError(f"{folder} is a folder, and not one that `save_to_disk` wrote. Give a file of questions.")
    from datasets import DatasetDict, load_from_disk

    try:
        dataset = load_from_disk(str(folder))
    except Exception as error:  # a damaged file surfaces as any library's own type
        raise ValueError(f"{folder}: not a whole saved data set ({error!s:.80}). Save or copy it again.") from None
    splits = dataset if isinstance(dataset, DatasetDict) else {"": dataset}
    if len(splits) != 1:
        raise ValueError(
            f"{folder} holds the splits {', '.join(splits)}. Choose one, as in {folder / next(iter(splits), '')}"
        )
    return next(iter(splits.values()))


def dataset_records(dataset: Any, source: StrPath, columns: Columns) -> Iterator[Record]:
    return arrow_records(dataset.with_format("arrow").iter(1000), source, columns)


@contextmanager
def _open_parquet(path: StrPath) -> Iterator[Any]:
    with open_seekable(path) as content:
        try:
            file = pyarrow.parquet.ParquetFile(content, buffer_size=1 << 20, pre_buffer=False)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
            # A run of one value is stored as a count, so each value is taken to need 8 bytes at least.
            unpacked = sum(max(chunk.total_uncompressed_size, 8 * chunk.num_values) for chunk in chunks)
            check_unpacked_size(unpacked, content.seek(0, 2), path)
            yield file
        except (pyarrow.ArrowException, OSError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise ValueError(f"{path}: not a whole Parquet file ({reason}). Download or copy it again.") from None
