"""Passages in a tantivy index. A passage that several documents hold is stored once, with each of its places."""

import hashlib
import json
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import tantivy
from tantivy import Filter, Occur, Query

from ..readers.pipeline_edges import whole_characters
from .passages import Place

BATCH_CHARACTERS = 10_000_000  # are committed together, which bounds memory and the work that a kill loses
DEAD_SHARE = 0.1  # of removed passages, which count in tantivy's statistics, at which the index is written afresh

_ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    .filter(Filter.remove_long(64))
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .filter(Filter.stemmer("english"))
    .build()
)


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("terms", tokenizer_name="english", index_option="freq")
    builder.add_bytes_field("record", stored=True)
    builder.add_boolean_field("is_passage", indexed=True)
    builder.add_integer_field("key", indexed=True, fast=True)  # a passage's digest, or a document's stamp
    builder.add_integer_field("sources", indexed=True)
    builder.add_integer_field("characters", fast=True)
    return builder.build()


_SCHEMA = _schema()
_PASSAGES, _SOURCES = (Query.term_query(_SCHEMA, "is_passage", value) for value in (True, False))


class Passage(NamedTuple):
    text: str
    places: list[Place]


class Source(NamedTuple):
    """A document on its way into the index."""

    key: int
    characters: int
    passages: Iterable[tuple[str, Place]] = ()
    problem: str = ""  # why it has no characters; kept so that it is not tried again


def digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True)


def terms_of(text: str) -> list[str]:
    """A text's words as the index has them: stemmed, in lower case and without accents."""
    return _ANALYZER.analyze(_searchable(text))


def _searchable(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", whole_characters(text))


class PassageIndex:
    """In memory, or in `folder`. It shows the passages as they were when it was opened or last updated."""

    def __init__(self, folder: Path | None = None) -> None:
        self._index = tantivy.Index(_SCHEMA, None if folder is None else str(folder))
        self._index.register_tokenizer("english", _ANALYZER)
        self._index.config_reader("manual")
        self._reload()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is in memory, and holds these passages whatever has become of their files."""
        return _in_memory, (list(map(self._passage, self._all(_PASSAGES))),)

    def sources(self) -> dict[int, int]:
        """The characters of each document, by its key."""
        found = self._all(_SOURCES)
        keys, sizes = (self._searcher.fast_field_values(name, found) if found else [] for name in ("key", "characters"))
        return dict(zip(keys, sizes, strict=True))  # type: ignore[arg-type]

    def problem(self, key: int) -> str:
        [address] = self._top(Query.term_query(_SCHEMA, "key", key).and_must_match(_SOURCES), 1)
        return json.loads(self._searcher.doc(address)["record"][0])

    def frequency(self, term: str) -> int:
        return self._searcher.doc_freq("terms", term)

    def search(self, terms: Iterable[str], limit: int) -> list[Passage]:
        """The passages with the best BM25 for these terms. If too few hold any, others make up the number."""
        query = Query.boolean_query([(Occur.Should, Query.term_query(_SCHEMA, "terms", t, "freq")) for t in terms])
        found = self._top(query, limit)
        if len(found) < min(limit, self.size):
            found += self._top(_PASSAGES.and_must_not_match(query), limit - len(found))
        return list(map(self._passage, found))

    def update(self, added: Iterable[Source], removed: Collection[int] = ()) -> None:
        """A document comes or goes in one commit with all of its passages, so a kill leaves no half of one."""
        if removed:
            self._remove(set(removed))
        passages: dict[str, list[Place]] = {}
        sources: list[Source] = []
        waiting = 0
        for source in added:
            seen = set()
            for text, place in source.passages:
                if (text, place.title) not in seen:
                    seen.add((text, place.title))
                    passages.setdefault(text, []).append(place)
            sources.append(source._replace(passages=()))
            if (waiting := waiting + source.characters) >= BATCH_CHARACTERS:
                self._add(passages, sources)
                passages, sources, waiting = {}, [], 0
        if sources:
            self._add(passages, sources)

    def _add(self, passages: dict[str, list[Place]], sources: list[Source]) -> None:
        known = Query.term_set_query(_SCHEMA, "key", list(map(digest, passages))) if self.size else Query.empty_query()
        for text, places in map(self._passage, self._all(known)):
            passages[text][:0] = places
        self._commit(known, map(Passage, passages, passages.values()), sources)

    def _remove(self, removed: set[int]) -> None:
        query = Query.term_set_query(_SCHEMA, "sources", list(removed))
        touched = self._all(query)
        dead = self._searcher.doc_freq("is_passage", True) - self.size + len(touched)
        sources = []
        if dead > DEAD_SHARE * self.size:
            touched, query = self._all(_PASSAGES), Query.all_query()
            sizes = {key: size for key, size in self.sources().items() if key not in removed}
            sources = [Source(key, size, (), "" if size else self.problem(key)) for key, size in sizes.items()]
        query = query.or_should_match(Query.term_set_query(_SCHEMA, "key", list(removed)))
        passages = map(self._passage, touched)
        kept = (Passage(text, [at for at in places if at.source not in removed]) for text, places in passages)
        self._commit(query, (passage for passage in kept if passage.places), sources)

    def _commit(self, deleted: Query, passages: Iterable[Passage], sources: list[Source]) -> None:
        """Delete, then add passages and documents, all or nothing."""
        writer = self._index.writer(heap_size=64_000_000, num_threads=1)  # one thread keeps the order of ties
        try:
            writer.delete_documents_by_query(deleted)
            for text, places in passages:
                entry = _entry(digest(text), is_passage=True)
                words = dict.fromkeys(word for place in places for word in place.title.split())
                entry.add_text("terms", _searchable(" ".join([*words, text])))
                entry.add_bytes("record", json.dumps([text, places]).encode())
                for key in {place.source for place in places}:
                    entry.add_integer("sources", key)
                writer.add_document(entry)
            for source in sources:
                entry = _entry(source.key, is_passage=False)
                entry.add_integer("characters", source.characters)
                entry.add_bytes("record", json.dumps(source.problem).encode())
                writer.add_document(entry)
            writer.commit()
        finally:
            writer.wait_merging_threads()  # which also gives up the writer's lock
        self._reload()

    def _reload(self) -> None:
        self._index.reload()
        self._searcher = self._index.searcher()
        self.size: int = self._searcher.search(_PASSAGES, 1).count  # type: ignore[attr-defined]

    def _top(self, query: Query, limit: int) -> list[tantivy.DocAddress]:
        return [address for _, address in self._searcher.search(query, max(limit, 1), count=False).hits]

    def _all(self, query: Query) -> list[tantivy.DocAddress]:
        return self._top(query, self._searcher.search(query, 1).count)  # type: ignore[attr-defined]

    def _passage(self, address: tantivy.DocAddress) -> Passage:
        text, places = json.loads(self._searcher.doc(address)["record"][0])
        return Passage(text, [Place(*place) for place in places])


def _in_memory(passages: list[Passage]) -> PassageIndex:
    index = PassageIndex()
    index._commit(Query.empty_query(), passages, [])
    return index


def _entry(key: int, is_passage: bool) -> tantivy.Document:
    entry = tantivy.Document()
    entry.add_integer("key", key)
    entry.add_boolean("is_passage", is_passage)
    return entry
