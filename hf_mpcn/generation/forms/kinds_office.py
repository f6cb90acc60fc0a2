"""Documents of the working day. `|` separates choices."""

from . import values as v
from .fields import DEPARTMENT, EMAIL, ITEMS, OPTIONS, PEOPLE, PHONE, ROLES, SCHEDULE, WEBSITE, Field, Kind

OFFICE_KINDS = {
    "email": Kind(
        "|||---------- Forwarded message ----------|-----Original Message-----",
        (
            Field(
                "From|From|Sender",
                v.person,
                "Who sent the email?|Who is this from?|Who wrote this message?",
                address_questions="What is the sender's email address?|Which address was it sent from?",
            ),
            Field(
                "To|To|Recipient",
                v.person,
                "Who was the email sent to?|Who received it?|Who is it addressed to?",
                address_questions="What is the recipient's email address?|Which address was it sent to?",
            ),
            Field(
                "Date|Sent|Date sent",
                v.either(v.date, v.joined("{0} {1}|{0} at {1}", v.date, v.time)),
                "When was the email sent?|When was this written?",
            ),
            Field(
                "Subject|Subject|Subject line", v.topic, "What is the email about?|What is the subject of the message?"
            ),
        ),
        (
            Field(
                "Cc|Copy to",
                v.either(v.person, v.email),
                "Who is copied?|Who is in cc?",
                "I have copied in {}.|Adding {} in cc.",
            ),
            Field(
                "Attachment|Attached",
                v.joined("{0}_{1}.pdf|{0}-{1}.xlsx|{0}.docx", v.one_of("quote|minutes|plan|report|scan"), v.count),
                "What is attached?|Which file was sent?",
                "I've attached {}.|See {}, attached.",
            ),
            Field(
                "Deadline|Reply by",
                v.date,
                "When is the deadline?|By when should I reply?",
                "I need your reply by {}.|The deadline is {}.",
            ),
            Field(
                "Meeting time|Starts at",
                v.time,
                "What time is the meeting?|When do we meet?",
                "Let's meet at {}.|The meeting has moved to {}.",
            ),
            Field(
                "Location|Venue",
                v.room,
                "Where is the meeting?|Where do we meet?",
                "I have booked {} for the meeting.|We'll be in {}.",
            ),
            Field(
                "Quote|Estimate|Quoted price",
                v.money,
                "How much will it cost?|What price was quoted?",
                "They quoted {} for the work.|It will cost about {}.",
            ),
            Field(
                "Reference|Ref|Our ref",
                v.code,
                "Which reference should I quote?",
                "Please quote {} when you reply.|Your reference is {}.",
            ),
            Field(
                "Cover|Stand-in",
                v.person,
                "Who is covering?|Who do I contact while they are away?",
                "While I'm away, {} will cover for me.",
            ),
            PHONE,
        ),
        (SCHEDULE, ITEMS),
        "Hope all is well.|Sorry for the slow reply.|Let me know if anything is unclear.|"
        "Thanks again for your help last week.|Just following up on our call.",
        "Hi {To},|Dear {To},|Hello,|Hi all,|Good afternoon,",
        "Best regards,\n{From}|Thanks,\n{From}|Cheers|Kind regards\n{From}\n\nSent from my phone|--\n{From}",
    ),
    "ticket": Kind(
        "Support ticket|Bug report|INCIDENT|Service request|",
        (
            Field(
                "Ticket|Ticket ID|Ticket number|Case number|Issue key",
                v.either(v.code, v.joined("#{0}", v.shaped("&###|&####"))),
                "Which ticket is this?",
            ),
            Field(
                "Summary|Title|Subject|Problem",
                v.problem,
                "What is wrong?|What is the ticket about?|What is the issue?",
            ),
            Field(
                "Status|State",
                v.one_of("Open|Closed|In progress|Waiting for customer|Resolved|On hold|new|REOPENED"),
                "What state is the ticket in?",
            ),
        ),
        (
            Field(
                "Priority|Severity|Urgency",
                v.one_of("High|Low|Medium|P1|P2|P3|Critical|urgent|2 - Major"),
                "How urgent is it?|How severe is the issue?",
                "We have set the priority to {}.",
            ),
            Field(
                "Reporter|Reported by|Requester|Opened by|Raised by",
                v.either(v.person, v.person, v.email),
                "Who reported it?|Who opened the ticket?",
                "It was reported by {}.",
            ),
            Field(
                "Assignee|Assigned to|Owner|Agent",
                v.person,
                "Who is working on it?|Who is it assigned to?|Who owns the ticket?",
                "{} is looking into it.|Assigning this to {}.",
            ),
            Field(
                "Created|Opened|Reported on|Logged",
                v.date,
                "When was the ticket opened?|When was it reported?",
                "The ticket was opened on {}.",
            ),
            Field("Updated|Last updated|Modified", v.date, "When was it last updated?"),
            Field(
                "Version|Affected version|Build", v.version, "Which version is affected?", "It happens on version {}."
            ),
            Field(
                "Environment|Platform|OS",
                v.one_of("Windows 11|macOS 14|Ubuntu 24.04|Android|iOS 18|production|staging"),
                "Where does it happen?|Which system is it on?",
                "We only see it on {}.",
            ),
            Field(
                "Error code|Error",
                v.shaped("E&###|0x800####^|HTTP 50#|ERR_^^^_##"),
                "Which error is shown?",
                "The screen shows error {}.",
            ),
            Field(
                "Workaround|Fix|Resolution",
                v.remedy,
                "How do I fix it?|What can I do about it?|How do I get round this?",
                "To get round it, {}.|For now, please {}.",
            ),
            DEPARTMENT,
        ),
        (ROLES,),
        "Several users have noticed the same thing.|Logs are available on request.|"
        "Please do not reply above this line.|It worked fine before.",
    ),
    "form": Kind(
        "Application form|REGISTRATION|New starter details|Membership record|Patient details",
        (
            Field(
                "Name|Full name|Applicant|Applicant name",
                v.person,
                "Who is applying?|Whose form is this?|Who filled this in?",
            ),
        ),
        (
            Field(
                "Date of birth|DOB|Born|Birth date",
                v.date,
                "When were they born?|When is their birthday?",
                "I was born on {}.",
            ),
            Field("Address|Home address|Street address", v.address, "Where do they live?", "I live at {}."),
            Field("Country|Country of residence", v.country, "Which country are they in?"),
            Field(
                "Occupation|Job title|Position|Role",
                v.job,
                "What do they do for a living?|What is their job?",
                "I work as a {}.",
            ),
            Field("Employer|Company|Organisation", v.company, "Who do they work for?", "My employer is {}."),
            Field("Start date|Starts|Joining date", v.date, "When do they start?", "I can start on {}."),
            Field("Salary|Annual pay|Income", v.money, "How much do they earn?", "I earn {} a year."),
            Field(
                "Emergency contact|Next of kin",
                v.person,
                "Who should be called in an emergency?",
                "In an emergency, contact {}.",
            ),
            Field("Member ID|Membership number|ID number", v.code, "What is their ID?"),
            Field(
                "Allergies|Dietary needs",
                v.one_of("peanuts|penicillin|gluten, dairy|shellfish and eggs"),
                "What are they allergic to?",
                "I am allergic to {}.",
            ),
            Field(
                "Manager|Reports to|Supervisor",
                v.person,
                "Who is their manager?|Who do they report to?",
                "I report to {}.",
            ),
            DEPARTMENT,
            PHONE,
            EMAIL,
        ),
        (),
        "Please complete in block capitals.|I confirm that these details are correct.|For office use only|"
        "Fields marked * are required.",
    ),
    "list": Kind(
        "Notice|Team page|Notes|Minutes|Open day|",
        (),
        (
            Field(
                "Organiser|Organised by|Chair",
                v.person,
                "Who is organising it?|Who is in charge?",
                "It is organised by {}.",
            ),
            Field("Next meeting|Next session", v.date, "When is the next meeting?", "We meet again on {}."),
            WEBSITE,
        ),
        (ITEMS, ROLES, PEOPLE, SCHEDULE),
        "Tell us if anything here is out of date.|This replaces the earlier list.|Everyone is welcome.",
    ),
    "markdown": Kind(
        "# Getting started|# README|# Operations guide|## Usage",
        (),
        (
            Field(
                "Version|Latest release|Current version",
                v.version,
                "Which version is this?",
                "The latest release is **{}**.",
            ),
            Field(
                "Maintainer|Author|Maintained by",
                v.person,
                "Who maintains it?|Who wrote it?",
                "It is maintained by {}.",
            ),
            Field(
                "Licence|License",
                v.one_of("MIT|Apache 2.0|GPL-3.0|BSD-3-Clause|MPL 2.0"),
                "How is it licensed?",
                "Released under the {} licence.",
            ),
            Field(
                "Requires|Requirements|Prerequisites",
                v.joined("{0} {1}", v.one_of("Python|Node.js|Java|Go|PostgreSQL"), v.version),
                "What do I need to run it?",
                "You need {} to run it.",
            ),
            Field(
                "Port|Default port",
                v.shaped("&###|80##"),
                "Which port does it listen on?",
                "The server listens on port `{}`.",
            ),
            Field(
                "Config file|Configuration file",
                v.path,
                "Where are the settings kept?|Where is the config file?",
                "Settings are read from `{}`.",
            ),
            Field("Documentation|Docs|Manual", v.url, "Where are the docs?", "Read [the documentation]({}) first."),
        ),
        (OPTIONS,),
        "Pull requests are welcome.|> **Note:** this page is a work in progress.|See the changelog for what is new.",
    ),
}
