"""Ask the bundled reader about a small folder of documents. The last question is one that they do not answer."""

import os
import time
from pathlib import Path

import hf_mpcn
from hf_mpcn.predicting import load_answerer

FOLDER = os.path.relpath(Path(__file__).with_name("handbook"))
QUESTIONS = [
    "How many days of holiday do staff get?",
    "When are sailings cancelled?",
    "Where is the key to the lamp room?",
    "How much is paid for journeys in my own car?",
    "What is the password of the wireless network?",
]


def main() -> None:
    qa, handbook = load_answerer(), hf_mpcn.Collection.from_files([FOLDER])
    print(f"{FOLDER} holds {len(handbook)} documents.")
    for question in QUESTIONS:
        started = time.perf_counter()
        [found] = qa.rank(question, handbook, handle_impossible_answer=True)
        milliseconds = 1000 * (time.perf_counter() - started)
        place = f"{found['file']}:{found['line']}, " if found["answer"] else ""
        words = " ".join(found["answer"].split()) or "Not found"
        print(f"\n{question}\n  {words}  ({place}score {found['score']:.2f}, {milliseconds:.0f} ms)")
    print('\nAsk your own: hf-mpcn answer "QUESTION" --file FOLDER')


if __name__ == "__main__":
    main()
