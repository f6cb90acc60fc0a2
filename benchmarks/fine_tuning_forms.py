"""Seeded invoices, tickets, e-mails and delivery notes, with a question on each of some of their fields."""

import random
from collections.abc import Callable

from hf_mpcn.data.rows import GoldAnswer, Row

GIVEN = "Ada Bruno Chloe Dmitri Elena Farid Greta Hiro Imani Jonas Keira Luis Mei Nadia Omar Priya Rosa Sven Tariq Uma"
FAMILY = "Moreno Voss Okafor Lindqvist Tanaka Haddad Novak Reyes Brandt Iyer Costa Duval Murphy Sato Weber Kowalski"
FIRMS = "Birch Harbour Summit Copper Lantern Meadow Quarry Falcon Juniper Anchor Beacon Cedar Granite Willow"
TRADES = "Supplies Logistics Foods Printing Systems Textiles Motors Labs"
TOWNS = "Leeds Porto Ghent Austin Lyon Osaka Perth Malmo Turin Denver Cork Graz"
MONTHS = "January February March April May June July August September October November December"
GOODS = "printer router laptop boiler scanner freezer projector camera"
FAULTS = ("will not start", "is leaking", "shows an error", "keeps restarting", "arrived damaged")


def _one(rng: random.Random, words: str) -> str:
    return rng.choice(words.split())


def _date(rng: random.Random) -> str:
    day, month, year = rng.randint(1, 28), rng.randrange(12), rng.randint(2019, 2027)
    name = MONTHS.split()[month]
    return rng.choice([f"{day} {name} {year}", f"{name} {day}, {year}", f"{year}-{month + 1:02}-{day:02}"])


VALUES: dict[str, Callable[[random.Random], str]] = {
    "code": lambda rng: f"{''.join(rng.sample('ABCDEFGHKMPRSTVX', 2))}-{rng.randint(1000, 99999)}",
    "date": _date,
    "person": lambda rng: f"{_one(rng, GIVEN)} {_one(rng, FAMILY)}",
    "firm": lambda rng: f"{_one(rng, FIRMS)} {_one(rng, TRADES)}",
    "money": lambda rng: f"{rng.choice('$€£')}{rng.randint(900, 900000) / 100:,.2f}",
    "town": lambda rng: _one(rng, TOWNS),
    "level": lambda rng: _one(rng, "Low Normal High Urgent"),
    "state": lambda rng: _one(rng, "Open Closed Pending Escalated"),
    "fault": lambda rng: f"{_one(rng, GOODS).title()} {rng.choice(FAULTS)}",
    "weight": lambda rng: f"{rng.randint(2, 900) / 10} kg",
    "phone": lambda rng: f"555 {rng.randint(100, 199):04}",
}
# Each field: its kind of value, its labels, and the ways of asking for it.
FORMS = {
    "Invoice": [
        ("code", "Invoice no|Invoice #|Ref", "What is the invoice number?|Which invoice is this?"),
        ("date", "Date|Issued", "When was the invoice issued?|What is the invoice date?"),
        ("date", "Due|Pay by", "When is payment due?|What is the due date?"),
        ("firm", "Bill to|Customer", "Who is the customer?|Who is being billed?"),
        ("firm", "From|Supplier", "Who is the supplier?|Who sent the invoice?"),
        ("money", "Tax|VAT", "How much is the tax?"),
        ("money", "Total|Amount due", "What is the total?|How much is owed?"),
    ],
    "Support ticket": [
        ("code", "Ticket|Case ID", "What is the ticket number?"),
        ("person", "Reporter|Opened by", "Who reported it?|Who opened the ticket?"),
        ("person", "Assignee|Owner", "Who is it assigned to?|Who is handling it?"),
        ("level", "Priority|Severity", "What is the priority?|How urgent is it?"),
        ("state", "Status|State", "What is the status?"),
        ("fault", "Summary|Problem", "What is the problem?|What went wrong?"),
    ],
    "Message": [
        ("person", "From|Sender", "Who sent the message?|Who is it from?"),
        ("person", "To|Recipient", "Who received the message?|Who is it addressed to?"),
        ("person", "Cc", "Who was copied?"),
        ("date", "Sent|Date", "When was it sent?"),
        ("fault", "Subject|Re", "What is the subject?"),
        ("phone", "Tel|Phone", "What is the phone number?"),
    ],
    "Delivery note": [
        ("code", "Tracking|Consignment", "What is the tracking number?"),
        ("firm", "Carrier|Shipped via", "Who is the carrier?"),
        ("town", "Origin|Ship from", "Where was it shipped from?"),
        ("town", "Destination|Ship to", "Where is it going?"),
        ("weight", "Weight|Gross", "How heavy is it?|What is the weight?"),
        ("person", "Signed|Received by", "Who signed for it?"),
    ],
}


def form_rows(count: int, seed: int, questions_a_form: int = 3) -> list[Row]:
    rng = random.Random(seed)
    rows: list[Row] = []
    while len(rows) < count:
        text, fields = rng.choice(list(FORMS.items()))
        separator, asked = rng.choice([": ", ": ", " ", "\t"]), []
        for kind, labels, questions in rng.sample(fields, len(fields)):
            text += f"\n{rng.choice(labels.split('|'))}{separator}"
            asked.append((rng.choice(questions.split("|")), GoldAnswer(VALUES[kind](rng), len(text))))
            text += asked[-1][1].text
        for question, answer in rng.sample(asked, questions_a_form):
            rows.append(Row(f"form-{seed}-{len(rows)}", "", question, text, (answer,)))
    return rows[:count]
