"""Answer a question with a reader from `hf-mpcn export`. Needs only onnxruntime and tokenizers.

python examples/answer_onnx.py reader-onnx "When does the bakery open?" "The bakery opens at dawn."
"""

import argparse
import json
import os
import re
import sys
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import Any

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or ONNX Runtime reports its use to Microsoft

import numpy as np
import onnxruntime
from tokenizers import Regex, Tokenizer
from tokenizers.pre_tokenizers import Split

MAX_CHARACTERS = 1_000_000  # the tokenizer takes some 100 bytes for each

# The rest is as in hf_mpcn's pipeline.
MAX_QUESTION_LEN = 512  # tokens; a longer question keeps its end
BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[ \t]*\r(?!\n)|\u2029")
REACH = 1024  # characters; text without spaces is examined at least this far around an edge
# Cuts a run of text without ASCII spaces into units. In scripts that have no spaces, each character is a unit.
UNIT = r"""(?x)
  (?<word> [\p{L}\p{M}\p{N}\u00ad&&[^\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]++ ){0}
  (?<name> (?> _{0,2} \g<word> (?: [-._+~%]{1,2} \g<word> | __\. \g<word> ){0,15} _{0,2} ) ){0}
  (?<free> (?<! [^\s(\[{"'“‘«`*:=,;|<>~≈\p{Han}\p{Hiragana}（：，、。] ) ){0}     # a dash here is no range's
  (?<sign> (?: \g<free> [-+−–‐‑－±] )? (?: [A-Z]{0,3} \p{Sc} [-−]? )? (?: (?<! [\w.)\]"”’!?%] ) \. )? (?=\d) ){0}
  (?<amount> (?> \g<sign> \d+ (?: ,\d{3} )* (?: [.,:]\d+ )? (?: [eE][-+]\d+ )? [%°]? \p{L}{0,3} ) ){0}
  (?: (?: [a-zA-Z][a-zA-Z\d+]{1,15}:// | www\. ) (?: [!#-&*-;=?-Z^_a-z~] | \g<word> | \([!-'*-~]*\) )+ (?<! [.,;:!?*] )
  | \g<name> (?: ['’] \g<name> )? @ \g<name> (?: [:/]{1,2} \g<name> )*+          # an e-mail or ssh address
  | \g<free> (?: [A-Za-z]: | ~ | \.\.? | \$\w+ | %\w+% )? (?: [/\\]{1,2} (?: \.\.? (?=/) | \.? \g<name> ) )++ [/\\]?
  | (?> (?: \p{L}\. ){2,} ) (?! \g<word> )                                       # U.S.
  | (?> \h{1,4} (?: (?: ::? \h{1,4} ){3,} | :\h{1,4}::\h{1,4} ) ) (?! \g<word> ) # a MAC or IPv6 address
  | (?! \d{3}-\d{3}[1-9]\b | \d{5}-\d{4}\b | \d+\.\d+-(?:alpha|beta|dev|rc)\b )  # unless a known code or a version:
    \g<amount> (?= [-‐‑] (?: (?! 0\d+(?![\d:]) ) \g<amount> | \p{Ll}++ (?: -\p{Ll}++ )*+ ) (?! [-./_]? \g<word> ) )
                                                                                 # the start of 10-12, or of 24-yard
  | (?i: two|three|four|five|six|seven|eight|nine|ten ) (?= [-‐‑] (?! third | quarter | \w+ths?\b(?<!month) ) \p{Ll} )
  | (?: \g<sign> | \g<free> (?: -- (?=\p{Ll}) | - (?=[b-z]\b) | [@\#.] ) | ° | (?<!_) __? )?
    \g<word> (?: (?:
        _{1,2} \.? | :: | [?&] \w++ = | [-‐‑&+\\\u200c\u200d] | / \.?
      | (?<= localhost | \.[a-z]{2} | \.[a-z]{3} ) : (?=\d)
      | \. (?! (?: The|This|That|An?|It|I[nf]?|He|She|They|We|But|And ) \b | (?<=\d\.) \p{Lu}\p{Ll} )  # "ended.The"
      | ['’] (?! (?i: s | d | m | ll | re | ve ) \b )                            # O'Neil, but not Ada's
      | (?<=\d) (?: [,\u00a0\u2009\u202f] (?= \d{3}(?!\d) ) | , (?= \d\d?(?!\d) ) | : (?=\d) | ° )
    ) \g<word> )*+
    (?: (?<=\d) [%‰°\p{Sc}] (?!\d) | (?<=[CFcg]) (?: \+\+ | \# ) | \+ (?= [.,;:!?)"”]* \z ) | __? (?!_) )?
  | \X )
"""

