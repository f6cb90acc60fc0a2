import gzip
import io
import signal
import zipfile

import pytest

from hf_mpcn.search import documents, loader_pdf, loader_word
from hf_mpcn.search.documents import load_document
from hf_mpcn.search.loader_markdown import without_markup
from hf_mpcn.search.passages import cut_passages
from tests.helpers.documents import docx, paragraph, pdf, write_folder


@pytest.fixture
def load(tmp_path):
    yield lambda name, content, encoding=None: load_document(
        str(write_folder(tmp_path, {name: content}) / name), encoding
    )
    loader_pdf.close_workers()


def place_of(word, document):
    text, place = next(passage for passage in cut_passages(document, 0) if word in passage[0])
    return place.locate(text, text.index(word)) | {"title": place.title}


def test_html_is_what_a_browser_shows(load):
    page = """<html><head><title>Port</title><style>p {}</style><script>var a = "code";</script></head>
        <body><nav>Home</nav><div class="toc">Fees</div><h1>Fees</h1><!-- a
        note --><p>A berth   costs
        <b>40</b>&nbsp;euros &amp; up.<span hidden>secret</span></p><p style="display: none">gone</p>
        <table><tr><th>Keeper</th><td><p>Ada</p></td><td>Bo</td></tr></table>Last<br>line</body></html>"""
    document = load("a.html", page)
    assert document.text == "Fees\n\nA berth costs 40 euros & up.\n\nKeeper: Ada; Bo\n\nLast\nline\n\n"
    assert [place_of(word, document)["line"] for word in ("berth", "40", "Ada")] == [3, 4, 5]
    assert place_of("berth", document)["title"] == "Port Fees"


@pytest.mark.parametrize(
    ("head", "codec", "flag"),
    [
        ("", "utf-8", None),
        ("", "utf-16", None),
        ("", "cp1252", "cp1252"),
        ('<meta charset="ISO-8859-1">', "cp1252", None),
        ('<?xml version="1.0" encoding="UTF-8"?>', "utf-8", None),
        ('<meta charset="utf-8">', "utf-8", "cp1252"),
    ],
)
def test_html_has_its_declared_encoding(load, head, codec, flag):
    assert load("a.htm", f"{head}<p>Zoë’s café</p>".encode(codec), flag).text.strip() == "Zoë’s café"


def test_deep_and_long_html_loses_nothing(load):
    document = load("a.html", "<div>" * 1000 + "deep" + "</div>" * 1000 + "<p>x</p>\n" * 70_000 + "<p>last</p>")
    assert document.text.startswith("deep") and place_of("last", document)["line"] == 70_001


def test_nothing_that_a_document_links_to_is_read(load, tmp_path):
    secret = (write_folder(tmp_path, {"secret.txt": "swordfish"}) / "secret.txt").as_uri()
    prolog = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret}">]>'
    for name, content in {
        "a.html": f'{prolog}<p>Kept &e;</p><iframe src="{secret}"></iframe>',
        "a.docx": docx(paragraph("Kept &e;"), prolog),
    }.items():
        text = load(name, content).text
        assert "Kept" in text and "swordfish" not in text


def test_word_has_headings_tables_and_accepted_changes(load):
    changed = (
        "<w:p><w:r><w:t>It costs </w:t></w:r><w:del><w:r><w:delText>30</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>4</w:t></w:r></w:ins><w:r><w:t>0</w:t><w:tab/><w:t>euros.</w:t></w:r></w:p>"
    )
    table = f"<w:tbl><w:tr><w:tc>{paragraph('Keeper')}</w:tc><w:tc>{paragraph('Ada')}</w:tc></w:tr></w:tbl>"
    body = paragraph("Fees", "berschrift1") + changed + table
    document = load("a.docx", docx(body))
    assert document.text == "Fees\n\nIt costs 40\teuros.\n\nKeeper: Ada\n\n"
    assert place_of("40", document) == {"line": 2, "title": "Fees"}
    turned = load("b.docx", docx(body + "<w:p><w:r><w:lastRenderedPageBreak/><w:t>Next</w:t></w:r></w:p>"))
    assert [place_of(word, turned)["page"] for word in ("Ada", "Next")] == [1, 2]


