"""Reading word vectors."""

import gzip
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_mpcn.data.vectors import read_vectors

PLAIN = "the 0.5 -1\nCafé 2 3e-2\n1990 .25 4\n"
WORDS = ["the", "Café", "1990"]
TABLE = np.array([[0.5, -1], [2, 0.03], [0.25, 4]], np.float32)
LONG = "".join(f"w{n} {n} 1\n" for n in range(10_000))


@pytest.fixture
def write(tmp_path):
    def write(content, name="vectors.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def assert_plain(vectors):
    assert vectors.words == WORDS
    np.testing.assert_array_equal(vectors.table, TABLE, strict=True)
    assert vectors.table.flags.writeable  # torch.from_numpy warns otherwise


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        "3 2\n" + PLAIN,
        "\ufeff3 2\n" + PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", " \n\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(" ", "\t"),
        PLAIN.replace(" ", "  ").rstrip(),
        PLAIN + "the 9 9\n",
    ],
)
def test_forms_of_one_table(write, content):
    assert_plain(read_vectors(write(content)))


@pytest.mark.parametrize(
    "word", ['"', "nan", "null", "#", "##", "7", "new york", ". . .", "a\u00a0b", "\u00a0", "\x85"]
)
def test_awkward_words_first_and_later(write, word):
    assert read_vectors(write(f"{word} 1 2\nx 3 4\n")).words == [word, "x"]
    vectors = read_vectors(write(f"x 3 4\n{word} 1 2\n"))
    assert (vectors.words, vectors.table.tolist()) == (["x", word], [[3, 4], [1, 2]])


def test_archives(write, tmp_path):
    assert_plain(read_vectors(write(gzip.compress(PLAIN.encode()), "vectors.txt.gz")))
    assert_plain(read_vectors(zipped(tmp_path / "one.zip", {"v/": "", "v/a.txt": PLAIN, "__MACOSX/v/._a.txt": "?"})))


def test_zip_of_several_tables_says_how_to_choose(tmp_path):
    archive = zipped(tmp_path / "two.zip", {"a.txt": "x 1 2 3\n", "b.txt": PLAIN})
    assert_plain(read_vectors(f"{archive}/b.txt"))
    for unclear in (archive, archive / "c.txt"):
        with pytest.raises(ValueError, match=r"holds a\.txt, b\.txt\. Choose one, as in .*two\.zip.a\.txt"):
            read_vectors(unclear)


def test_stanford_name_picks_its_member(tmp_path, monkeypatch):
    archive = zipped(tmp_path / "glove.6B.zip", {"glove.6B.50d.txt": "x 1\n", "glove.6B.100d.txt": PLAIN})
    hub = {("stanfordnlp/glove", "glove.6B.zip"): str(archive)}
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *address: hub[address])
    assert_plain(read_vectors("glove.6B.100d"))


def test_unknown_name_lists_the_known_ones():
    with pytest.raises(FileNotFoundError, match=r"glove\.6B\.60d is neither .* glove\.6B\.50d"):
        read_vectors("glove.6B.60d")


def test_max_words_counts_distinct_words_and_reads_no_further(write):
    assert read_vectors(write("a 1 2\na 3 4\nb 5 6\nbroken\n"), max_words=2).table.tolist() == [[1, 2], [5, 6]]
    assert read_vectors(write(LONG), max_words=5000).table[:, 0].tolist() == list(range(5000))
    assert_plain(read_vectors(write(PLAIN), max_words=100))
    with pytest.raises(ValueError, match="max_words is 0"):
        read_vectors(write(PLAIN), max_words=0)


MISTAKES = [
    ("<!DOCTYPE html>\n<h1>Not Found</h1>\n", ", line 1: expected a word"),
    (PLAIN + "short 1\n", ", line 4: 1 numbers, but earlier lines have 2"),
    (PLAIN + "long 1 2 3\n", ", line 4: 3 numbers, but earlier lines have 2"),
    ("3 5\n" + PLAIN, ", line 2: 2 numbers, but earlier lines have 5"),
    (PLAIN + "gap  1\n", ", line 4: "),
    ("a nan 1\n", ", line 1: 'nan' is not a finite number"),
    (PLAIN + "\nb 1 -inf\n", ", line 5: '-inf' is not a finite number"),
    (PLAIN + "b 1e60 1\n", ", line 4: '1e60' is not a finite number"),
    (PLAIN + "b 0,5 1\n", ", line 4: '0,5' is not a finite number"),
    (PLAIN.encode("cp1252"), ", line 2: not UTF-8"),
    ("", ": no word vectors"),
    ("3 2\n", ": no word vectors"),
]


@pytest.mark.parametrize(("content", "message"), MISTAKES, ids=[message for _, message in MISTAKES])
def test_a_mistake_names_the_file_and_line(write, content, message):
    with pytest.raises(ValueError, match=rf"vectors\.txt{message}"):
        read_vectors(write(content))


def test_download_cut_short(write, tmp_path):
    whole = {"cut.txt.gz": gzip.compress(LONG.encode()), "cut.zip": zipped(tmp_path / "a", {"a": LONG}).read_bytes()}
    for name, content in whole.items():
        with pytest.raises(ValueError, match=f"{name}: .* cut short"):
            read_vectors(write(content[: len(content) // 2], name))


@given(
    st.dictionaries(
        st.text(st.characters(codec="utf-8", exclude_characters=" \t\r\n\ufeff"), min_size=1),
        st.tuples(*[st.floats(width=32, allow_nan=False, allow_infinity=False)] * 3),
        min_size=1,
    )
)
def test_any_table_survives_a_file(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any-vectors.txt"
    path.write_bytes("".join(f"{word} {x} {y} {z}\n" for word, (x, y, z) in rows.items()).encode())
    words, table = read_vectors(path)
    assert list(zip(words, map(tuple, table.tolist()), strict=True)) == list(rows.items())


@pytest.mark.parametrize("bad", [b"caf\xe9 1 2", b"short 1", b"b nan 1", b"b 0,5 1"])
@pytest.mark.parametrize("place", [0, 30])
def test_a_bad_line_is_skipped_and_listed(write, caplog, bad, place):
    lines = LONG.encode().splitlines()[:100]
    lines.insert(place, bad)
    words, table = read_vectors(write(b"\n".join(lines)), max_words=60)
    assert words == [f"w{n}" for n in range(60)] and table[:, 0].tolist() == list(range(60))
    assert "1 of 61 lines skipped" in caplog.text and f"line {place + 1}: " in caplog.text


def test_many_bad_lines_stop_it_and_five_are_shown(write):
    with pytest.raises(ValueError, match="300 of 10,300 lines are bad") as error:
        read_vectors(write(LONG + "short 1\n" * 300))
    assert "line 10005:" in str(error.value) and "line 10006" not in str(error.value)


def test_a_packed_file_is_held_to_the_limit(write, monkeypatch):
    monkeypatch.setattr("hf_mpcn.data.files.MAX_UNPACKED_BYTES", 1000)
    for max_words in (None, 2):
        with pytest.raises(ValueError, match="unpacks to more than"):
            read_vectors(write(gzip.compress(b"a 1 2\n" * 500_000), "vectors.txt.gz"), max_words)
