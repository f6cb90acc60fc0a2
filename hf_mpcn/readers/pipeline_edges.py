"""Where an answer may begin and end: never inside what a person reads as one number, word, address or path.

The rule reads the text alone, so it is the same for every tokenizer. examples/answer_onnx.py restates `widen`.
"""

import re

from tokenizers import Regex
from tokenizers.pre_tokenizers import Split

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

_UNITS = Split(Regex(UNIT), "isolated")
_SPACES = " \n\t\r"
_RUN = re.compile(f"[^{_SPACES}]*")
_SURROGATES = re.compile("[\ud800-\udfff]")
_NEVER_FIRST = "-‐‑–—.,;:"
_PAIRS = ("()", "[]", "{}", '""', "“”", "«»", "（）")
_PUNCTUATION = _NEVER_FIRST + "!?，。、：；！？" + "".join(_PAIRS)


def whole_characters(text: str) -> str:
    """Rust refuses lone surrogates. One character for one keeps the offsets."""
    return text if text.isascii() else _SURROGATES.sub("\ufffd", text)


class Edges:
    """Moves the edges of spans in one text. It remembers what it has found, since candidates share their edges."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._around: dict[int, tuple[int, int]] = {}
        self._units: dict[tuple[int, int], list[tuple[str, tuple[int, int]]]] = {}

    def widen(self, start: int, end: int) -> tuple[int, int]:
        """The whole units that a span touches, without a leading dash or point that belongs to none."""
        if self.text[start] in _NEVER_FIRST:
            start = end - (len(self.text[start:end].lstrip(_NEVER_FIRST).lstrip()) or end - start)
        for place in (start, end):
            if place not in self._around:
                self._around[place] = self._unit_around(place)
        return self._around[start][0], self._around[end][1]

    def peel(self, start: int, end: int, first_end: int, last_start: int) -> tuple[int, int]:
        """Drop the punctuation that a tokenizer fused into the first or last token, as in `(19` and `02).`.

        A mark that is a token by itself was the model's choice, and a bracket stays if its partner does.
        """
        text, low, high = self.text, start, end
        if text[start] not in _PUNCTUATION and text[end - 1] not in _PUNCTUATION:
            return start, end
        if first_end - start > 1:
            low = first_end - len(text[start:first_end].lstrip(_PUNCTUATION))
        if end - max(last_start, start) > 1 + (text[last_start] == " "):
            high = last_start + len(text[last_start:end].rstrip(_PUNCTUATION))
        if (low, high) == (start, end) or not (inner := text[low:high]).strip():
            return start, end
        for opening, closing in _PAIRS:  # type: ignore[str-unpack]
            unclosed = inner.count(opening) % 2 if opening == closing else inner.count(opening) - inner.count(closing)
            if unclosed > 0 and (place := text.find(closing, high, end)) >= 0:
                high = place + 1
            elif unclosed and (place := text.rfind(opening, start, low)) >= 0:
                low = place
        return low, high

    def _unit_around(self, place: int) -> tuple[int, int]:
        """The unit that a cut before character `place` would split, or else an empty span there."""
        text = self.text
        if 0 < place < len(text) and text[place - 1] not in _SPACES and text[place] not in _SPACES:
            floor = max(place // REACH - 1, 0) * REACH
            low = max(floor, *(text.rfind(space, floor, place) + 1 for space in _SPACES))
            high = _RUN.match(text, place, floor + 3 * REACH).end()  # type: ignore[union-attr]
            if (low, high) not in self._units:
                self._units[low, high] = _UNITS.pre_tokenize_str(whole_characters(text[low:high]))
            for _, (first, last) in self._units[low, high]:
                if first < place - low < last:
                    return low + first, low + last
        return place, place
