"""Fields and lists: what they are labelled, what they hold, and how people ask for them. `|` separates choices."""

from typing import NamedTuple

from . import values as v


class Field(NamedTuple):
    """Besides its `questions`, a field is asked for by its labels, which may differ from the one on the page."""

    labels: str
    value: v.Value
    questions: str = ""
    sentences: str = ""  # the same fact in running text
    address_questions: str = ""  # for a person who may be followed by an e-mail address


class Listing(NamedTuple):
    """Entries with the same columns. A column's questions name the entry as `{}`."""

    heading: str
    entry: Field
    columns: tuple[Field, ...]


class Kind(NamedTuple):
    titles: str
    always: tuple[Field, ...]  # so general that, were they left out, another field would answer for them
    optional: tuple[Field, ...]
    listings: tuple[Listing, ...]
    remarks: str  # text that no question is about
    greetings: str = ""
    closings: str = ""


def _any(labels: str, value: v.Value) -> tuple[Field, ...]:
    return tuple(Field(label, value) for label in labels.split("|"))


# Many labels, each seldom seen, teach a reader to match the question with the label rather than to know the field.
RARE_FIELDS = (
    *_any("Batch code|Locker number|Cost centre|Permit number|Asset tag|Voucher code|Meter number|Badge ID", v.code),
    *_any("Claim number|Contract ID|Licence plate|Lot number|Access code|Project code|Container number", v.code),
    *_any("Approved by|Inspector|Witness|Account manager|Checked by|Case worker|Instructor|Technician", v.person),
    *_any("Renewal date|Last inspection|Review date|Valid until|Next service|Signed on|Cut-off date", v.date),
    *_any("Deposit|Late fee|Credit limit|Excess|Monthly rent|Refund|Insured value|Annual budget", v.money),
    *_any("Notice period|Lead time|Trial period|Retention period", v.duration),
    *_any("Insurer|Contractor|Sponsor|Auditor", v.company),
    *_any("Interest rate|Commission|Humidity", v.percent),
    *_any("Branch|Depot|Region", v.city),
    *_any("Fax", v.phone),
    *_any("Storage temperature", v.shaped("-&# °C|& °C|&# °F")),
)

PHONE = Field(
    "Phone|Tel|Telephone|Phone number|Contact number",
    v.phone,
    "What number can I call?",
    "Call me on {}.|You can reach us on {}.",
)
EMAIL = Field(
    "Email|E-mail|Email address|Contact email",
    v.email,
    "Which address can I email?",
    "Please write to {} with any questions.",
)
WEBSITE = Field("Website|Web|URL|Link|Homepage", v.url, "Where can I find them online?", "There is more at {}.")
TOTAL = Field(
    "Total|Total due|Amount due|Grand total|Balance due|Total amount",
    v.money,
    "How much do I owe?|How much is due?|How much do we have to pay in all?",
    "The total comes to {}.|You owe {} in all.",
)
DEPARTMENT = Field(
    "Department|Team|Dept|Division",
    v.department,
    "Which department is it?|Which team is this for?",
    "This is handled by the {} team.",
)

ITEMS = Listing(
    "Items|Order details|Charges|Price list",
    Field("Item|Description|Product", v.product),
    (
        Field("Qty|Quantity|Units", v.count, "What is the quantity of {}?|How many units of {} are there?|{} quantity"),
        Field("Price|Cost|Amount", v.money, "How much is the {}?|What does the {} cost?|What is the price of the {}?"),
        Field("SKU|Code|Part no", v.code, "What is the code for the {}?|What is the SKU of the {}?"),
    ),
)
ROLES = Listing(
    "Contacts|Who does what|Team|Committee",
    Field("Role|Position", v.job),
    (
        Field("Name|Person", v.person, "Who is the {}?|What is the name of the {}?|Who works as {}?"),
        Field("Phone|Tel", v.phone, "What is the {}'s phone number?|How do I call the {}?"),
        Field("Email|E-mail", v.email, "What is the {}'s email address?|How do I email the {}?"),
    ),
)
PEOPLE = Listing(
    "Staff|Attendees|Directory|Members",
    Field("Name|Member", v.person),
    (
        Field("Role|Job", v.job, "What does {} do?|What is {}'s role?"),
        Field("Office|Based in", v.city, "Where is {} based?|Which office is {} in?"),
        Field("Joined|Start date", v.date, "When did {} join?|What is the start date of {}?"),
    ),
)
SCHEDULE = Listing(
    "Agenda|Schedule|Programme|Timetable",
    Field("Session|Event|What", v.event),
    (
        Field("Time|Starts", v.time, "When is the {}?|What time does the {} start?"),
        Field("Place|Where", v.room, "Where is the {}?|Which room is the {} in?"),
        Field("Led by|Host", v.person, "Who leads the {}?|Who is running the {}?"),
    ),
)
OPTIONS = Listing(
    "Options|Configuration|Settings|Limits",
    Field(
        "Option|Setting|Key",
        v.joined(
            "{0}_{1}|{0}-{1}|{0} {1}",
            v.one_of("max|min|upload|retry|cache|queue|log"),
            v.one_of("size|count|timeout|workers|limit|interval"),
        ),
    ),
    (
        Field(
            "Default|Default value",
            v.shaped("&|&#|&##|&###|0.#|&# MB|&#s"),
            "What is the default {}?|What does {} default to?",
        ),
        Field("Since|Added in", v.version, "Which version added {}?|When was {} added?"),
    ),
)