def test_a_tables_cells_take_the_names_of_their_columns(load):
    rows = [("Role", "Name", "Phone"), ("Keeper", "Ada", "555-0101"), ("Cook", "", "555-0199")]
    page = "".join("<tr>" + "".join(f"<{'td' if n else 'th'}>{cell}" for cell in row) for n, row in enumerate(rows))
    body = "".join("<w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) + "</w:tr>" for row in rows)
    for name, content in {"a.html": f"<table>{page}</table>", "a.docx": docx(f"<w:tbl>{body}</w:tbl>")}.items():
        expected = ["Role: Keeper; Name: Ada; Phone: 555-0101", "Role: Cook; Phone: 555-0199"]
        assert load(name, content).text.split("\n\n")[1:3] == expected


def test_html_keeps_the_lines_and_gaps_that_a_browser_shows(load):
    page = """<p>Berth:\t4 <br>\n\tKeeper:   Ada\n<br>Open</p><pre>Car     12 \nBicycle\t2</pre>
        <table><tr><td>Office<td><p>1 Quay Road<p>Marrow</table>"""
    blocks = ["Berth: 4\nKeeper: Ada\nOpen", "Car\t12\nBicycle\t2", "Office: 1 Quay Road\nMarrow", ""]
    assert load("a.html", page).text.split("\n\n") == blocks


def test_word_keeps_its_breaks_and_tabs_but_not_that_after_a_headings_number(load):
    heading = "<w:t>2.1</w:t><w:tab/><w:t>Fees</w:t>"
    form = "<w:t>Berth </w:t><w:tab/><w:tab/><w:t>4 </w:t><w:br/><w:t>Keeper</w:t><w:tab/><w:t>Ada</w:t>"
    document = load("a.docx", docx("".join(f"<w:p><w:r>{run}</w:r></w:p>" for run in (heading, form))))
    assert document.text == "2.1 Fees\n\nBerth\t4\nKeeper\tAda\n\n"
    assert place_of("Ada", document)["title"] == "2.1 Fees"


@pytest.mark.parametrize(
    ("lines", "between"),
    [
        (["Invoice number: HB-20931-2026", "Date of issue: 3 March at noon", "Customer: Marrow Point Ferry"], "\n"),
        (["- untie the bow line from the quay", "- push the stern well clear of it"], "\n"),
        (["Berth for a small boat, by the night 40.00", "Fresh water, for each full tank 6.50"], "\n"),
        (["The first keeper of the light, from 1871, was", "Ada Moreno, who had lost her ship there"], " "),
    ],
    ids=["form", "list", "table", "prose"],
)
def test_a_pdf_keeps_its_lines_unless_they_are_wrapped_prose(load, lines, between):
    assert load("a.pdf", pdf(lines)).text.strip() == between.join(lines)


def test_pdf_lines_become_paragraphs_without_their_margins(load):
    bodies = [
        [
            "The ferry crosses the river twice an hour, and on a fine day it car-",
            "ries twelve cars and forty",
            "bicycles.",
            "It is red.",
        ],
        ["The first keeper of the lighthouse at Marrow Point, from 1871, was"],
        ["a sailor called Ada Moreno, who had lost her ship on that same reef."],
    ]
    document = load("a.pdf", pdf(*(["Port guide", *body, f"Page {n} of 3"] for n, body in enumerate(bodies, 1))))
    assert (
        "it carries twelve cars and forty bicycles.\n\nIt is red." in document.text and "was a sailor" in document.text
    )
    assert document.text.count("Port guide") == 1
    assert [place_of(word, document)["page"] for word in ("twelve", "1871", "Ada")] == [1, 2, 3]


def test_a_pdfs_table_of_contents_is_dropped_but_not_a_price_list(load):
    text = load(
        "a.pdf", pdf(["Contents", "1 Fares . . . . . 2"], ["1 Fares", "Car . . . . . 12", "Bicycle . . . . 2"])
    ).text
    assert text.count("Fares") == 1 and "Car . . . . . 12" in text


def test_an_address_that_a_pdf_breaks_over_two_lines_is_whole(load):
    document = load(
        "a.pdf", pdf(["The timetable of the ferry can be found at https://www.", "ferry.example/times today."])
    )
    assert "https://www.ferry.example/times today" in document.text


@pytest.mark.parametrize(
    ("number", "error", "words"),
    [(signal.SIGSEGV, ValueError, "is damaged, or takes more"), (signal.SIGTERM, OSError, "was not read")],
)
def test_a_pdf_that_ends_its_worker_costs_only_itself(load, number, error, words):
    load("a.pdf", pdf(["One"]))
    loader_pdf._idle[0].send_signal(number)
    with pytest.raises(error, match=f"b.pdf {words}"):
        load("b.pdf", pdf(["Two"]))
    assert load("c.pdf.gz", gzip.compress(pdf(["Three"]))).text.strip() == "Three"


def test_markdown_keeps_its_offsets_and_knows_its_headings(load):
    source = (
        "---\r\ntitle: Port\r\n---\r\n# Fees\r\n```\r\n# a comment\r\n```\r\n"
        + "Words. " * 20
        + "\r\n## *Berths*\r\nForty."
    )
    document = load("a.md", source)
    assert document.text == source
    assert place_of("Forty", document) == {"line": 10, "title": "Port Fees Berths"}


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("## Fees\r\nIt is **40** `euros`, _now_.", "Fees\r\nIt is 40 euros, now."),
        (
            "See [the list](http://a.example/x_(y)). ![A map](m.png). <a@b.example> or [it](u).",
            "See the list. A map. a@b.example or it.",
        ),
        ("> 2 * 3 < 7, <b>snake_case_name</b>", "2 * 3 < 7, snake_case_name"),
    ],
)
def test_markup_is_left_out_of_what_is_read(source, shown):
    text, places = without_markup(source)
    assert text == shown and places == sorted(set(places))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("scan.pdf", pdf([], []), "may be a scan"),
        ("locked.pdf", pdf(["Secret"], password=True), "has a password"),
        ("cut.pdf", b"%PDF-1.4 and no more", "is damaged"),
        ("locked.docx", b"\xd0\xcf\x11\xe0 and more", "has a password"),
        ("cut.docx", docx(paragraph("x"))[:-30], "is damaged"),
        ("unclosed.docx", docx("<w:p>"), "is damaged"),
        ("old.doc", b"x", "Save it as PDF"),
        ("latin.txt", "café au lait".encode("cp1252"), "--encoding"),
        ("blank.html", "<p> </p>", "has no text"),
        ("comment.html", "<!-- only -->", "has no text"),
        ("empty.pdf", b"", "has no text"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_an_unreadable_file_is_named_with_the_cause(load, name, content, words):
    with pytest.raises(ValueError, match=f"{name}.*{words}"):
        load(name, content)


def test_packed_files_are_limited_as_they_unpack(load, monkeypatch):
    monkeypatch.setattr(documents, "MAX_FILE_BYTES", 5000)
    monkeypatch.setattr(loader_word, "MAX_MARKUP_BYTES", 5000)
    for name, content in {"a.txt.gz": gzip.compress(b"a " * 9000), "a.docx": docx(paragraph("a " * 9000))}.items():
        with pytest.raises(ValueError, match="limit of 5,000"):
            load(name, content)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("opening", ["```py\n", "- Run:\n\n    ~~~\n", ""], ids=["whole", "in a list", "begun earlier"])
def test_a_block_of_code_has_no_markup(opening, end):
    code = "# edit __init__.py\nList<int> a = b *c* d;".replace("\n", end)
    text, _ = without_markup(f"{opening}{{}}\n```\n\nIt is **40**.".replace("\n", end).format(code))
    assert code in text and text.endswith("It is 40.") and "`" not in text and "~" not in text


def test_a_raised_number_does_not_join_the_one_before_it(load):
    def run(text, place="baseline"):
        return f'<w:r><w:rPr><w:vertAlign w:val="{place}"/></w:rPr><w:t>{text}</w:t></w:r>'

    page = "<p>10<sup>12</sup> cells on the 2<sup>nd</sup>"
    runs = run("10") + run("1", "superscript") + run("2", "superscript") + run(" cells on the 2")
    for name, content in {"a.html": page, "a.docx": docx(f"<w:p>{runs}{run('nd', 'superscript')}</w:p>")}.items():
        assert load(name, content).text.strip() == "10^12 cells on the 2nd"


def test_a_footnote_is_on_the_page_that_refers_to_it(load):
    first = '<w:p><w:r><w:t>First</w:t><w:footnoteReference w:id="2"/></w:r></w:p>'
    packed = io.BytesIO(docx(first + "<w:p><w:r><w:lastRenderedPageBreak/><w:t>Next</w:t></w:r></w:p>"))
    with zipfile.ZipFile(packed, "a") as archive:
        note = f'<w:footnote w:id="2">{paragraph("Aside")}</w:footnote>'
        archive.writestr("word/footnotes.xml", f'<w:footnotes xmlns:w="w">{note}</w:footnotes>')
    document = load("a.docx", packed.getvalue())
    assert [place_of(word, document)["page"] for word in ("First", "Next", "Aside")] == [1, 2, 1]


@pytest.mark.parametrize("rest", ["<p>Two", "<html><body><p>Two</p></body></html>"])
def test_html_goes_on_after_its_end_tag(load, rest):
    document = load("a.html", f"<html><body><p>One</p></body></HTML>\n{rest}")
    assert document.text.split() == ["One", "Two"] and place_of("Two", document)["line"] == 2


def test_pdf_numbers_that_only_rise_like_page_numbers_are_content(load):
    pages = ([f"Invoice {100 + n}", f"It is for {n} lamps.", f"Port guide {n}"] for n in (1, 2, 3))
    text = load("a.pdf", pdf(*pages)).text
    assert all(f"Invoice {number}" in text for number in (101, 102, 103)) and "Port guide" not in text
