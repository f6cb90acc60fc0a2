import os
import pickle
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest

from hf_mpcn.search import files, index, progress
from hf_mpcn.search.collection import Collection
from tests.helpers.documents import TEXTS, bundled, docx, paragraph, pdf, write_folder

BUILT = "When was the lighthouse built?"
NOTES = {f"docs/{number}.txt": f"Crate {number} of salt went to the depot." for number in range(30)}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def loaded(monkeypatch):
    """The paths that have been read."""
    paths, load = [], files.load_document
    monkeypatch.setattr(files, "load_document", lambda path, *more: paths.append(path) or load(path, *more))
    return paths


def write(contents):
    write_folder(Path(), contents)


def ask(question=BUILT, paths="docs", **keywords):
    return bundled().rank(question, Collection.from_files(paths, **keywords))[0]


def test_each_format_gives_its_file_place_and_sentence():
    write(
        {
            "docs/a.md": "# Light\n\nThe lighthouse was built in **1871**. It is [white](http://a.example).",
            "docs/deep/er/b.pdf": pdf(["Timetable"], ["The ferry carries twelve cars."]),
            "docs/c.docx": docx(paragraph("Fruit") + paragraph("The pears ripen in September.")),
            "docs/d.HTML": "<h1>Bread</h1>\n\n<p>The bakery is owned by <i>Ida Voss</i>.",
        }
    )
    before = sorted(Path().rglob("*"))
    documents = Collection.from_files(["docs"])
    for question, expected in {
        BUILT: {"file": "docs/a.md", "line": 3, "sentence": "The lighthouse was built in 1871."},
        "How many cars?": {"file": "docs/deep/er/b.pdf", "page": 2, "sentence": "The ferry carries twelve cars."},
        "When do pears ripen?": {"file": "docs/c.docx", "line": 2, "sentence": "The pears ripen in September."},
        "Who owns the bakery?": {"file": "docs/d.HTML", "line": 3, "sentence": "The bakery is owned by Ida Voss."},
    }.items():
        [found] = bundled().rank(question, documents)
        assert dict(list(found.items())[5:]) == expected and documents.files[found["document"]] == found["file"]
        assert documents.text(found["document"])[found["start"] : found["end"]] == found["answer"]
    assert sorted(Path().rglob("*")) == before


def test_an_answer_has_none_of_the_markup_that_it_spans():
    write({"docs/a.md": (source := "The first keeper was [Ada](people.md) Moreno, who came in 1871.")})
    found = ask("Who was the first keeper?")
    assert (found["answer"], source[found["start"] : found["end"]]) == ("Ada Moreno", "Ada](people.md) Moreno")


def test_a_file_is_read_once_by_any_path_or_link(loaded):
    write({"docs/a.txt": TEXTS[0], "docs/x/b.txt": TEXTS[1]})
    Path("docs/0-soft.txt").symlink_to("a.txt")
    Path("docs/x/loop").symlink_to("..")
    os.link("docs/a.txt", "docs/x/hard.txt")
    assert Collection.from_files(["docs", "./docs/x/../a.txt", Path("docs/a.txt").absolute(), "docs/x"]).files == loaded
    assert loaded == ["docs/a.txt", "docs/x/b.txt"]


def test_hidden_files_are_left_out_and_unreadable_ones_are_named(caplog):
    bad = {"docs/scan.pdf": pdf([]), "docs/locked.pdf": pdf(["x"], password=True), "docs/logo.png": b"\x89PNG"}
    write({"docs/a.txt": TEXTS[0], "docs/.env": "x", "docs/.git/b.txt": "x", "docs/~$c.docx": "x", **bad})
    Path("docs/gone.txt").symlink_to("nowhere")
    os.mkfifo("docs/pipe.txt")
    assert Collection.from_files("docs").files == ["docs/a.txt"]
    assert len(caplog.messages) == 4 and all(name in caplog.text for name in [*bad, "docs/gone.txt"])
    assert Collection.from_files("docs/.env").files == ["docs/.env"]


def test_an_index_names_an_unreadable_file_each_time_but_tries_it_once(loaded):
    write({"docs/a.txt": TEXTS[0], "docs/b.txt": TEXTS[1], "docs/old.doc": "x"})
    first = Collection.from_files("docs", index="index").skipped
    Path("docs/b.txt").unlink()
    assert Collection.from_files("docs", index="index").skipped == first and first[0].startswith("docs/old.doc is")
    assert loaded.count("docs/old.doc") == 1


