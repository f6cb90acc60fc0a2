"""Forty questions on six texts of different kinds, all written for the tests. Each has its accepted answers."""

TEXTS = {
    "The Verrow Canal was begun in 1794 under the engineer Josiah Pell, who had earlier drained the marshes around "
    "Ketter. Its backers, mostly owners of slate quarries, hoped to halve the cost of reaching the coast. Work stopped "
    "in 1799, when the company ran out of money, and did not resume until Parliament granted a loan of 40,000 pounds. "
    "Pell's pupil Martha Oake completed the last of the 23 locks in 1811. Traffic peaked in the 1840s but fell quickly "
    "after the railway reached Verrow, and the canal was closed in 1926. Volunteers have since restored eleven miles "
    "of it, which are now used mainly for canoeing.": {
        "Who was the first engineer of the canal?": ["Josiah Pell"],
        "When did construction start?": ["1794"],
        "Why was the work interrupted?": ["the company ran out of money", "ran out of money"],
        "How much did Parliament lend?": ["40,000 pounds"],
        "Who finished the locks?": ["Martha Oake"],
        "How many locks does the canal have?": ["23"],
        "In what year was the canal shut?": ["1926"],
        "What is the restored part used for?": ["canoeing"],
    },
    "The dune skink is a small lizard that lives on the southern coast, where it spends the hottest hours buried in "
    "sand. Adults reach 14 centimetres and feed chiefly on termites, although the young prefer springtails. Unlike "
    "most of its relatives, which lay eggs, the female gives birth to live young, usually three at a time. A skink "
    "that is seized by a kestrel, its main predator, escapes by shedding its tail. Numbers have fallen because "
    "imported grasses bind the loose sand that it needs for burrowing.": {
        "How long do adult dune skinks grow?": ["14 centimetres"],
        "What do the adults eat?": ["termites"],
        "What do young skinks prefer to eat?": ["springtails"],
        "Which animal hunts the skink most?": ["kestrel"],
        "How does a skink get away when it is caught?": ["by shedding its tail", "shedding its tail"],
        "How many young are born at once?": ["three", "usually three", "three at a time"],
        "Where does the dune skink live?": ["on the southern coast", "southern coast"],
    },
    "Staff may work from home on up to three days a week, once their line manager has agreed. Requests for leave must "
    "be made through the staff portal at least two weeks in advance. Everyone gets 26 days of paid leave a year, and "
    "five unused days may be carried over until the end of March. Travel is booked by the office team. Receipts for "
    "meals should be sent to the finance department within 30 days, and are repaid with the next salary.": {
        "How many days of paid leave do I get?": ["26", "26 days"],
        "Who has to agree to working from home?": ["their line manager", "line manager"],
        "How early must leave be requested?": ["at least two weeks in advance", "two weeks", "at least two weeks"],
        "who books travel": ["office team"],
        "Where should I send my receipts?": ["finance department"],
        "Until when can unused days be carried over?": ["end of March", "until the end of March"],
    },
    "The council of Harbridge voted on Tuesday to replace the town's diesel buses with electric ones by 2031. The "
    "plan, which will cost 18 million euros, passed by nine votes to four. Mayor Ines Calder said that it would cut "
    "noise in the old quarter. The leader of the opposition, Tomas Wrenn, called it a gamble and warned of higher "
    "fares. The first six buses will be built by Norlund Motors in Sweden, and will serve the hospital route.": {
        "Who is the mayor?": ["Ines Calder"],
        "Who leads the opposition?": ["Tomas Wrenn"],
        "What is the price of the plan?": ["18 million euros"],
        "Which company will make the buses?": ["Norlund Motors"],
        "On what day was the vote?": ["Tuesday"],
        "What did Wrenn warn about?": ["higher fares"],
        "Which route gets the first buses?": ["hospital route", "hospital"],
    },
    "Before you use the kettle for the first time, rinse it twice with cold water. Never fill it above the red line, "
    "because boiling water may spill from the spout. If the light flashes blue, the filter is blocked. Remove scale "
    "once a month with white vinegar, and leave it to soak for 20 minutes. The warranty lasts two years and does not "
    "cover damage from limescale.": {
        "How long is the warranty?": ["two years"],
        "What should I remove scale with?": ["white vinegar"],
        "How often should scale be removed?": ["once a month"],
        "What does it mean if the light flashes blue?": ["the filter is blocked"],
        "Why should it not be filled above the red line?": ["boiling water may spill from the spout"],
        "What is not covered by the warranty?": ["damage from limescale"],
    },
    "Lena Marsh was born in Dunedin, the daughter of a piano tuner, and studied chemistry in Edinburgh before she "
    "turned to painting. Her first exhibition, in 1962, sold nothing. She became famous ten years later for Salt "
    "Light, a series of forty seascapes that now hangs in the Aldous Gallery. After her eyesight began to fail, she "
    "took up sculpture. She died in Lisbon at the age of 88.": {
        "Where was Marsh born?": ["Dunedin"],
        "Where did she die?": ["Lisbon"],
        "What subject did she study?": ["chemistry"],
        "Whose daughter was she?": ["piano tuner"],
        "Which work made her well known?": ["Salt Light"],
        "How old was she when she died?": ["88"],
    },
}
QUESTIONS = [(question, text, answers) for text, asked in TEXTS.items() for question, answers in asked.items()]
