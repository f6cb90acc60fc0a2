import re
import runpy
import tomllib
from functools import partial
from pathlib import Path

import pytest

from tests.helpers.documents import TEXTS, bundled, pdf, write_folder
from tests.helpers.pipeline_models import scripted

gradio = pytest.importorskip("gradio")

APP = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "gradio_app" / "app.py"))


def test_the_page_marks_the_answer_in_the_passage():
    page = APP["build_page"](scripted({"Tom": 20}))
    [event] = [event for event in page.fns.values() if event.api_name == "answer"]
    answer, score, marked = event.fn("Who?", "🌞 <b>Mia</b> saw Tom.")
    assert (answer, score) == ("Tom", "1.00")
    assert marked == "<p>🌞 &lt;b&gt;Mia&lt;/b&gt; saw <mark>Tom</mark>.</p>"
    assert not page.analytics_enabled


@pytest.mark.parametrize(("question", "passage"), [(" ", "Tom"), ("Who?", ""), ("Who?", "x" * 100_001)], ids=range(3))
def test_unusable_input_gets_a_message(question, passage):
    with pytest.raises(gradio.Error, match="passage"):
        APP["mark_answer"](scripted({}), question, passage)


def test_uploaded_files_are_searched_and_abstaining_can_be_turned_off(tmp_path):
    uploads = {"<i>ferry.pdf": pdf(["Timetable"], [TEXTS[2]]), "light.txt": TEXTS[0], "<u>scan.pdf": pdf([])}
    files = [str(write_folder(tmp_path, uploads) / name) for name in uploads]
    ask = partial(APP["mark_answer"], bundled(), passage="", files=files)
    answer, _, shown = ask("How many cars does the ferry carry?", abstain=True)
    assert answer == "twelve" and "<mark>twelve</mark>" in shown and "&lt;i&gt;ferry.pdf, page 2" in shown
    assert "&lt;u&gt;scan.pdf has no text" in shown and str(tmp_path) not in shown
    on, off = (ask("Who won the chess tournament?", abstain=abstain)[0] for abstain in (True, False))
    assert on == "(no answer)" != off
    with pytest.raises(gradio.Error, match=r"&lt;u&gt;scan\.pdf has no text"):
        ask("Who?", files=files[2:])


def test_the_demo_asks_a_folder(capsys):
    runpy.run_path(str(Path(__file__).parents[1] / "examples" / "demo.py"), run_name="__main__")
    *answered, refused = (line for line in capsys.readouterr().out.splitlines() if line.startswith("  "))
    assert "28" in answered[0] and "leave.md:5" in answered[0] and "Not found" in refused
    assert len(answered) == 4 and "Not found" not in "".join(answered)


def test_a_space_installs_what_answering_needs():
    root = Path(__file__).parents[1]
    needed = tomllib.loads((root / "pyproject.toml").read_text())["project"]["dependencies"]
    elsewhere = {"accelerate", "datasets", "evaluate", "openpyxl", "pyarrow", "pyyaml", "scipy", "typer"}
    listed = re.findall(r"^\w[\w-]*", (root / "examples/gradio_app/requirements.txt").read_text(), re.MULTILINE)
    assert set(listed) == {re.match(r"[\w-]+", line)[0] for line in needed} - elsewhere
