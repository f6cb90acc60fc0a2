"""A transformer on whole articles, alone and with the bundled reader as its assistant: F1, and time for a question.

python -m benchmarks.assistant dev-v1.1.json --questions 16                 # enough for the times
python -m benchmarks.assistant dev-v1.1.json --questions 100
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

from hf_mpcn import BUNDLED_READER
from hf_mpcn.data.rows import read_rows
from hf_mpcn.predicting import load_answerer

from .collection_trials import article_of, articles_of, evenly, marks
from .measure import print_table, timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="answerable rows, with their articles' titles")
    parser.add_argument("--model", default="deepset/tinyroberta-squad2")
    parser.add_argument("--backend", help="the transformer's; default: its fastest")
    parser.add_argument("--questions", type=int, default=16, help="spread evenly over the file")
    args = parser.parse_args()
    rows = read_rows(args.data)
    texts = {title: "\n\n".join(paragraphs) for title, paragraphs in articles_of(rows).items()}
    rows = evenly(rows, args.questions)
    answerers = {
        "The bundled reader": load_answerer(),
        "Alone": load_answerer(args.model, backend=args.backend),
        "Assisted": load_answerer(args.model, backend=args.backend, assistant_model=BUNDLED_READER),
    }
    results: dict[str, list[tuple[float, ...]]] = {name: [] for name in answerers}
    for qa in answerers.values():
        qa(rows[0].question, rows[0].context)
    for row in rows:  # they take turns, so that a slow spell costs them all
        for name, qa in answerers.items():
            found: dict[str, Any] = {}
            cost = timed(lambda: found.update(qa(row.question, texts[article_of(row)])))  # noqa: B023
            results[name].append((*marks(found["answer"], row), cost.seconds))
    means = {name: np.mean(taken, axis=0) for name, taken in results.items()}
    lines = [(name, 100 * exact, 100 * f1, 1000 * s, means["Alone"][2] / s) for name, (exact, f1, s) in means.items()]
    words = np.mean([len(texts[article_of(row)].split()) for row in rows])
    note = f"{args.model}; {len(rows)} questions on articles of {words:,.0f} words on average."
    print_table("An assistant", note, ["", "Exact match", "F1", "ms a question", "Times as fast as alone"], lines)


if __name__ == "__main__":
    main()