UNITS = Split(Regex(UNIT), "isolated")
SPACES = " \n\t\r"
RUN = re.compile(f"[^{SPACES}]*")
NEVER_FIRST = "-‐‑–—.,;:"


class Reader:
    def __init__(self, folder: str | Path) -> None:
        folder = Path(folder)
        if not ((folder / "model.onnx").is_file() and (folder / "tokenizer.json").is_file()):
            raise FileNotFoundError(f"{folder} lacks model.onnx or tokenizer.json. Write both with `hf-mpcn export`.")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the operators are too small to share; call one reader from many threads
        options.enable_mem_pattern = False  # it would keep a plan for each length that it has seen
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", options, providers=["CPUExecutionProvider"])
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True  # a literal "[SEP]" is plain text

    def __call__(self, question: str, context: str, handle_impossible_answer: bool = False) -> dict[str, Any]:
        """The pipeline's `{"score", "start", "end", "answer"}`."""
        if (longest := max(len(question), len(context))) > MAX_CHARACTERS:
            raise ValueError(
                f"The text has {longest:,} characters, over the limit of {MAX_CHARACTERS:,}. "
                "Split it, or use the hf_mpcn pipeline."
            )
        question, text = (re.sub("[\ud800-\udfff]", "\ufffd", each) for each in (question, context))  # for Rust
        asked, passage = (self.tokenizer.encode(each, add_special_tokens=False) for each in (question, text))
        if not (len(asked) and len(passage)):
            raise ValueError("The question or the context is empty. Give both some text.")
        asked.truncate(MAX_QUESTION_LEN, direction="left")
        head = [self.tokenizer.token_to_id("[CLS]"), *asked.ids, self.tokenizer.token_to_id("[SEP]")]
        offsets, ids = passage.offsets, np.array([[*head, *passage.ids, head[-1]]], np.int64)

        # The passage's token types number its paragraphs, and the graph keeps each span inside one.
        gaps = [gap.start() for gap in BLANK_LINE.finditer(text)]
        types = np.zeros_like(ids)
        types[0, len(head) :] = 1 + np.searchsorted(gaps, [*(end for _, end in offsets), len(text)])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": types}
        firsts, lasts, probabilities, no_answer = (output[0].tolist() for output in self.session.run(None, inputs))

        # Spans widen to whole units, and those that then coincide add their probabilities.
        scores: dict[tuple[int, int], float] = defaultdict(float)
        for first, last, probability in zip(firsts, lasts, probabilities, strict=True):
            if probability > 0:
                start, end = offsets[first - len(head)][0], offsets[last - len(head)][1]
                start = end - len(text[start:end].lstrip())  # a line break can be a token
                if start < end:
                    scores[widen(text, start, start + len(text[start:end].rstrip()))] += probability
        if handle_impossible_answer and no_answer > 0:
            scores[0, 0] = no_answer
        if not scores:
            raise ValueError("The reader gives no span any probability. Check its weights.")
        start, end = max(scores, key=scores.__getitem__)
        return {"score": min(scores[start, end], 1.0), "start": start, "end": end, "answer": context[start:end]}


def widen(text: str, start: int, end: int) -> tuple[int, int]:
    """The whole units that a span touches, without a leading dash or point that belongs to none."""
    if text[start] in NEVER_FIRST:
        start = end - (len(text[start:end].lstrip(NEVER_FIRST).lstrip()) or end - start)
    start, end = unit_around(text, start)[0], unit_around(text, end)[1]
    while end < len(text) and unicodedata.combining(text[end]):  # tokenizers leave it out of their offsets
        end += 1
    return start, end


def unit_around(text: str, place: int) -> tuple[int, int]:
    """The unit that a cut before character `place` would split, or else an empty span there."""
    if 0 < place < len(text) and text[place - 1] not in SPACES and text[place] not in SPACES:
        floor = max(place // REACH - 1, 0) * REACH
        low = max(floor, *(text.rfind(space, floor, place) + 1 for space in SPACES))
        run = RUN.match(text, low, floor + 3 * REACH)
        for _, (first, last) in UNITS.pre_tokenize_str(run[0] if run else ""):
            if first < place - low < last:
                return low + first, low + last
    return place, place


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
