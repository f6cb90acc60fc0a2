"""A page that answers from a passage or uploaded files. Set MODEL to a folder or a Hub id to replace the reader."""

import os
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Any

from hf_mpcn import Collection
from hf_mpcn.extras import require_extra
from hf_mpcn.predicting import load_answerer

require_extra("demo", "gradio")

import gradio as gr  # noqa: E402

# Visitors share one machine.
LONGEST_PASSAGE = 100_000  # characters
MOST_FILES, LARGEST_FILE = 100, "20mb"
PASSAGE = (
    "The lighthouse at Marrow Point was built in 1871, after three ships were lost in a single winter. Its lamp burned "
    "whale oil until 1904, and could be seen from ten miles away. The tower is now a museum, which the harbour trust "
    "opens to visitors on Sundays."
)
QUESTIONS = ["When was the lighthouse built?", "What did the lamp burn?", "Who opens the museum to visitors?"]
STYLE = """
p { white-space: pre-wrap; font-size: 16px; line-height: 1.7; }
p.note { font-size: 14px; opacity: 0.75; }
mark { padding: 2px; border-radius: 3px; background: #ffe08a; color: #1c2430; font-weight: 600; }
"""


def mark_answer(
    qa: Any, question: str, passage: str, files: Sequence[str] | None = None, abstain: bool = False
) -> tuple[str, str, str]:
    """The answer, its score, and HTML with the answer marked: the passage, or the sentence and its place in a file."""
    if not question.strip() or not (files or passage.strip()):
        raise refusal("Fill in the question, and give a passage or files.")
    if files:
        found, shown = ask_files(qa, question, files, abstain)
    elif len(passage) > LONGEST_PASSAGE:
        raise refusal(f"Shorten the passage to {LONGEST_PASSAGE:,} characters, or upload it as a file.")
    else:
        found = qa(question=question, context=passage, handle_impossible_answer=abstain)
        shown = marked(passage[: found["start"]], found["answer"], passage[found["end"] :])
    return " ".join(found["answer"].split()) or "(no answer)", f"{found['score']:.2f}", shown


def ask_files(qa: Any, question: str, files: Sequence[str], abstain: bool) -> tuple[dict[str, Any], str]:
    def as_uploaded(message: str) -> str:
        for file in files:
            message = message.replace(file, Path(file).name)
        return message

    if len(files) > MOST_FILES:
        raise refusal(f"Upload {MOST_FILES} files at most.")
    try:
        collection = indexed(tuple(map(str, files)))
    except (ValueError, OSError) as error:
        raise refusal(as_uploaded(str(error))) from None
    [found] = qa.rank(question, collection, handle_impossible_answer=abstain) or [{"answer": "", "score": 0.0}]
    notes, shown = [f"Skipped: {problem}" for problem in collection.skipped], ""
    if found["answer"]:
        shown = marked(*found["sentence"].partition(" ".join(found["answer"].split())))
        unit = "page" if "page" in found else "line"
        notes.insert(0, f"{found['file']}, {unit} {found[unit]}")
    return found, shown + "".join(f'<p class="note">{escape(as_uploaded(note))}</p>' for note in notes)


@lru_cache(8)
def indexed(files: tuple[str, ...]) -> Collection:
    """Gradio names an upload's folder after its content, so the same paths hold the same text."""
    return Collection.from_files(files)


def marked(before: str, answer: str, after: str) -> str:
    return f"<p>{escape(before)}{f'<mark>{escape(answer)}</mark>' if answer else ''}{escape(after)}</p>"


def refusal(message: str) -> gr.Error:
    return gr.Error(escape(message), print_exception=False)  # Gradio shows it as HTML


def build_page(qa: Any) -> gr.Blocks:
    # Only our readers' configs tell whether they were trained to abstain.
    abstains = bool(getattr(qa.config, "no_answer", False))

    def respond(question: str, passage: str, files: list[str] | None = None, abstain: bool = abstains) -> Any:
        return mark_answer(qa, question, passage, files, abstain)

    with gr.Blocks(title="Ask your documents", analytics_enabled=False, delete_cache=(600, 3600)) as page:
        gr.Markdown("# Ask your documents\nPaste English text or upload files. The answer is a span of that text.")
        with gr.Row():
            with gr.Column():
                passage = gr.Textbox(PASSAGE, label="Passage", lines=5)
                files = gr.File(label="Or files: text, Markdown, HTML, PDF, Word", file_count="multiple", height=170)
                question = gr.Textbox(QUESTIONS[0], label="Question", max_lines=1)
                abstain = gr.Checkbox(abstains, label="Say so when there is no answer")
                ask = gr.Button("Answer", variant="primary")
                gr.Examples([[text] for text in QUESTIONS], question, label="Other questions", cache_examples=False)
            with gr.Column():
                with gr.Row():
                    answer, score = gr.Textbox(label="Answer", scale=3), gr.Textbox(label="Score", min_width=80)
                shown = gr.HTML(css_template=STYLE)  # HighlightedText breaks lines inside words
        # Files take the passage's place, so it is hidden while there are any.
        files.change(lambda chosen: gr.update(visible=not chosen), files, passage, api_visibility="private")
        gr.on(
            [ask.click, question.submit],
            respond,
            inputs=[question, passage, files, abstain],
            outputs=[answer, score, shown],
            api_name="answer",
        )
    return page


if __name__ == "__main__":
    # The default theme fetches its fonts from Google.
    theme = gr.themes.Default(font=["system-ui", "sans-serif"], font_mono=["monospace"])
    build_page(load_answerer(os.environ.get("MODEL") or None)).launch(theme=theme, max_file_size=LARGEST_FILE)
