"""A page that marks the answer in the passage. Set MODEL to a folder or a Hub id to replace the bundled reader."""

import os
from html import escape

from hf_mpcn import QuestionAnsweringPipeline
from hf_mpcn.extras import require_extra
from hf_mpcn.predicting import load_pipeline

require_extra("demo", "gradio")

import gradio as gr  # noqa: E402

LONGEST_PASSAGE = 100_000  # characters; visitors share one machine
PASSAGE = (
    "The lighthouse at Marrow Point was built in 1871, after three ships were lost in a single winter. Its lamp burned "
    "whale oil until 1904, and could be seen from ten miles away. The tower is now a museum, which the harbour trust "
    "opens to visitors on Sundays."
)
QUESTIONS = ["When was the lighthouse built?", "What did the lamp burn?", "Who opens the museum to visitors?"]
STYLE = """
p { white-space: pre-wrap; font-size: 16px; line-height: 1.7; }
mark { padding: 2px; border-radius: 3px; background: #ffe08a; color: #1c2430; font-weight: 600; }
"""


def mark_answer(pipeline: QuestionAnsweringPipeline, question: str, passage: str) -> tuple[str, str, str]:
    """The answer, its score, and the passage as HTML with the answer marked."""
    if not question.strip() or not passage.strip():
        raise gr.Error("Fill in both the passage and the question.", print_exception=False)
    if len(passage) > LONGEST_PASSAGE:
        raise gr.Error(f"Shorten the passage to {LONGEST_PASSAGE:,} characters.", print_exception=False)
    # Only our readers' configs tell whether they were trained to abstain.
    abstain = getattr(pipeline.model.config, "no_answer", False)
    found = pipeline(question=question, context=passage, handle_impossible_answer=abstain)
    mark = f"<mark>{escape(found['answer'])}</mark>" if found["answer"] else ""
    marked = escape(passage[: found["start"]]) + mark + escape(passage[found["end"] :])
    return found["answer"] or "(no answer)", f"{found['score']:.2f}", f"<p>{marked}</p>"


def build_page(pipeline: QuestionAnsweringPipeline) -> gr.Blocks:
    with gr.Blocks(title="Ask a passage", analytics_enabled=False) as page:
        gr.Markdown("# Ask a passage\nPaste some English text and ask about it. The answer is a span of that text.")
        with gr.Row():
            with gr.Column():
                passage = gr.Textbox(PASSAGE, label="Passage", lines=7)
                question = gr.Textbox(QUESTIONS[0], label="Question", max_lines=1)
                ask = gr.Button("Answer", variant="primary")
                gr.Examples([[text] for text in QUESTIONS], question, label="Other questions", cache_examples=False)
            with gr.Column():
                with gr.Row():
                    answer, score = gr.Textbox(label="Answer", scale=3), gr.Textbox(label="Score", min_width=80)
                marked = gr.HTML(css_template=STYLE)  # HighlightedText breaks lines inside words
        gr.on(
            [ask.click, question.submit],
            lambda question, passage: mark_answer(pipeline, question, passage),
            inputs=[question, passage],
            outputs=[answer, score, marked],
            api_name="answer",
        )
    return page


if __name__ == "__main__":
    # The default theme fetches its fonts from Google.
    theme = gr.themes.Default(font=["system-ui", "sans-serif"], font_mono=["monospace"])
    build_page(load_pipeline(os.environ.get("MODEL") or None)).launch(theme=theme)
