"""What `hf-mpcn predict` writes: the user's table with the results beside it, or SQuAD's `{id: answer}` file."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from .answering import Result
from .cells import as_text, is_blank
from .columns import RESULT_COLUMNS, ColumnNames, Columns, Record, free_name, name_key
from .files import format_suffix
from .records import Table
from .rows import distinct_id, read_predictions
from .writing import TABLE_SUFFIXES, Rows, check_excel_size, write_csv, write_excel, write_json_lines

logger = logging.getLogger(__name__)

Results = Iterable[tuple[Record, Result]]


def output_suffix(output: Path) -> str:
    """The format that an output's name asks for. A name with no suffix gets JSON."""
    suffix = output.suffix.lower() or ".json"
    if suffix not in (".json", *TABLE_SUFFIXES):
        raise ValueError(f"Cannot write {output}: end its name in .csv, .tsv, .xlsx, .jsonl, .parquet or .json.")
    return suffix


def results_writer(suffix: str, table: Table, names: Sequence[str], rows: int) -> Callable[[Path, Results], None]:
    """What writes the results for a table with these columns. One that the format cannot hold is refused now."""
    if suffix == ".json":
        return partial(_write_official, table.columns)
    header = [*names, *result_names(names)]
    write: Callable[[Path, Sequence[str], Rows], None] = write_json_lines
    if suffix in (".csv", ".tsv"):
        write = partial(write_csv, delimiter="," if suffix == ".csv" else "\t")
    elif suffix == ".xlsx":
        check_excel_size(rows, len(header))
        write = write_excel
    elif suffix == ".parquet":
        from .writing_parquet import column_types, write_parquet

        write = partial(
            write_parquet, types=[*column_types(table, names), "string", "double", "int64", "int64", "string"]
        )
    return lambda path, results: write(path, header, (_row(names, *each) for each in results))


def result_names(names: Sequence[str]) -> list[str]:
    """The names of our five columns. The user's keep theirs, so ours give way: `answer` becomes `predicted_answer`."""
    taken = set(map(name_key, names))
    return [free_name(f"predicted_{name}", taken) if name in taken else name for name in RESULT_COLUMNS]


def read_predicted(path: Path, columns: ColumnNames) -> dict[str, str]:
    """The answers by id in any file that `predict` wrote."""
    if format_suffix(path) not in TABLE_SUFFIXES:
        return read_predictions(path)
    table = Table(path, columns=columns)
    answers: dict[str, str] = {}
    for number, record in enumerate(table, 1):
        answer, score = (_last_named(record, name) for name in ("answer", "score"))
        if answer is None or score is None:
            raise ValueError(f"{path}, {record.place}: no 'answer' and 'score'. Give a file that `predict` wrote.")
        if not is_blank(record.cells[score]):
            row_id = distinct_id(table.columns.fields(record.cells), number, answers)
            answers[row_id] = as_text(record.cells[answer], answer)
    return answers


def _last_named(record: Record, name: str) -> str | None:
    return next((own for own in reversed(record.cells) if re.fullmatch(rf"{name}|predicted_{name}(_\d+)?", own)), None)


def _row(names: Sequence[str], record: Record, result: Result) -> list[Any]:
    own = map(record.cells.get, names)
    if isinstance(result, str):  # a row with no cells can be found only by its place
        return [*own, None, None, None, None, result if record.cells else f"{record.place}: {result}"]
    return [*own, result["answer"], result["score"], result["start"], result["end"], None]


class _Ids:
    """A set that lies on disk once it is large."""

    def __init__(self) -> None:
        import sqlite3

        self.database = sqlite3.connect("")
        self.database.execute("CREATE TABLE ids (id TEXT PRIMARY KEY) WITHOUT ROWID")

    def __contains__(self, row_id: object) -> bool:
        return bool(self.database.execute("SELECT 1 FROM ids WHERE id = ?", [json.dumps(row_id)]).fetchone())

    def add(self, row_id: str) -> None:
        self.database.execute("INSERT INTO ids VALUES (?)", [json.dumps(row_id)])


def _write_official(columns: Columns, path: Path, results: Results) -> None:
    """A bad row is left out, since an empty answer would say that its question has none."""
    ids, separator, repeated = _Ids(), "", 0
    with path.open("w", encoding="utf-8") as file, closing(ids.database):
        file.write("{")
        for number, (record, result) in enumerate(results, 1):
            if not isinstance(result, str):
                fields = columns.fields(record.cells)
                ids.add(row_id := distinct_id(fields, number, ids))
                repeated += row_id != distinct_id(fields, number, ())
                file.write(f"{separator}\n  {json.dumps(row_id)}: {json.dumps(result['answer'])}")
                separator = ","
        file.write("\n}\n")
    if repeated:
        logger.warning("Rows with an earlier row's id, written under that id, '#' and their number: %d.", repeated)
