"""Time a collection: indexing, one question on a million words and on ten million, and a command with `--index`.

python -m benchmarks.collection_speed train-v1.1.json
python -m benchmarks.collection_speed train-v1.1.json --libraries    # needs: pip install bm25s PyStemmer
"""

import argparse
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from hf_mpcn.data.rows import Row, read_rows
from hf_mpcn.predicting import load_answerer
from hf_mpcn.search.collection import READ, Collection
from hf_mpcn.search.query import Question

from .collection_trials import evenly
from .measure import print_table, race, run_python, timed

MILLION = 1_000_000


def paragraphs(rows: list[Row], words: int) -> list[str]:
    """The data's paragraphs. Past their end they come again, shuffled and numbered so as not to be copies."""
    own, rng, texts = list(dict.fromkeys(row.context for row in rows)), random.Random(0), []  # type: ignore[var-annotated]
    while words > 0:
        text = own[len(texts) % len(own)]
        if len(texts) >= len(own):
            text = ". ".join(rng.sample(sentences := text.split(". "), len(sentences))) + f" ({len(texts)})"
        texts.append(text)
        words -= len(text.split())
    return texts


def each(work: Callable[[str], object], questions: list[str]) -> float:
    """The median milliseconds."""
    return 1000 * median(timed(lambda: work(question)).seconds for question in questions)  # noqa: B023


def time_questions(rows: list[Row], questions: list[str], millions: int) -> None:
    qa, million, lines = load_answerer(), paragraphs(rows, MILLION), []
    qa.rank(questions[0], million[:200])
    everything = timed(lambda: qa.rank(questions[1], million)).seconds
    for size in (1, millions):
        texts, made = paragraphs(rows, size * MILLION), []
        cost = timed(lambda: made.append(Collection(texts)))  # noqa: B023
        milliseconds = each(lambda question: qa.rank(question, made[0]), questions)  # noqa: B023
        lines.append((f"{size} million", cost.seconds, cost.megabytes, milliseconds, 1000 * everything / milliseconds))
    header = ["Words", "Indexing, s", "MB", "One question, ms", "Times as fast as reading a million"]
    print_table("A collection", f"Reading all of a million words takes {everything:.1f} s.", header, lines)


def time_commands(rows: list[Row], question: str) -> None:
    texts = paragraphs(rows, MILLION)
    with tempfile.TemporaryDirectory() as scratch:
        folder, command = Path(scratch, "documents"), ["-m", "hf_mpcn.cli", "answer", question]
        folder.mkdir()
        for number in range(1000):
            part = texts[number * len(texts) // 1000 : (number + 1) * len(texts) // 1000]
            (folder / f"{number}.txt").write_text("\n\n".join(part), "utf-8")
        flags: dict[str, list[object]] = {
            "--context, one paragraph": ["--context", texts[0]],
            "--file": ["--file", folder],
            "--file --index, unchanged": ["--file", folder, "--index", Path(scratch, "index")],
        }
        contestants = {name: lambda _, more=more: run_python(*command, *more)[0] for name, more in flags.items()}
        samples = race(contestants, rounds=5)
    lines = [(name, *sample) for name, sample in samples.items()]
    print_table("hf-mpcn answer", "1,000 files of a million words in all.", ["Flags", "s", "MB"], lines)


def compare_libraries(rows: list[Row], asked: list[Row], millions: int) -> None:
    import bm25s
    import Stemmer

    texts, stemmer, lines = paragraphs(rows, millions * MILLION), Stemmer.Stemmer("english"), []
    built: dict[str, Any] = {"bm25s": bm25s.BM25()}

    def tokens(some: list[str]) -> Any:
        return bm25s.tokenize(some, stopwords="en", stemmer=stemmer, show_progress=False)

    def by_tantivy(question: str) -> list[int]:
        index = built["tantivy"]._index
        return [found.places[0].source for found in index.search(Question(question, index, bool).weights, READ)]

    def by_bm25s(question: str) -> list[int]:
        return built["bm25s"].retrieve(tokens([question]), k=READ, show_progress=False)[0][0].tolist()

    for name, build, search in (
        ("tantivy", lambda: built.update(tantivy=Collection(texts)), by_tantivy),
        ("bm25s", lambda: built["bm25s"].index(tokens(texts), show_progress=False), by_bm25s),
    ):
        cost = timed(build)
        found = sum(any(texts[number] == row.context for number in search(row.question)) for row in asked)
        lines.append((name, *cost, each(search, [row.question for row in asked]), 100 * found / len(asked)))
    header = ["Library", "Indexing, s", "MB", "One search, ms", f"Own paragraph among {READ}, %"]
    print_table("Search libraries", f"{millions} million words.", header, lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="rows whose paragraphs hold a million words or more")
    parser.add_argument("--millions", type=int, default=10, help="of words in the larger collection")
    parser.add_argument("--libraries", action="store_true", help="compare tantivy with bm25s instead")
    args = parser.parse_args()
    rows = read_rows(args.data)
    first = set(paragraphs(rows, MILLION))
    asked = evenly([row for row in rows if row.context in first], 200)
    if args.libraries:
        compare_libraries(rows, asked, args.millions)
    else:
        time_questions(rows, [row.question for row in asked], args.millions)
        time_commands(rows, asked[0].question)


if __name__ == "__main__":
    main()
