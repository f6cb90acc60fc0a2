# E-mails. Written for this project and model-labelled; every name in them is made up.
tune:
- text: |
    From: Philippa Strand <p.strand@example.com>
    Sent: Tuesday, March 11, 2025 9:04 AM
    To: Marcus Oyelaran
    Cc: Wen Zhao
    Subject: Q1 budget review moved

    Marcus,

    Finance can't do Wednesday so I've pushed us to Friday at 2pm, in the Maple room. Could you bring the updated headcount sheet?

    Thanks
    Pip

    Philippa Strand | Operations Manager | ext. 4417
  questions:
    Who sent this email?: ["Philippa Strand", "Philippa Strand <p.strand@example.com>"]
    Who is cc'd?: Wen Zhao
    What is the subject?: Q1 budget review moved
    When is the meeting now?: ["Friday at 2pm", "Friday"]
    What is Philippa's job title?: Operations Manager
  lacks: What is the dial-in code?
- text: |
    ---------- Forwarded message ---------
    From: Skylark Air <noreply@example.com>
    Date: Mon, 7 Jul 2025 at 18:22
    Subject: Your trip to Lisbon
    To: <e.macready@example.com>

    Booking reference: HX4T9P
    Passenger: MACREADY/EILIDH MS

    Flight SK 2214
    Departs Edinburgh 06:35, Thu 21 Aug
    Arrives Lisbon 09:50
    Seat 14C
    Checked baggage 1 x 23kg

    Bag drop closes 40 minutes before departure.
  questions:
    What's the booking reference?: HX4T9P
    What is the flight number?: SK 2214
    Which seat do I have?: ["14C", "Seat 14C"]
    What time does it land?: "09:50"
    When does bag drop close?: 40 minutes before departure
  lacks: Which gate does it leave from?
- text: |
    hey rafa

    landlord finally got back to me. plumber's coming thurs between 8 and 12, his name's Declan. can you be in? i'm in leeds til friday. if you need to move it ring him on 07700 900318. oh and the code for the bin store changed, it's 5072 now

    cheers
    noor

    Sent from my phone
  questions:
    What is the plumber's name?: Declan
    When is the plumber coming?: ["thurs between 8 and 12", "thurs"]
    what's the bin store code: "5072"
    What number can I call the plumber on?: 07700 900318
    Who wrote the message?: noor
  lacks: How much will the repair cost?
- text: |
    Subject: Offer of employment - Data Analyst
    From: hiring@example.com
    To: s.ibarra@example.com

    Dear Santiago,

    We are delighted to offer you a position at Pellucid Analytics. In summary:

    * Start date: 2 June 2025
    * Salary: $78,500 per year
    * Reports to: Hannelore Quist
    * Location: Madison office (hybrid)
    * Paid time off: 22 days

    Please sign and return the attached letter by May 9.

    Warm regards,
    Bettina Sloane
    People Team
  questions:
    What is the salary?: ["$78,500 per year", "$78,500"]
    When would he start?: 2 June 2025
    Who will be his manager?: Hannelore Quist
    What is the deadline for signing?: May 9
    What role is being offered?: Data Analyst
  lacks: How much is the signing bonus?
- text: |
    Yes that works, go ahead and order 250. Use cost centre 6120.

    Ingrid

    On Wed, 15 Jan 2025 at 11:47, Callum Reddy <callum@example.com> wrote:
    > Hi Ingrid,
    > Best quote for the lanyards is from Tagwell Promotions, at £1.15 each.
    > Lead time is ten working days. OK to proceed?
    > Callum
  questions:
    How many should be ordered?: "250"
    Which cost centre should be used?: ["6120", "cost centre 6120"]
    Who gave the best quote?: Tagwell Promotions
    What is Callum's email address?: callum@example.com
    What's the lead time?: ten working days
  lacks: What colour are the lanyards?
- text: |
    Invitation: Vendor security walkthrough

    When        Thursday 13 November 2025, 15:00 – 15:45 (CET)
    Where       Building C, room 2.08
    Organiser   Aurelio Benedetti
    Guests      Maud Fontaine, Kwame Asante (optional)

    Join by phone: +44 20 7946 0771
    Meeting ID: 884 2910 3365
    Passcode: 71904

    Going? Yes - Maybe - No
  questions:
    Who organised the meeting?: Aurelio Benedetti
    Where is it held?: Building C, room 2.08
    What is the passcode?: "71904"
    What's the meeting ID?: 884 2910 3365
    Which guest is optional?: Kwame Asante
  lacks: Who is taking the minutes?
- text: |
    From: Thaddeus Kerr
    To: Lucia Brandolini
    Date: 28 July 2025 08:15
    Subject: Automatic reply: contract draft v3

    I am out of the office until Monday 11 August, with no access to email.

    For contract matters please contact Simone Achterberg (simone.a@example.com). For anything urgent, call the front desk on 020 7946 0233.

    --
    Thaddeus Kerr
    Senior Counsel, Larchmont Freight plc
  questions:
    When is Thaddeus back?: ["Monday 11 August", "11 August"]
    Who should I contact about contracts?: ["Simone Achterberg", "Simone Achterberg (simone.a@example.com)"]
    Which company does he work for?: ["Larchmont Freight plc", "Larchmont Freight"]
    Who was this sent to?: Lucia Brandolini
    What is the front desk number?: 020 7946 0233
  lacks: What is his mobile number?
