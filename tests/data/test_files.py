"""Packed files, their limits, and bytes as text."""

import gzip
import io
import lzma
import tracemalloc
import zipfile

import pytest

from hf_mpcn.data import files
from hf_mpcn.data.files import decode, read_limited, read_text

BOMB = b"a" * 30_000_000


def zipped(content):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", content)
    return sink.getvalue()


PACKERS = {".gz": gzip.compress, ".xz": lambda content: lzma.compress(content, preset=0), ".zip": zipped}


@pytest.mark.parametrize("suffix", PACKERS)
@pytest.mark.parametrize("limit", [None, 1_000_000])
def test_a_bomb_is_refused_without_being_held(tmp_path, monkeypatch, suffix, limit):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 1_000_000)
    (path := tmp_path / f"a.txt{suffix}").write_bytes(PACKERS[suffix](BOMB))
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=rf"a\.txt{suffix} .* more than .*bytes"):
            read_text(path, limit=limit)
        assert tracemalloc.get_traced_memory()[1] < len(BOMB) / 4
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_large_file_of_ordinary_text_is_no_bomb(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 1000)
    text = " ".join(map(str, range(20_000)))
    (path := tmp_path / f"a.txt{suffix}").write_bytes(PACKERS[suffix](text.encode()))
    assert read_text(path) == text


def test_a_stream_is_read_no_further_than_its_limit():
    assert read_limited(io.BytesIO(b"abc"), "Standard input", 3) == b"abc"
    stream = io.BytesIO(BOMB)
    with pytest.raises(ValueError, match="Standard input holds more than the limit of 3 bytes"):
        read_limited(stream, "Standard input", 3)
    assert stream.tell() < len(BOMB) / 4


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("encoding", [None, "cp1252"])
def test_a_byte_order_mark_names_the_encoding(codec, encoding):
    assert decode("\ufeffZoë\r\n京".encode(codec), "a", encoding) == "Zoë\r\n京"


def test_no_other_encoding_is_guessed():
    content = "One\nZoë’s café".encode("cp1252")
    assert decode(content, "a", "cp1252") == "One\nZoë’s café"
    with pytest.raises(ValueError, match=r"a, line 2: not UTF-8 .* --encoding"):
        decode(content, "a")
    for name in ("ansi-ish", "hex", ""):
        with pytest.raises(ValueError, match="no text encoding named"):
            decode(content, "a", name)
