"""Fit the weights that turn a collection's evidence into scores, and the score under which it abstains.

python -m benchmarks.collection_fit --held_out train-v1.1.json nq-qed-train.jsonl ... --output FOLDER/calibration.json

Give it questions that the model was not trained on. Each is asked of a large or a small collection, which holds its
paragraph or does not. The first file gives up to half of them, and the threshold is the highest at which nine in ten of
those are answered when a large collection holds their paragraph.
"""

import argparse
import hashlib
import json
import random
import shelve
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax
from tqdm import tqdm

from hf_mpcn import BUNDLED_READER
from hf_mpcn.data.rows import Row, read_rows
from hf_mpcn.predicting import load_answerer
from hf_mpcn.search.calibration import Calibration
from hf_mpcn.search.candidates import EVIDENCE
from hf_mpcn.search.collection import Collection
from hf_mpcn.training import RunArguments, hold_out

from .collection_trials import Articles, article_of, articles_of, as_texts, evenly, halves, marks, remember_logits

PARAGRAPHS = 4000  # the most that are taken of one file
ANSWERED = 0.91  # nine in ten, and a standard error of the usual sample
PENALTY = 1.0  # on the squares of standardised weights
POSITIVE = [(0, None)] * len(EVIDENCE)  # so that unusual text cannot turn a fitted quirk into a high score


class Trial(NamedTuple):
    evidence: np.ndarray  # (passages, evidence)
    f1: np.ndarray  # (passages,): 0 throughout when the question's paragraph was left out
    kind: str  # "large", "small", "other article" or "other paragraphs"
    file: int


def collections(rows: list[Row], articles: Articles) -> Iterator[tuple[Row, Collection, str]]:
    """Half of the questions go to a large collection that holds the answer, and about a third to one that does not."""
    sides, rng = halves(articles), random.Random(0)
    large = [[Collection(as_texts(side, titled)) for titled in (False, True)] for side in sides]
    for number, row in enumerate(rows):
        own, titled, article = int(article_of(row) in sides[1]), rng.random() < 0.5, articles[article_of(row)]
        others = [text for text in article if not any(gold.text in text for gold in row.answers)]
        strangers = rng.sample(as_texts(sides[1 - own], False), rng.choice((1, 2, 5)))
        if number % 10 < 5:
            yield row, large[own][titled], "large"
        elif number % 10 < 7:
            yield row, large[1 - own][titled], "other article"
        elif number % 20 in (7, 8, 17):
            yield row, Collection([row.context, *rng.choice(([], strangers, others[:4]))]), "small"
        else:  # on the question's subject, as a manual often is
            near = rng.sample(others, min(len(others), rng.choice((2, 8))))
            texts = as_texts({article_of(row): near}, titled) if near else strangers
            yield row, Collection(texts), "other paragraphs"


def run_trials(answerer: Any, rows: list[Row], count: int, file: int) -> Iterator[Trial]:
    kept = set(list(dict.fromkeys(row.context for row in rows))[:PARAGRAPHS])
    rows = [row for row in rows if row.context in kept and row.answers]
    asked = evenly(rows, count)
    for row, collection, kind in tqdm(collections(asked, articles_of(rows)), total=len(asked), mininterval=10):
        if found := collection.candidates(answerer, row.question):
            f1 = [marks(one.spans[0].sentence[1], row)[1] * (kind in ("large", "small")) for one in found]
            yield Trial(np.array([one.evidence for one in found]), np.array(f1), kind, file)


def fit_ranking(trials: Sequence[Trial], scale: np.ndarray) -> np.ndarray:
    """Weights under which a softmax over each question's passages has the best expected F1, in logs."""
    useful = [trial for trial in trials if trial.f1.any()]
    f1 = np.zeros((len(useful), max(len(trial.f1) for trial in useful)))
    evidence, padding = np.zeros((*f1.shape, len(EVIDENCE))), np.full(f1.shape, -np.inf)
    for row, trial in enumerate(useful):
        count = len(trial.f1)
        evidence[row, :count], f1[row, :count], padding[row, :count] = trial.evidence / scale, trial.f1, 0

    def loss(weights: np.ndarray) -> float:
        expected = (softmax(evidence @ weights + padding, axis=1) * f1).sum(axis=1)
        return -np.log(expected + 0.05).sum() + PENALTY * weights @ weights  # 0.05 bounds a hopeless question's cost

    return minimize(loss, np.zeros(len(EVIDENCE)), bounds=POSITIVE).x / scale


