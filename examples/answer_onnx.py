"""Answer a question with a reader from `hf-mpcn export`. Needs only onnxruntime and tokenizers.

python examples/answer_onnx.py reader-onnx "When does the bakery open?" "The bakery opens at dawn."
"""

import argparse
import json
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

MAX_QUESTION_LEN = 64  # the pipeline reads this many of a question's tokens
MAX_CONTEXT_LEN = 50_000  # the graph holds all of a context's pieces in memory at once


class Reader:
    def __init__(self, folder: Path) -> None:
        if not ((folder / "model.onnx").is_file() and (folder / "tokenizer.json").is_file()):
            raise FileNotFoundError(f"{folder} lacks model.onnx or tokenizer.json. Write both with `hf-mpcn export`.")
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", providers=["CPUExecutionProvider"])
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True  # a literal "[SEP]" is plain text

    def __call__(self, question: str, context: str, handle_impossible_answer: bool = False) -> dict[str, Any]:
        """The pipeline's `{"score", "start", "end", "answer"}`."""
        asked, passage = (self.tokenizer.encode(text, add_special_tokens=False) for text in (question, context))
        if not (len(asked) and len(passage)):
            raise ValueError("The question or the context is empty. Give both some text.")
        if len(passage) > MAX_CONTEXT_LEN:
            raise ValueError(
                f"The context has {len(passage):,} tokens, over the limit of {MAX_CONTEXT_LEN:,}. "
                "Split it, or use the hf_mpcn pipeline."
            )
        asked.truncate(MAX_QUESTION_LEN)
        pair = self.tokenizer.post_process(asked, passage)
        inputs = {"input_ids": pair.ids, "attention_mask": pair.attention_mask, "token_type_ids": pair.type_ids}
        outputs = self.session.run(None, {name: np.array([row], np.int64) for name, row in inputs.items()})
        firsts, lasts, probabilities, no_answer = (output[0].tolist() for output in outputs)

        # Spans widen to whole words, and those that then coincide add their probabilities.
        scores: dict[tuple[int, int], float] = defaultdict(float)
        words: list[Any] = passage.word_ids
        offsets, shift = passage.offsets, len(asked) + 2  # [CLS] question [SEP]
        for first, last, probability in zip(firsts, lasts, probabilities, strict=True):
            if probability > 0:
                start = offsets[bisect_left(words, words[first - shift])][0]
                end = offsets[bisect_right(words, words[last - shift]) - 1][1]
                scores[start, end] += probability
        if handle_impossible_answer and no_answer > 0:
            scores[0, 0] = no_answer
        if not scores:
            raise ValueError("The reader gives no span any probability. Check its weights.")
        start, end = max(scores, key=scores.__getitem__)
        return {"score": min(scores[start, end], 1.0), "start": start, "end": end, "answer": context[start:end]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("question")
    parser.add_argument("context")
    args = parser.parse_args()
    try:
        print(json.dumps(Reader(args.folder)(args.question, args.context)))
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")