test:
- text: |
    From: "Ferris, Imogen" <iferris@example.com>
    To: "Nakagawa, Sho" <snakagawa@example.com>
    Date: Fri, 19 Sep 2025 16:41:07 -0400
    Subject: RE: RE: overdue balance
    Attachments: statement_sept.pdf

    Hi Sho,

    Following up again on invoice 77310, which is now 45 days past due. The open amount is $6,912.50. If we don't see payment by September 30 the account goes on hold.

    Imogen Ferris
    Accounts Receivable
    Tolliver Packaging Co.
    T: 617-555-0168
    F: 617-555-0169
  questions:
    What file is attached?: statement_sept.pdf
    Which invoice is overdue?: ["77310", "invoice 77310"]
    How much is outstanding?: $6,912.50
    What is the fax number?: 617-555-0169
    What is the sender's email address?: iferris@example.com
  lacks: Who is copied on the email?
- text: |
    Your parcel is on its way

    Hi Gwendolyn,

    Good news, your order from Hob & Kettle has left our depot.

    TRACKING NUMBER
    PD 5521 0094 7GB

    CARRIER
    Pigeon Direct

    EXPECTED
    Tuesday 6 May

    SAFE PLACE
    Behind the side gate

    Not going to be in? You can change the day until midnight tonight.
  questions:
    What's the tracking number?: PD 5521 0094 7GB
    Who is delivering it?: Pigeon Direct
    When will the parcel come?: ["Tuesday 6 May", "6 May"]
    Where will they leave it?: Behind the side gate
    Which shop is the order from?: Hob & Kettle
  lacks: How much does the parcel weigh?
- text: |
    To: Year 4 parents
    From: Mrs Oduya
    Re: Trip to Cragside Farm

    Dear all,

    A few reminders for Thursday 12 June.

    Coach leaves: 8.45am sharp
    Back at school: about 3.30pm
    Cost: £14 per child
    Bring: packed lunch and wellies

    Consent forms need to be with Mr Tunstall in the office by Monday. We still need two more helpers, so do shout if you're free!
  questions:
    What time does the coach leave?: ["8.45am", "8.45am sharp"]
    How much is the trip?: ["£14", "£14 per child"]
    What do the children need to bring?: packed lunch and wellies
    Who is the email from?: Mrs Oduya
    Where are they going?: Cragside Farm
  lacks: What is the school's phone number?
- text: |
    Subject: [Action required] New sign-in to your account

    We noticed a new sign-in to your Ledgerly account.

      Device:      Firefox on Windows
      Location:    Tallinn, Estonia
      IP address:  203.0.113.58
      Time:        February 3, 2026 at 02:17 UTC

    If this was you, there's nothing to do. If not, reset your password within 24 hours and write to security@example.com.

    The Ledgerly team
  questions:
    Where was the sign-in from?: Tallinn, Estonia
    What IP was used?: 203.0.113.58
    What device was it?: Firefox on Windows
    When did the login happen?: ["February 3, 2026 at 02:17 UTC", "February 3, 2026"]
    Which address should I write to?: security@example.com
  lacks: What is the verification code?
- text: |
    Morning Bas,

    Spoke to the venue. They can do 80 people on 27 Sept but not the weekend before. Hire is 2,400 euros with a 600 euro deposit, and we have to be out by 1am. The woman to talk to is Annelies Roos. I said we'd confirm by end of the week, hope that's ok?

    x Freya

    Freya Lindgren-Obi
    m. +44 7700 900642
    w. freya.example.com
  questions:
    How much is the deposit?: ["600 euro", "600"]
    Who is the contact at the venue?: Annelies Roos
    What is Freya's mobile number?: +44 7700 900642
    What date is available?: 27 Sept
    Who is the email addressed to?: Bas
  lacks: What is the venue's address?
- text: |
    -----Original Message-----
    From: Riverside Clinic Appointments
    Sent: 04 August 2025 10:12
    To: HOLLIS, Bernard
    Subject: Appointment confirmation

    Patient no: R448120
    Department - Physiotherapy
    Clinician - Ms Farah Qureshi
    Date/time - 26 August 2025, 11:40

    Please report to Reception B ten minutes early and wear loose clothing. To cancel or rebook ring 01632 960477.

    This mailbox is not monitored.
  questions:
    When is the appointment?: ["26 August 2025, 11:40", "26 August 2025"]
    Who will I be seeing?: ["Ms Farah Qureshi", "Farah Qureshi"]
    What is the patient number?: R448120
    When was the email sent?: ["04 August 2025 10:12", "04 August 2025"]
    Which department is it with?: Physiotherapy
  lacks: What is the patient's date of birth?
- text: |
    from: Devika Raman <devika@example.com>
    to: eng-all@example.com
    bcc: Colm Hegarty
    subject: Code freeze for 5.3

    Folks - freeze starts Wednesday noon. After that only fixes signed off by Yusuf go in.

    Release branch: release/5.3
    Release captain: Oksana Melnyk
    Ship date: April 22
    Known blocker: PAY-1187 (refund rounding)

    Shout in the channel if this wrecks your plans.
    -D
  questions:
    Who is the release captain?: Oksana Melnyk
    When does the freeze start?: Wednesday noon
    What's the subject line?: Code freeze for 5.3
    Who got a blind copy?: Colm Hegarty
    When does it ship?: April 22
  lacks: Who is the QA lead?
- text: |
    Dear Ms Thackeray,

    Policy HM-3320981 / Claim 25-07744

    Thank you for sending the photographs of the damage to your kitchen ceiling. I am pleased to confirm that we have accepted your claim. After the excess of £250, we will pay £1,930 into your account within five working days.

    Yours sincerely,

    Anselm Whitlock
    Claims Handler
    Greyfriars Mutual
    Direct line 01632 960812
  questions:
    What is the claim number?: 25-07744
    What is the policy number?: HM-3320981
    How much is the excess?: ["£250", "250"]
    Who signed the letter?: Anselm Whitlock
    What is the name of the insurer?: Greyfriars Mutual
  lacks: When does the policy expire?