def test_a_parser_that_crashes_costs_only_its_file(monkeypatch):
    write({"docs/a.txt": TEXTS[0], "docs/b.html": "<p>x"})
    monkeypatch.setattr("hf_mpcn.search.loader_html.load", lambda *_: [][0])
    assert Collection.from_files("docs").skipped[0].startswith("docs/b.html cannot be read: IndexError")


def test_long_work_shows_progress(capsys, monkeypatch):
    write({"docs/a.txt": TEXTS[0] * 1000})
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    Collection.from_files("docs")
    assert "Indexing: 100%" in capsys.readouterr().err


def test_a_file_name_helps_to_find_its_passage():
    write(
        {
            f"docs/{name}.txt": f"The warranty lasts {years} years."
            for name, years in [("HeronKettle", 2), ("otter_fan", 5)]
        }
    )
    assert [ask(f"How long is the {name} warranty?")["answer"][0] for name in ("heron", "otter")] == ["2", "5"]


def test_too_many_files_are_refused_before_any_is_read(loaded, monkeypatch):
    write(NOTES)
    monkeypatch.setattr(files, "MAX_FILES", 29)
    with pytest.raises(ValueError, match="over 29, the limit"):
        Collection.from_files("docs")
    assert not loaded


@pytest.mark.parametrize("others", [{}, NOTES], ids=["written afresh", "updated in place"])
def test_an_index_follows_the_files_and_reads_only_what_changed(loaded, others):
    def update(*read):
        loaded.clear()
        found = ask(index="docs/index")
        assert loaded == list(read)
        return found["answer"], found["file"]

    write({"docs/a.txt": TEXTS[0], "docs/b.txt": TEXTS[0], "docs/c.txt": TEXTS[1], **others})
    ask(index="docs/index")
    assert update() == ("1871", "docs/a.txt")
    Path("docs/a.txt").unlink()
    assert update() == ("1871", "docs/b.txt")
    times = Path("docs/b.txt").stat()
    write({"docs/b.txt": TEXTS[0].replace("1871", "1902")})
    os.utime("docs/b.txt", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert update("docs/b.txt") == ("1902", "docs/b.txt")
    Path("docs/b.txt").rename("docs/d.txt")
    assert update("docs/d.txt") == ("1902", "docs/d.txt")
    kept, fresh = ask(index="docs/index"), ask(paths=list(Path("docs").glob("*.txt")))
    assert kept["score"] == pytest.approx(fresh["score"], abs=0.02)


def test_an_index_reads_again_only_the_files_whose_loader_has_changed(loaded, monkeypatch):
    write({"docs/a.txt": TEXTS[0], "docs/b.html": TEXTS[1]})
    with monkeypatch.context() as patch:
        patch.setattr(files, "LOADER_REVISIONS", {})
        ask(index="index")
    assert ask(index="index")["file"] == "docs/a.txt"
    assert loaded == ["docs/a.txt", "docs/b.html", "docs/b.html"]


def test_an_index_is_private_and_never_takes_over_a_folder():
    write({"docs/a.txt": TEXTS[0], "mine/letter.txt": "Dear Ada"})
    Path("index").mkdir()
    ask(index="index")
    assert {stat.S_IMODE(path.stat().st_mode) for path in [Path("index"), *Path("index").rglob("*")]} == {0o600, 0o700}
    for folder in ("mine", "mine/letter.txt", "docs"):
        with pytest.raises(ValueError, match="folder for the index"):
            ask(index=folder)
    assert [path.name for path in Path("mine").iterdir()] == ["letter.txt"]


@pytest.mark.parametrize("pattern", ["format-version", "passages/meta.json", "passages/*.store"])
def test_an_index_of_another_version_or_a_damaged_one_is_built_again(pattern, caplog):
    write({"docs/a.txt": TEXTS[0]})
    expected = ask(index="index")
    next(Path("index").glob(pattern)).write_text("99")
    assert ask(index="index") == expected and "built again" in caplog.text


def test_an_index_survives_a_kill_and_keeps_the_work_done(loaded):
    write({"docs/z.txt": TEXTS[0], **NOTES})
    script = """if True:
        import os
        from hf_mpcn.search import collection, index
        index.BATCH_CHARACTERS, entry, calls = 300, index._entry, iter(range(40))
        index._entry = lambda *a, **k: entry(*a, **k) if next(calls, None) is not None else os.kill(os.getpid(), 9)
        collection.Collection.from_files("docs", index="index")
    """
    root = str(Path(index.__file__).parents[2])
    assert subprocess.run([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": root}).returncode == -9
    found = ask(index="index")
    assert 0 < len(loaded) < len(NOTES) and found == ask()


def test_several_updates_at_once_each_see_their_own_files():
    write({f"docs/{number}.txt": text for number, text in enumerate(TEXTS)})
    with ThreadPoolExecutor(4) as pool:
        collections = list(pool.map(lambda n: Collection.from_files(f"docs/{n}.txt", index="index"), range(4)))
    assert [bundled().rank("What?", one)[0]["file"] for one in collections] == [f"docs/{n}.txt" for n in range(4)]


def test_a_shells_star_may_bring_the_index_and_a_broken_link():
    write({"a.txt": TEXTS[0]})
    Path("gone.txt").symlink_to("nowhere")
    for _ in range(2):
        documents = Collection.from_files(sorted(Path().iterdir()), index="index")
        assert documents.files == ["a.txt"] and documents.skipped == ["gone.txt: No such file or directory."]


def test_a_copy_holds_the_files_as_they_were(monkeypatch):
    write({"docs/b.txt": TEXTS[0], "docs/c.pdf": pdf([TEXTS[1]])})
    documents = Collection.from_files("docs", index="index")
    pickled = pickle.dumps(documents)
    write({"docs/a.txt": TEXTS[0].replace("1871", "1902")})
    monkeypatch.chdir("docs")
    assert bundled().rank(BUILT, pickle.loads(pickled), top_k=3) == bundled().rank(BUILT, documents, top_k=3)
    assert not Path("index").exists()


def test_a_files_text_is_the_one_that_the_offsets_count_in(monkeypatch):
    write({"a.txt": TEXTS[0], "other/a.txt": TEXTS[1]})
    documents = Collection.from_files("a.txt")
    monkeypatch.chdir("other")
    assert documents.text(0) == TEXTS[0]
    write({"../a.txt": "New. " + TEXTS[0]})
    with pytest.raises(ValueError, match=r"a\.txt has changed"):
        documents.text(0)


def test_an_index_follows_a_link_to_a_file_of_the_same_size_and_age():
    write({"v1/a.txt": TEXTS[0], "v2/a.txt": TEXTS[0].replace("1871", "1902")})
    for _ in range(100):  # until both fall in one tick of the clock
        for version in ("v1", "v2"):
            os.utime(f"{version}/a.txt", (0, 0))
        if len({Path(version, "a.txt").stat().st_ctime_ns for version in ("v1", "v2")}) == 1:
            break
    for version, year in [("v1", "1871"), ("v2", "1902")]:
        Path("docs").symlink_to(version)
        assert ask(index="index")["answer"] == year
        Path("docs").unlink()


@pytest.mark.parametrize("failure", [MemoryError(), ChildProcessError("docs/b.html was not read.")])
def test_an_index_tries_a_file_again_after_a_passing_failure(failure, monkeypatch):
    write({"docs/a.txt": TEXTS[0], "docs/b.html": "<p>x"})
    with monkeypatch.context() as patch:
        patch.setattr("hf_mpcn.search.loader_html.load", Mock(side_effect=failure))
        assert Collection.from_files("docs", index="index").skipped[0].startswith("docs/b.html")
    assert Collection.from_files("docs", index="index").files == ["docs/a.txt", "docs/b.html"]


@pytest.mark.parametrize("suffix", ["store", "term", "idx", "fast"])
def test_an_index_with_overwritten_bytes_is_built_again(suffix, caplog):
    write({"docs/a.txt": TEXTS[0]})
    expected = ask(index="index")
    assert ask(index="index") == expected and not caplog.text
    with next(Path("index/passages").glob(f"*.{suffix}")).open("r+b") as file:
        file.write(b"\xff" * 16)
    assert ask(index="index") == expected and "built again" in caplog.text
