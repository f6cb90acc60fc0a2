"""Ask the bundled reader a few questions about a short text."""

import textwrap
import time

from transformers import logging, pipeline

import hf_mpcn

TEXT = (
    "The Eddystone Lighthouse stands on a reef about 14 kilometres south of Rame Head in Cornwall. The first tower was "
    "completed in 1698 and was swept away by a storm five years later. The third, designed by John Smeaton, was built "
    "of interlocking granite blocks and took its shape from the trunk of an oak. It was replaced in 1882 because the "
    "rock beneath it was eroding."
)
QUESTIONS = [
    "When was the first tower completed?",
    "Who designed the third tower?",
    "What was the third tower built of?",
    "How far is the reef from Rame Head?",
    "Why was it replaced?",
]


def main() -> None:
    logging.disable_progress_bar()
    reader = pipeline("question-answering", model=hf_mpcn.BUNDLED_READER)  # type: ignore[call-overload]
    print(textwrap.fill(TEXT, 100))
    for question in QUESTIONS:
        started = time.perf_counter()
        found = reader(question=question, context=TEXT)
        milliseconds = 1000 * (time.perf_counter() - started)
        print(f"\n{question}\n  {found['answer']}  (score {found['score']:.2f}, {milliseconds:.0f} ms)")


if __name__ == "__main__":
    main()
