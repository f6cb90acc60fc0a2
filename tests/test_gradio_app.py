import runpy
from pathlib import Path

import pytest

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
