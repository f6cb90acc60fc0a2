"""Made-up values for the fields of templated documents, in the formats that people write them in."""

import datetime
import random
import string
from collections.abc import Callable

Value = Callable[[random.Random], str]


def one_of(choices: str) -> Value:
    """One of the `choices`, which `|` separates."""
    return lambda rng: rng.choice(choices.split("|"))


def shaped(shapes: str) -> Value:
    """One of the `shapes`, with a digit for each `#`, one from 1 to 9 for each `&`, and a capital for each `^`."""
    fills = {"#": string.digits, "&": string.digits[1:], "^": string.ascii_uppercase}
    return lambda rng: "".join(rng.choice(fills.get(mark, mark)) for mark in one_of(shapes)(rng))


def joined(template: str, *parts: Value) -> Value:
    """One of the templates, with `{0}`, `{1}` and so on filled by the `parts`."""
    return lambda rng: one_of(template)(rng).format(*(part(rng) for part in parts))


def either(*values: Value) -> Value:
    return lambda rng: rng.choice(values)(rng)


def coined(rng: random.Random) -> str:
    """A name that no vocabulary holds, so that a reader must go by the page and not by the word."""
    syllables = one_of("al|bar|cor|dan|el|fen|gal|har|is|jo|kel|lor|mar|nor|os|pel|quin|ros|sal|tor|ul|ven|wes|zan")
    ending = one_of("a|o|i|en|ton|by|wick|ez|ani|berg|ova|ell|ix|ura|ford")
    return ("".join(syllables(rng) for _ in range(rng.randint(1, 2))) + ending(rng)).capitalize()


def date(rng: random.Random) -> str:
    day = datetime.date(2015, 1, 1) + datetime.timedelta(rng.randrange(6000))
    ordinal = "th" if day.day in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    formats = (
        "{d} {B} {y}|{B} {d}, {y}|{y}-{m:02}-{d:02}|{d:02}/{m:02}/{y}|{m}/{d}/{y}|{d:02}.{m:02}.{y}|{d} {B:.3} {y}|"
        "{B:.3} {d}, {y}|{d:02}-{B:.3}-{y}|{A}, {d} {B} {y}|{A:.3}, {B:.3} {d}|{d}{th} {B}|{B} {d}{th}, {y}"
    )
    return one_of(formats)(rng).format(d=day.day, m=day.month, y=day.year, B=f"{day:%B}", A=f"{day:%A}", th=ordinal)


def time(rng: random.Random) -> str:
    hour, minute = rng.randrange(24), rng.choice((0, 15, 30, 45, rng.randrange(60)))
    formats = "{0:02}:{1:02}|{0:02}:{1:02} UTC|{2}:{1:02} {3}|{2}:{1:02} {4}|{2}.{1:02}{3}|{2}{3}"
    half = "am" if hour < 12 else "pm"
    return one_of(formats)(rng).format(hour, minute, hour % 12 or 12, half, half.upper())


def money(rng: random.Random) -> str:
    amount = 10 ** rng.uniform(0.3, 4.8)
    number = one_of("{:,.2f}|{:,.2f}|{:.2f}|{:,.0f}")(rng).format(amount)
    if rng.random() < 0.1:
        return number.translate(str.maketrans(",.", ".,")) + " €"
    return one_of("${}|${}|£{}|€{}|{} USD|EUR {}|{} GBP|CHF {}|₹{}|{}")(rng).format(number)


def email_of(name: str, rng: random.Random) -> str:
    first, *_, last = name.removeprefix("Dr ").lower().replace("'", "").replace(".", "").split()
    return f"{one_of('{0}.{1}|{0}|{0:.1}{1}|{1}_{0:.1}')(rng).format(first, last)}@{domain(rng)}"


def email(rng: random.Random) -> str:
    return email_of(person(rng), rng)


def domain(rng: random.Random) -> str:
    return coined(rng).lower() + one_of(".com|.com|.org|.net|.io|.co.uk|-group.com|.de|.example")(rng)


