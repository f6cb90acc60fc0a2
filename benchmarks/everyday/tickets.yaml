# Support tickets and bug reports. Written for this project and model-labelled; every name in them is made up.
tune:
- text: |
    [SHOP-2841] Checkout button unresponsive on Safari

    Type: Bug                Status: In Review
    Priority: Major          Resolution: Unresolved
    Affects Version/s: 3.18.2
    Fix Version/s: 3.19.0
    Assignee: Lorcan Tighe
    Reporter: Mina Hosseini

    Description
    Tapping Pay does nothing if a gift card was applied first. No console errors.
  questions:
    Who is working on this?: Lorcan Tighe
    What is the status?: In Review
    Which version will have the fix?: 3.19.0
    Who reported the bug?: Mina Hosseini
    What is the ticket ID?: SHOP-2841
  lacks: What is the due date?
- text: |
    ## Please type your reply above this line ##

    Your request (#90317) has been updated.

    Joanna Pruitt (Fernleaf Support)
    Jun 4, 2025, 10:26 PDT

    Hi Abdul, sorry about the cracked carafe! I've sent a replacement, which should be with you in 3-5 business days. Your RMA number is R-55102, but there's no need to send the old one back.

    Abdul Karimi
    Jun 3, 2025, 19:02 PDT

    My BrewMate 600 arrived with a crack down the side of the jug.
  questions:
    What is the request number?: "90317"
    Which agent replied?: Joanna Pruitt
    What's the RMA number?: R-55102
    Which product is it about?: BrewMate 600
    How long will the replacement take?: 3-5 business days
  lacks: What is the order number?
- text: |
    Number
    INC0048812
    Caller
    Rosalind Achebe
    Category
    Network
    Impact
    2 - Medium
    Assignment group
    Infrastructure Tier 2
    Opened
    2025-10-06 08:51:33
    Short description
    VPN drops every 20 minutes
    Work notes
    Reinstalled client, no change. Suspect home router.
  questions:
    What is the incident number?: INC0048812
    Who called it in?: Rosalind Achebe
    Which team is it assigned to?: Infrastructure Tier 2
    What's the problem?: VPN drops every 20 minutes
    When was it opened?: ["2025-10-06 08:51:33", "2025-10-06"]
  lacks: When was it closed?
- text: |
    MAINTENANCE REQUEST  WO 7736
    Property: Alder Court   Unit: 14F
    Tenant: Giulia Marchetti   Ph: 555-0177
    Issue: no hot water since Sunday
    OK to enter if not home? YES
    Pets: one cat (do not let out)
    Assigned vendor: Reliant Plumbing
    Scheduled: Tues 3/18, morning
  questions:
    Which unit is it?: 14F
    What's wrong?: ["no hot water since Sunday", "no hot water"]
    Who is the tenant?: Giulia Marchetti
    Which company will do the repair?: Reliant Plumbing
    What is the work order number?: ["7736", "WO 7736"]
  lacks: What is the estimated cost?
- text: |
    ### Describe the bug
    Export to PDF hangs at 99% when a note has an embedded video.

    ### Expected behaviour
    The video is skipped.

    ### Environment
    - **OS:** Ubuntu 24.04
    - **App version:** 1.9.4
    - **Installed via:** Flatpak
    - **RAM:** 16 GB

    ### Workaround
    Print to file instead.

    opened by quillfeather88 · 4 comments · label: needs-triage
  questions:
    What operating system are they on?: Ubuntu 24.04
    Which version of the app?: 1.9.4
    What is the workaround?: ["Print to file instead", "Print to file"]
    Who opened the issue?: quillfeather88
    How was it installed?: Flatpak
  lacks: Which graphics card do they have?
- text: |
    ALERT RESOLVED - incident 3392
    service=orders-api severity=SEV2 region=eu-west
    triggered 03:12 UTC
    acknowledged 03:16 UTC by Tobias Engel
    resolved 04:05 UTC
    root cause: expired TLS certificate
    customers affected: approx. 1,800
    postmortem owner: Chidi Nwosu
  questions:
    What caused the incident?: expired TLS certificate
    Who acknowledged the alert?: Tobias Engel
    What was the severity?: SEV2
    When was it resolved?: ["04:05 UTC", "04:05"]
    Which service was affected?: orders-api
  lacks: When is the postmortem due?
- text: |
    Call log, case 5518-B

    cust Harriet Voyle rang 2nd time re double charge on her broadband, acct 9920417. confirmed we took 38.99 twice on the 1st. refund raised, told her 5 working days. gave £10 goodwill credit. she wants a callback Friday pm to confirm. escalated to Billing.

    agent: Sam T.
    mood: annoyed but polite
    status: awaiting refund
  questions:
    What is the customer's name?: Harriet Voyle
    What is her account number?: "9920417"
    Who handled the call?: Sam T.
    When does she want to be called back?: ["Friday pm", "Friday"]
    What's the status of the case?: awaiting refund
  lacks: What is her email address?
test:
- text: |
    Ticket #448213 — Can't print to 3rd floor copier
    Requester   Odalys Ferrer (Marketing)
    Technician  Ben Sandoval
    Priority    Low
    State       Waiting on user
    Asset tag   PRN-0309
    Created     11/12/2025 1:37 PM
    SLA due     11/17/2025 5:00 PM

    Jobs sit in the queue and then vanish. Worked fine before my password change.
  questions:
    Who raised the ticket?: ["Odalys Ferrer", "Odalys Ferrer (Marketing)"]
    What priority is it?: Low
    What is the asset tag?: PRN-0309
    What's the current state?: Waiting on user
    When was the ticket created?: ["11/12/2025 1:37 PM", "11/12/2025"]
  lacks: What is the requester's phone number?
- text: |
    New submission from Contact Us

    Your name: Percival Nkemelu
    Email: percy.n@example.com
    Order # (if any): 300-77159
    Topic: Wrong item received
    Message: I ordered the boots in a size 10 and you've sent an 8. I need them for a trip on the 20th so please can you swap them quickly.
    Preferred contact method: Email
    Submitted from: /help/contact
  questions:
    What is the customer's email?: percy.n@example.com
    What's the order number?: 300-77159
    What size did he order?: ["10", "size 10"]
    Who submitted the form?: Percival Nkemelu
    What is the topic?: Wrong item received
  lacks: What is his delivery address?
- text: |
    Bug 118204 - Crash when importing CSV with empty header
    Product: Tabulon
    Component: Import filters
    Version: 7.4.1
    Hardware: x86-64 Linux
    Importance: high critical
    Status: RESOLVED FIXED
    Reported: 2024-11-30 14:22 UTC by Ansgar Holm
    QA Contact: Lupe Cardenas
    Duplicates: 118377

    Comment 3: Null check added, will be in 7.4.2.
  questions:
    Which component is affected?: Import filters
    Who filed the bug?: Ansgar Holm
    What is the bug's status?: RESOLVED FIXED
    Which release has the fix?: 7.4.2
    Who is the QA contact?: Lupe Cardenas
  lacks: Who is the assignee?
- text: |
    Chat transcript | Ref CH-20981 | 9 Feb 2026

    [14:02] Marguerite: hi my card got declined but the money left my account
    [14:03] Agent (Theo): Sorry to hear that! How much was it for?
    [14:03] Marguerite: 64.20, at a petrol station
    [14:06] Agent (Theo): That's a pending hold. It will drop off within 7 days.
    [14:07] Marguerite: ok thanks

    Wait time: 3 min
    Rating: 4/5
    Outcome: Solved
  questions:
    What is the chat reference?: CH-20981
    What is the agent's name?: Theo
    How much was the payment?: "64.20"
    What rating did the customer give?: 4/5
    How long did she wait?: 3 min
  lacks: What are the last four digits of the card?
- text: |
    WARRANTY SERVICE REPORT
    Job no. ........ 66-1902
    Customer ....... Mr & Mrs Szabo
    Appliance ...... Dishwasher
    Model .......... Aquila DW60
    Serial ......... 4A7719032
    Fault code ..... E24
    Engineer ....... Craig Dunphy
    Work done ...... Drain pump replaced
    Time on site ... 50 mins

    No charge to customer. Parts guaranteed 12 months.
  questions:
    What is the serial number?: 4A7719032
    What error code did it show?: E24
    Who was the engineer?: Craig Dunphy
    What was done to fix it?: Drain pump replaced
    What model is it?: Aquila DW60
  lacks: When was the appliance purchased?
- text: |
    Access request REQ-7045 is waiting for your approval

    Requested for: Anouk Delacroix-Bell
    Requested by: Jamal Whitfield
    System: Payroll reporting
    Access level: Read only
    Justification: covering month-end while Petra is on leave
    Expires: 31 March 2026

    Approve | Reject
    Requests that are not answered in 5 days are closed automatically.
  questions:
    Who needs the access?: Anouk Delacroix-Bell
    Who made the request?: Jamal Whitfield
    What level of access is wanted?: Read only
    When does the access end?: 31 March 2026
    Why is it needed?: ["covering month-end while Petra is on leave", "covering month-end"]
  lacks: What is her employee ID?
- text: |
    Thank you for your report to Eastmere Borough Council.

    Reference: FLT/25/03318; Type: Street light out; Location: outside 22 Cobbler's Row; Column number: 17; Reported on: 8 December 2025; Passed to: Highways Lighting Team.

    We aim to repair street lights within 10 working days. If the fault is dangerous, for example exposed wires, phone 01632 960999 at any hour.
  questions:
    What is my reference?: FLT/25/03318
    Where is the fault?: ["outside 22 Cobbler's Row", "22 Cobbler's Row"]
    Which team is dealing with it?: Highways Lighting Team
    When was it reported?: 8 December 2025
    How soon should it be fixed?: ["within 10 working days", "10 working days"]
  lacks: What is the name of the person who reported it?
