"""The made-up values that take arithmetic. The rest are rules in `data/values.ini`."""

import datetime
import re
import unicodedata
from collections.abc import Callable

from .templates import Draw

_TITLE = re.compile(r"^(?:Dr|Mr|Mrs|Ms|Prof)\.? ")


def _date(draw: Draw) -> str:
    day = datetime.date(2018, 1, 1) + datetime.timedelta(draw.randrange(4400))
    ordinal = "th" if day.day in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    pattern = draw.fixed("date_format") if draw.chance(0.8) else draw.rule("date_format")
    return day.strftime(pattern.replace("%e", str(day.day)).replace("%o", ordinal).replace("%f", str(day.month)))


def _amount(draw: Draw) -> str:
    amount = 10 ** draw.uniform(0.3, 4.6)
    if draw.chance(0.45):
        amount = round(amount, -1 if amount > 100 else 0)
    thousands, point = tuple(draw.fixed("separators"))
    whole, cents = f"{amount:,.2f}".split(".")
    return whole.replace(",", thousands.strip("_")) + ("" if cents == "00" and draw.chance(0.25) else point + cents)


def _money(draw: Draw) -> str:
    return draw.fixed("money_format").replace("0", _amount(draw))


def _ascii_words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", _TITLE.sub("", name)).encode("ascii", "ignore").decode()
    return re.findall("[a-z]+", plain.lower().replace("'", "")) or ["mail"]


def _first_name_of(name: str, draw: Draw) -> str:
    first = name.split()[0]
    return name if _TITLE.match(name) or first[-1] in ".," else first


def _email_of(name: str, draw: Draw) -> str:
    words = _ascii_words(name)
    pattern = draw.expand("[F.L|F.L|F.L|F|IL|I.L|F_L|FL|L|F{=##}|F.L{=&}]")
    user = pattern.replace("F", words[0]).replace("L", words[-1]).replace("I", words[0][0])
    return f"{user}@{draw.rule('domain')}"


def _domain_of(name: str, draw: Draw) -> str:
    return draw.pick(("", "", "-")).join(_ascii_words(name)[: draw.pick((1, 2))]) + draw.fixed("top_domain")


FUNCTIONS: dict[str, Callable[[Draw], str]] = {
    "date": _date,
    "amount": _amount,
    "money": _money,
    "email": lambda draw: _email_of(draw.rule("plain_person"), draw),
    "company_domain": lambda draw: _domain_of(draw.rule("company"), draw),
}
# The details of a party that follow from its name
FROM_NAME = {"<first>": _first_name_of, "<email>": _email_of, "<domain>": _domain_of}