first_name = one_of(
    "Aisha|Alan|Amara|Anders|Anna|Arjun|Beatriz|Ben|Carlos|Chen|Chloe|Daniel|Dmitri|Elena|Emeka|Emma|Farah|Fiona|Grace|"
    "Hana|Hassan|Ines|Isaac|James|Jin|José|Julia|Kenji|Kofi|Laura|Leila|Liam|Lucy|Marco|Maria|Mei|Michael|Nadia|Noah|"
    "Olga|Omar|Paul|Priya|Rachel|Ravi|Rosa|Sam|Sara|Sofia|Tariq|Thomas|Wei|Yusuf|Zoë"
)
last_name = one_of(
    "Abbott|Adeyemi|Ahmed|Baker|Bianchi|Brown|Campbell|Cohen|Costa|de Vries|Dubois|Evans|Fischer|Garcia|Gupta|Haddad|"
    "Hansen|Hughes|Ivanov|Johnson|Kaya|Kim|Kowalski|Lee|Lloyd-Hart|Lopez|McAllister|Mensah|Miller|Müller|Nguyen|Novak|"
    "O'Brien|Okafor|Patel|Reyes|Rossi|Sato|Silva|Singh|Smith|Taylor|Walker|Wang|Young"
)
person = joined(
    "{0} {1}|{0} {1}|{0} {1}|{0} {1}|{0} {1}|{0} {2}. {1}|{0:.1}. {1}|Dr {0} {1}",
    either(first_name, first_name, first_name, coined),
    either(last_name, last_name, coined),
    shaped("^"),
)
company = joined(
    "{0} {1}|{0} {1} {2}|{0} {2}|{0} & {3}|{0} {1} {2}",
    either(coined, last_name, one_of("Blue Harbour|Summit|Redwood|Silver Birch|Northgate|Lakeside|Copper Hill|Apex")),
    one_of("Logistics|Foods|Systems|Consulting|Supplies|Engineering|Media|Labs|Motors|Design|Energy|Dental|Print"),
    one_of("Ltd|Inc|LLC|GmbH|Group|plc|Pty Ltd|AG"),
    last_name,
)
city = either(
    coined,
    one_of(
        "Accra|Austin|Bergen|Boston|Bristol|Cape Town|Cork|Denver|Dubai|Geneva|Hamburg|Kraków|Leeds|Lisbon|Lyon|Madrid|"
        "Milan|Mumbai|Nairobi|New York|Osaka|Perth|Porto|San Diego|São Paulo|Seattle|Seoul|Singapore|Toronto|Utrecht"
    ),
)
country = one_of(
    "Brazil|Canada|France|Germany|India|Ireland|Japan|Kenya|Mexico|New Zealand|Poland|Spain|United Kingdom"
)
address = joined(
    "{0} {1} {2}, {3}|{0} {1} {2}, {3} {4}|{0} {1} {2}|Unit {5}, {0} {1} {2}, {3}, {4}|PO Box {0}, {3}",
    shaped("&|&#|&##|&###"),
    either(coined, one_of("Mill|Station|Oak|Church|Market|Harbour|Park|King|Orchard|Bridge")),
    one_of("Street|Road|Avenue|Lane|Drive|Way|Rd|Square"),
    city,
    shaped("&####|^^& &^^|&### ^^"),
    shaped("&|&^"),
)
phone = shaped("+44 20 7946 0###|(&##) 555-01##|+1 &## 555 01##|0&### ######|&##-555-01##|+&# &## ### ###|ext. &###")
code = shaped("^^-#####|^^^-20##-####|&#####|&#######|^####|^^######|^^^-&###|&###-####-##|^^/##/####|^#^^#^|^-##-^^#")
url = joined(
    "https://{0}|https://{0}/{1}|www.{0}|https://{1}.{0}/{2}|{0}/{1}",
    domain,
    one_of("help|docs|portal|status|pay|account|meet"),
    shaped("&###|v&/^^##"),
)
version = shaped("&.#|&.#.#|v&.#.&#|&.&#.#|20##.&|&.#.#-beta")
count = shaped("&|&|&#|&#|&##")
percent = shaped("&%|&#%|&.#%|&# %")
duration = joined("{0} {1}", shaped("2|3|5|7|10|12|14|24|30|45|90"), one_of("days|days|weeks|months|hours|minutes"))
weight = shaped("&.# kg|&# kg|&## g|&# lb|&.## tonnes")
size = shaped("&# x &# x &# cm|&## × &## mm|&# inches|&.# m")
room = joined("Room {0}|{1} Hall|Building {2}, floor {3}|the {1} room|{2}{0}", count, coined, shaped("^"), shaped("&"))
colour = one_of("black|navy blue|Silver|forest green|White|red|matte grey|Sand")
department = one_of("Finance|Human Resources|Sales|Customer Support|Legal|IT|Marketing|Facilities|Research|Payments")
job = one_of(
    "project manager|treasurer|lead engineer|secretary|nurse|data analyst|site supervisor|accountant|editor|"
    "first aider|head chef|recruiter|designer|sales director|driver|librarian|fire warden|office manager"
)
product = one_of(
    "desk lamp|toner cartridge|USB-C cable|office chair|safety gloves|web hosting|coffee beans|steel bracket|design|"
    "water filter|laptop stand|site survey|brake pads|paper towels|LED panel|annual licence|oak shelf|window cleaning|"
    "headset|olive oil|drill bits|translation|first aid kit|printer paper|garden hose|wireless mouse|floor tiles"
)
event = one_of(
    "registration|keynote|lunch|workshop|fire drill|budget review|site tour|panel discussion|coffee break|rehearsal|"
    "awards dinner|team photo|induction|closing session|product demo|yoga class|stock count"
)
topic = joined(
    "{0} {1}|{0} {1}|{0} {1} for {2}",
    one_of("Revised|Draft|Next month's|Updated|Final|Question about the|Changes to the|Approval needed for the"),
    one_of("budget|rota|contract|delivery schedule|price list|travel plan|audit report|floor plan|training dates"),
    either(city, department, company),
)
problem = joined(
    "{0} {1}|{0} {1} {2}",
    one_of("Login page|Printer|VPN|Export to PDF|Card reader|Nightly backup|Search|Mobile app|Checkout|Dashboard"),
    one_of("times out|fails|shows a blank screen|is very slow|crashes|returns an error|stops responding"),
    one_of("after the update|on large files|for new users|every morning|when offline|since the migration"),
)
remedy = joined(
    "{0} the {1}|{0} the {1} and {2}",
    one_of("restart|replace|reinstall|reset|update|disable|clear"),
    one_of("router|cache|driver|certificate|browser extension|sync service|power supply|saved password"),
    one_of("sign in again|wait five minutes|retry the upload|run the job by hand"),
)
path = joined(
    "/etc/{0}/{1}.conf|~/.{0}/{1}.yaml|/var/log/{0}/{1}.log|{1}.json|C:\\{0}\\{1}.ini",
    lambda rng: coined(rng).lower(),
    one_of("main|settings|app|server|default"),
)