def fit(trials: Sequence[Trial], one_model: bool) -> Calibration:
    """Training rows have one gold answer where people accept several, so an F1 of a half counts as wholly right."""
    scale = np.concatenate([trial.evidence for trial in trials]).std(axis=0) + 1e-6
    ranking = fit_ranking(trials, scale)
    firsts = [(trial.evidence @ ranking).argmax() for trial in trials]
    used = np.array([one_model or name != "odds" for name in EVIDENCE])  # models share no scale of odds
    evidence = np.array([trial.evidence[first] for trial, first in zip(trials, firsts, strict=True)]) * used / scale
    right = np.array([min(2 * trial.f1[first], 1) for trial, first in zip(trials, firsts, strict=True)])
    mean = evidence.mean(axis=0)

    def loss(weights: np.ndarray) -> float:
        odds = (evidence - mean) @ weights[1:] + weights[0]
        return (np.logaddexp(0, odds) - right * odds).sum() + PENALTY * weights[1:] @ weights[1:]

    bias, *weights = minimize(loss, np.zeros(1 + len(EVIDENCE)), bounds=[(None, None), *POSITIVE]).x
    bias -= mean @ weights
    scores, kinds = expit(evidence @ weights + bias), np.array([trial.kind * (trial.file == 0) for trial in trials])
    threshold = np.floor(100 * np.quantile(scores[kinds == "large"], 1 - ANSWERED)).clip(1) / 100
    return Calibration(ranking, np.array(weights) * used / scale, float(bias), float(threshold))


def gather(args: argparse.Namespace) -> list[Trial]:
    unseen = [hold_out(read_rows(file), RunArguments.held_out_share)[1] for file in args.held_out]
    first, *others = *unseen, *map(read_rows, args.files)
    share = args.questions // (2 if others else 1)
    sets = [(first, share), *((rows, share // len(others)) for rows in others)]
    trials: list[Trial] = []
    for number, model in enumerate(args.model or [None]):
        with ExitStack() as stack:
            answerer = load_answerer(model, backend=args.backend)
            if args.cache:
                remember_logits(answerer, stack.enter_context(shelve.open(f"{args.cache}-{number}")))
            for file, (rows, count) in enumerate(sets):
                trials += run_trials(answerer, rows, count, file)
    return trials


def parse(arguments: Sequence[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="*", help="rows that the model has not seen")
    parser.add_argument("--held_out", type=Path, nargs="+", default=[], help="training files, for their held-out rows")
    parser.add_argument("--model", action="append", help="default: the bundled reader. Several get one general fit.")
    parser.add_argument("--backend")
    parser.add_argument("--questions", type=int, default=5000, help="for each model")
    parser.add_argument("--cache", help="a file that keeps the logits for the next run")
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args(arguments)
    if not (args.held_out or args.files):
        parser.error("Give a file of questions, or --held_out and a training file.")
    return args


def main() -> None:
    args = parse()
    trials = gather(args)
    fitted, models = fit(trials, len(args.model or [None]) == 1), args.model or [BUNDLED_READER]
    record: dict[str, Any] = {
        "ranking": dict(zip(EVIDENCE, fitted.ranking.round(4).tolist(), strict=True)),
        "confidence": dict(zip(EVIDENCE, fitted.confidence.round(4).tolist(), strict=True)),
        "bias": round(fitted.bias, 4),
        "threshold": fitted.threshold,
        "questions": len(trials),
        "files": [file.name for file in (*args.held_out, *args.files)],
    }
    if (weights := Path(models[0], "model.safetensors")).is_file():
        record["weights_sha256"] = hashlib.sha256(weights.read_bytes()).hexdigest()
    else:
        record["models"] = models
    args.output.write_text(json.dumps(record, indent=2) + "\n")
    print(f"Wrote {args.output}")


if __name__ == "__main__":
    main()
