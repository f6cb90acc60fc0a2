"""Four small articles, written for the tests."""

import json

ARTICLES = {
    "Lighthouse": (
        "The lighthouse at Marrow Point was built in 1871. Its lamp burned whale oil, and ships saw it from ten miles.",
        [
            ("When was the lighthouse built?", "1871"),
            ("What did its lamp burn?", "whale oil"),
            ("Where is the lighthouse?", "Marrow Point"),
        ],
    ),
    "Bakery": (
        "The bakery opens at dawn. It sells rye bread on weekdays and plum cake on Sundays.",
        [("When does the bakery open?", "at dawn"), ("What does it sell on Sundays?", "plum cake")],
    ),
    "Ferry": (
        "A small ferry crosses the river twice an hour, unless the fog is thick. It carries twelve cars, and the trip "
        "to the north bank takes nine minutes.",
        [
            ("How many cars does the ferry carry?", "twelve"),
            ("How long does the trip take?", "nine minutes"),
            ("What can stop the ferry?", "the fog"),
        ],
    ),
    "Orchard": (
        "Bees visit the orchard in April. The pears ripen in September.",
        [("Who visits the orchard?", "Bees"), ("When do the pears ripen?", "September")],
    ),
}

ROWS = [
    {
        "id": f"{title}-{number}",
        "title": title,
        "question": question,
        "context": context,
        "answers": {"text": [answer], "answer_start": [context.index(answer)]},
    }
    for title, (context, pairs) in ARTICLES.items()
    for number, (question, answer) in enumerate(pairs)
]


def write_rows(path, rows=ROWS):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path
