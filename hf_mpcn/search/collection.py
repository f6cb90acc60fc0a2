"""Many documents, indexed once, of which a question reads only the passages that match it."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from ..data.files import StrPath, check_encoding
from ..readers.pipeline_edges import whole_characters
from ..readers.pipeline_spans import Prediction, empty_answer
from ..readers.pipeline_tokens import check_size
from .calibration import Calibration
from .candidates import Candidate, Span, read_matches
from .documents import MARKDOWN, MAX_FILE_BYTES, Document
from .files import TEXT_SUFFIXES, File, Listing, describe, load_files, outwait_clock
from .index import PassageIndex, Source
from .passages import cut_passages
from .progress import with_progress
from .query import Match, Question

logger = logging.getLogger(__name__)

MAX_CHARACTERS = 1_000_000_000
READ = 10  # passages for each question; on held-out articles, more find nothing more
MOST_READ = 100  # however high `top_k` is, since each passage gives that many spans
READ_WHEN_ASSISTED = 3


class Collection:
    """Texts or files, cut into passages and indexed, for `qa.rank(question, collection)`.

    An answer's `score` estimates the chance that it is right, and `handle_impossible_answer=True` gives the empty
    answer when the best is too low. `document` counts texts in the order given. Threads can share a collection.

    Args:
        texts: The documents. Paragraphs are separated by blank lines, and a short first line is taken as a title.

    >>> harbour = Collection(["The mill grinds rye.", "The ferry leaves at noon."])
    >>> qa.rank("When does the ferry leave?", harbour)[0]["document"]
    1
    """

    def __init__(self, texts: Iterable[str]) -> None:
        if isinstance(texts, str | bytes | os.PathLike | Mapping):
            raise TypeError(
                f"Collection takes a list of texts, not a {type(texts).__name__}. For files, use Collection.from_files."
            )
        self._texts = list(texts)
        for number, text in enumerate(self._texts):
            if not isinstance(text, str):
                raise ValueError(f"Text {number} has type {type(text).__name__}. Pass strings, or use from_files.")
        if not any(text and not text.isspace() for text in self._texts):
            raise ValueError("There is no text to search. Give the collection at least one document.")
        total = _check_total(sum(map(len, self._texts)))
        self._files: list[File] = []
        self._encoding: str | None = None
        self._working_folder = Path()
        self.files: list[str] = []
        self.skipped: list[str] = []
        self._numbers: Sequence[int] | Mapping[int, int] = range(len(self._texts))
        self._index = PassageIndex()
        sources = (Source(key, len(text), cut_passages(Document(text), key)) for key, text in enumerate(self._texts))
        self._index.update(with_progress(((source, source.characters) for source in sources), total))

    @classmethod
    def from_files(
        cls, paths: StrPath | Iterable[StrPath], index: StrPath | None = None, encoding: str | None = None
    ) -> "Collection":
        """The text, Markdown, HTML, PDF and Word files under `paths`, as they are now.

        Answers also have `file`, `sentence`, and `line` or `page`. `files` lists what was read, and `skipped` says
        what could not be, which is logged too.

        Args:
            paths: Files, and folders to take with their sub-folders but without hidden files.
            index: A folder to keep the index in, so that only new and changed files are read the next time. Without
                it, nothing is written.
            encoding: That of text files, if it is not UTF-8.

        >>> handbook = Collection.from_files(["handbook/"], index=".handbook-index")
        """
        paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        check_encoding(encoding)
        if index is not None and {Path(path).resolve() for path in paths} == {Path(index).resolve()}:
            raise ValueError(f"{index} holds the documents. Choose another folder for the index.")
        listing = Listing(paths, encoding, without=index)
        plain = (file for file in listing.files if file.suffix in TEXT_SUFFIXES)
        _check_total(sum(file.size for file in plain if file.size <= MAX_FILE_BYTES))
        self = cls.__new__(cls)
        self._texts, self._encoding, self.skipped = [], encoding, listing.problems
        self._working_folder = Path.cwd()
        if index is None:
            opened: Any = nullcontext(PassageIndex())
        else:
            from .index_folder import open_index

            opened = open_index(Path(index))
        with opened as self._index:
            known, stamps = self._index.sources(), {file.stamp for file in listing.files}
            new = [file for file in listing.files if file.stamp not in known]
            if index is not None:
                outwait_clock(new)
            sources = self._read(new, sum(size for stamp, size in known.items() if stamp in stamps))
            self._index.update(with_progress(sources, sum(file.size for file in new)), known.keys() - stamps)
            known = self._index.sources()
        self._files = [file for file in listing.files if known.get(file.stamp)]
        self.files = [file.path for file in self._files]
        self._numbers = {file.stamp: number for number, file in enumerate(self._files)}
        unread = (file for file in listing.files if known.get(file.stamp) == 0)
        self.skipped += [file.path + self._index.problem(file.stamp) for file in unread]
        self._report(paths, listing.other_kinds)
        return self

    def __len__(self) -> int:
        return len(self.files or self._texts)

    def __repr__(self) -> str:
        return f"<Collection of {len(self):,} documents in {self._index.size:,} passages>"

    def text(self, document: int) -> str:
        """The text that an answer's `start` and `end` count in. A file is read again, so it must not have changed."""
        if not self.files:
            return self._texts[document]
        now = Listing([self._working_folder / self.files[document]], self._encoding).files
        if [file.stamp for file in now] != [self._files[document].stamp]:
            raise ValueError(f"{self.files[document]} has changed since it was read. Call from_files again.")
        [(_, loaded)] = load_files(now, self._encoding)
        if isinstance(loaded, Exception):
            raise loaded
        return loaded.text

    def rank(self, answerer: Any, question: str, **keywords: Any) -> list[Prediction]:
        """What `answerer.rank(question, self, **keywords)` returns."""
        decoding = answerer.settings(keywords)[2]
        calibration, top_k = Calibration.for_model(answerer.config), decoding.get("top_k", 1)
        leading = READ if getattr(answerer, "assistant", None) is None else READ_WHEN_ASSISTED
        scored = _best_first(self.candidates(answerer, question, **keywords), calibration, leading)
        spans = [(score * span.share, one.match, span) for score, one in scored for span in one.spans]
        answers: dict[tuple[int, ...], Prediction] = {}
        for score, match, span in sorted(spans, key=lambda scored_span: -scored_span[0]):
            if len(answers) < top_k:  # passages overlap, so a span can be found twice
                answer = self._answer(match, span, score)
                answers.setdefault((answer["document"], answer["start"], answer["end"]), answer)
        found, best = list(answers.values()), scored[0][0] if scored else 0.0
        if decoding.get("handle_impossible_answer") and calibration.abstains(best, decoding.get("no_answer_shift", 0)):
            found.insert(0, empty_answer(1 - best) | {"document": None} | ({"file": None} if self.files else {}))
        return found[:top_k]

    def candidates(self, answerer: Any, question: str, **keywords: Any) -> list[Candidate]:
        """The passages that `rank` chooses among, each with its spans and evidence."""
        check_size(question, "The question")
        if not question.strip():
            raise ValueError("The question is empty. Give it some text.")
        top_k = answerer.settings(keywords)[2].get("top_k", 1)
        helper = getattr(getattr(answerer, "assistant", None), "helper", None)
        asked = Question(question, self._index, partial(_is_word, helper or answerer))
        passages = self._index.search(asked.weights, min(max(READ, top_k), MOST_READ))
        for passage in passages:  # so that the copy which is named does not depend on the index's history
            passage.places.sort(key=lambda place: self._numbers[place.source])
        matches = list(map(asked.match, passages))
        if helper is not None and len(matches) > READ_WHEN_ASSISTED:
            spans = read_matches(helper, asked, matches, self._markdown(matches), {"top_k": 1})
            best = _best_first(spans, Calibration.for_model(helper.config))[: max(READ_WHEN_ASSISTED, top_k)]
            matches = [candidate.match for _, candidate in best]
        return read_matches(answerer, asked, matches, self._markdown(matches), keywords)

    def _markdown(self, matches: Sequence[Match]) -> list[bool]:
        sources = (self._numbers[match.place.source] for match in matches)
        return [bool(self.files) and self._files[number].suffix in MARKDOWN for number in sources]

    def _answer(self, match: Match, span: Span, score: float) -> Prediction:
        text, place, start, end = match.text, match.place, span.start, span.end
        number = self._numbers[place.source]
        answer = {"score": score, "start": place.start + start, "end": place.start + end, "answer": span.sentence[1]}
        answer["document"] = number
        if self.files:
            sentence = " ".join("".join(span.sentence).split())
            answer |= {"file": self.files[number], **place.locate(text, start), "sentence": sentence}
        return answer

    def _read(self, files: Sequence[File], characters: int) -> Iterator[tuple[Source | None, int]]:
        for file, document in load_files(files, self._encoding):
            if isinstance(document, OSError | MemoryError):  # it may pass, so the index does not keep it
                self.skipped.append(describe(document, file.path) or f"{file.path}: Out of memory.")
                yield None, file.size
            elif isinstance(document, Exception):
                named = str(document).startswith(file.path)
                reason = str(document).removeprefix(file.path) if named else f" cannot be read: {document!r}."
                yield Source(file.stamp, 0, problem=reason), file.size
            else:
                characters = _check_total(characters + len(document.text))
                yield Source(file.stamp, len(document.text), cut_passages(document, file.stamp, file.words)), file.size

    def _report(self, paths: Sequence[StrPath], other_kinds: list[str]) -> None:
        if not self.files:
            if len(paths) == len(self.skipped) == 1 and not Path(paths[0]).is_dir():
                raise ValueError(self.skipped[0])
            reasons = " ".join(self.skipped[:3]) or "Give text, Markdown, HTML, PDF or Word files, or their folder."
            raise ValueError(f"There is no text in {_some(list(map(str, paths))) or 'no files'}. {reasons}")
        for problem in self.skipped:
            logger.warning("Skipped: %s", problem)
        if other_kinds:
            logger.warning("Skipped, as not documents by their names: %s.", _some(other_kinds))


def _some(names: Sequence[str], shown: int = 5) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown:,} more" if len(names) > shown else "")


def _check_total(characters: int) -> int:
    if characters > MAX_CHARACTERS:
        raise ValueError(f"The documents hold over {MAX_CHARACTERS:,} characters, a collection's limit. Take fewer.")
    return characters


def _best_first(
    candidates: Sequence[Candidate], calibration: Calibration, leading: int = READ
) -> list[tuple[float, Candidate]]:
    scores = calibration.scores([candidate.evidence for candidate in candidates], leading).tolist()
    return sorted(zip(scores, candidates, strict=True), key=lambda pair: -pair[0])


def _is_word(answerer: Any, word: str) -> bool:
    """Whether the model's vocabulary has it whole."""
    ids = answerer.encoder.backend.encode(" " + whole_characters(word), add_special_tokens=False).ids
    return len(ids) == 1 and ids != answerer.encoder.unknown
