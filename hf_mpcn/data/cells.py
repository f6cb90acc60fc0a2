"""The values that a table's cells hold, and the text that a person sees in each."""

import math
import re
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, Self

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767

# In a number format: quoted, escaped and currency text; a colour, a pad or a fill; the digits; one letter repeated
_FORMAT_PARTS = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*\]|(?P<unseen>\[[^]]*\]|[_*].)'
    r"|(?P<digits>[#,]*0[0#,]*(?:\.0+)?)|AM/PM|([dmyhs])\6*|.",
    re.IGNORECASE,
)
_CALENDAR = {"yy": "%y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "am/pm": "%p"}
_LOCAL_FORMATS = ("General", "@", "mm-dd-yy", "m/d/yy h:mm")  # each computer shows these dates its own way


class Spelt(float):
    """A JSON number that remembers its spelling, so that the answer 1.50 is still found in its passage."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


class CellError(str):
    """What a spreadsheet shows for a formula that failed, such as `#N/A`."""


@dataclass(frozen=True, slots=True)
class Formatted:
    """A spreadsheet's number or date with its format: typing `12%` stores 0.12 and `0%`."""

    value: Any
    number_format: str


def as_text(value: Any, field: str) -> str:
    """A field's value as text. A number or a date is text too, and a gap is empty."""
    if type(value) is str:
        return value
    if isinstance(value, CellError):
        raise ValueError(f"{field!r} is the spreadsheet error {value}. Mend the formula, or type the text.")
    if isinstance(value, str):
        return value
    if is_blank(value):
        return ""
    if isinstance(value, Spelt):
        return value.text
    if isinstance(value, Formatted):
        return _shown(value)
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        return str(value).removesuffix(".0")  # a column of whole numbers with a gap is stored as floats
    if isinstance(value, date | time):
        return str(value).removesuffix(" 00:00:00")
    raise ValueError(f"{field!r} must be text, but is {value!r:.60}.")


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value or value.isspace()
    return value is None or (isinstance(value, float) and math.isnan(value))


def unformatted(value: Any) -> Any:
    """The value to store where formats are unknown. Zeros in front make a code, such as 007, which is text."""
    if not isinstance(value, Formatted):
        return value
    is_code = isinstance(value.value, int) and re.fullmatch("00+", value.number_format)
    return _shown(value) if is_code else value.value


def _shown(cell: Formatted) -> str:
    """The usual formats as a spreadsheet in English shows them, and the bare value for the rest."""
    value, section = cell.value, cell.number_format.split(";")[0]
    parts = list(_FORMAT_PARTS.finditer(section))
    is_moment, codes = isinstance(value, date | time), [part[0].lower() for part in parts]
    numbers = sum(bool(part["digits"]) for part in parts)
    known = isinstance(value, int | float) and math.isfinite(value) and numbers == 1 and not {"#", "?", "e"} & {*codes}
    if section in _LOCAL_FORMATS or not (is_moment or known):
        return str(value).removesuffix(" 00:00:00")
    shown = []
    for at, part in enumerate(parts):
        if part.lastgroup in ("quoted", "escaped", "currency", "unseen"):
            shown.append("" if part["unseen"] else part[part.lastgroup])
        elif is_moment:
            shown.append(_moment_part(value, codes, at))
        else:
            shown.append(_digits(abs(value), part[0], "%" in codes) if part["digits"] else part[0])
    return ("-" if not is_moment and value < 0 else "") + "".join(shown).strip()


def _digits(value: float, code: str, percent: bool) -> str:
    whole, _, places = code.partition(".")
    number = Decimal(repr(value)).scaleb(len(places) + 2 * percent).to_integral_value(ROUND_HALF_UP)
    width = whole.count("0") + bool(places) + len(places)
    return f"{number.scaleb(-len(places)):0{width}{',' if ',' in whole else ''}.{len(places)}f}"


def _moment_part(value: date | time, codes: list[str], at: int) -> str:
    moment: Any = datetime.combine(date.min, value) if isinstance(value, time) else value
    code = codes[at]
    if code in _CALENDAR:
        return moment.strftime(_CALENDAR[code])
    letters = {"y": "%y", "d": "%d", "s": "%S", "h": "%I" if "am/pm" in codes else "%H"}
    letters["m"] = "%M" if ":" in codes[max(at - 1, 0) : at + 2] else "%m"
    return str(int(moment.strftime(letters[code[0]]))).zfill(len(code)) if code[0] in letters else code
