# Invoices, bills and receipts. Written for this project and model-labelled; every name in them is made up.
tune:
- text: |
    HALLORAN & PYE JOINERY LTD
    Unit 4, Tannery Yard, Ludlow SY8 9ZZ
    VAT Reg 417 2290 55

    INVOICE 2291
    14/02/2025

    Mrs C. Abernethy
    The Old Rectory, Bitterley

    To supply and fit oak stair rail, 4.2m          640.00
    Ease and adjust two sash windows                 95.00
                                     Net            735.00
                                     VAT @ 20%      147.00
                                     TOTAL         £882.00

    Terms strictly 14 days. Sort code 00-41-17, account 30918264
  questions:
    What's the invoice number?: "2291"
    How much VAT was charged?: "147.00"
    What is the total?: ["£882.00", "882.00"]
    Who is the customer?: ["Mrs C. Abernethy", "C. Abernethy"]
    What is the sort code?: 00-41-17
  lacks: What is the purchase order number?
- text: |
    GREENWAY MARKET #0412
    1880 Alder St, Eugene OR
    (541) 555-0142

    BANANAS 2.1 LB        1.45 F
    OAT MILK 64OZ         4.99 F
    DISH SOAP             3.79 T
    ROTISSERIE CHKN       8.99 T
    SUBTOTAL             19.22
    TAX                   0.77
    **** BALANCE         19.99
    VISA ************4471
    CHANGE                0.00
    06/09/24 5:42pm  LANE 3
    YOUR CASHIER TODAY WAS DENISE
  questions:
    How much was the oat milk?: "4.99"
    Who was the cashier?: DENISE
    What was the subtotal?: "19.22"
    What time was the purchase?: 5:42pm
    What is the store's phone number?: (541) 555-0142
  lacks: What is the loyalty card number?
- text: |
    Receipt from Quillstack, Inc.
    Receipt number 2718-4403
    Date paid October 1, 2025
    Payment method Mastercard - 8820

    Bill to
    Tomasz Wieczorek
    tomasz.w@example.com

    $48.00 paid on October 1, 2025

    Description Qty Unit price Amount
    Team plan (per seat) 4 $12.00 $48.00
    Oct 1 – Nov 1, 2025

    Questions? Contact us at billing@example.com.
  questions:
    receipt number?: 2718-4403
    When was it paid?: October 1, 2025
    Who was billed?: Tomasz Wieczorek
    What does one seat cost?: $12.00
    Which plan are they on?: ["Team plan", "Team", "Team plan (per seat)"]
  lacks: What is the VAT number?
- text: |
    The Marram Hotel - Guest Folio
    Guest name: Dr Yolanda Ferreira      Room: 318
    Arrival: 09 Sep 2024                 Departure: 12 Sep 2024
    Confirmation: 88K2LQ                 Adults: 1

    09 Sep  Accommodation     139.00
    10 Sep  Accommodation     139.00
    10 Sep  Laundry            16.50
    11 Sep  Accommodation     139.00
    11 Sep  Dune Bar           27.80
    Total charges EUR         461.30
    Settled by Amex. We hope to welcome you again.
  questions:
    Which room did she stay in?: "318"
    When did the guest check out?: 12 Sep 2024
    What is the confirmation code?: 88K2LQ
    How much was the laundry?: "16.50"
    What is the guest's name?: ["Dr Yolanda Ferreira", "Yolanda Ferreira"]
  lacks: How much was parking?
- text: |
    Northmoor Energy
    Your electricity bill

    Account number
    7700 1846 22

    Bill date
    5 January 2026

    Hello Mr Adeyemi,
    You used 412 kWh between 1 December and 31 December.

    Amount to pay
    £131.64

    We'll collect this by Direct Debit on or just after 19 January 2026.

    Your tariff
    Fixed Saver 24

    Power cut? Call 01632 960105.
  questions:
    What is my account number?: 7700 1846 22
    How much do I owe?: ["£131.64", "131.64"]
    What tariff am I on?: Fixed Saver 24
    How much electricity did I use?: 412 kWh
    What date was the bill issued?: 5 January 2026
  lacks: What is the meter serial number?
- text: |
    Marisol Etxeberria | illustration & lettering
    hola@example.com

    invoice ME-0057
    for: Tinderbox Press (attn. Gordon Lisle)
    project: cover art, "The Salt Orchard"
    sent 3 nov 2025 / due 3 dec 2025

    sketches x3 ........ $450
    final artwork ...... $1,400
    less deposit ....... -$500
    balance ............ $1,350

    bank transfer preferred. thank you!!
  questions:
    When is payment due?: 3 dec 2025
    Who is the client?: Tinderbox Press
    What is the remaining balance?: $1,350
    What's the invoice no.?: ME-0057
    How big was the deposit?: $500
  lacks: What is her phone number?
- text: |
    DUNMORE AUTO CARE -- REPAIR ORDER
    RO# 604118   ADVISOR: K. BRISCOE   TECH: 27
    CUST: PATEL, ANJALI
    VEHICLE: 2017 SUBARU OUTBACK   PLATE: 7XKD204
    MILEAGE IN: 88,410

    C/S GRINDING WHEN BRAKING. FOUND FRONT PADS WORN TO BACKING. REPLACED PADS AND ROTORS.

    LABOR 210.00
    PARTS 286.40
    SHOP SUPPLIES 14.00
    SALES TAX 24.03
    PLEASE PAY THIS AMOUNT 534.43
  questions:
    What car was repaired?: ["2017 SUBARU OUTBACK", "SUBARU OUTBACK"]
    What was the mileage?: "88,410"
    How much did the parts cost?: "286.40"
    What is the total to pay?: "534.43"
    Who was the service advisor?: K. BRISCOE
  lacks: What is the VIN?
- text: |
    COMMERCIAL INVOICE

    | Invoice No. | VK/24/1183 |
    | Seller | Veldkamp Bulbs B.V. |
    | Buyer | Prairie Gate Nurseries LLC |
    | Port of loading | Rotterdam |
    | Port of discharge | Baltimore |
    | Incoterms | CIF |
    | Gross weight | 6,240 kg |

    Goods: tulip bulbs, 312 crates
    Invoice value: USD 28,704.00
    We certify that the goods are of Dutch origin.
  questions:
    Who is the buyer?: Prairie Gate Nurseries LLC
    Where were the goods loaded?: Rotterdam
    How much does the shipment weigh?: 6,240 kg
    What is the invoice number?: VK/24/1183
    What is the value of the invoice?: ["USD 28,704.00", "28,704.00"]
  lacks: What is the name of the vessel?
test:
- text: |
    Corrigan Office Interiors                         Tax Invoice
    ABN 00 512 774 903

    Sold To:                          Invoice #: 10-55872
    Wattle Creek Dental               Date: 22/07/2025
    9 Banksia Pde, Geelong            Your PO: WCD-311
                                      Salesperson: Neil Farrugia

    2 x Task chair, mesh back @ 329.00        658.00
    1 x Delivery and assembly                  60.00

    GST                                        71.80
    Total inc GST                            $789.80
  questions:
    What is the invoice number?: 10-55872
    What's the PO number?: WCD-311
    Who was the salesperson?: Neil Farrugia
    How much is the total including GST?: $789.80
    What is the date of the invoice?: 22/07/2025
  lacks: What is the due date?
- text: |
    ~ Osteria Lanterna ~
    Table 12   Guests 3
    Server: Matteo
    Check 40877
    Sat 18 Oct 2025 21:14

    1 Burrata 11.00
    2 Tagliatelle ragu 33.00
    1 Sea bream 22.50
    1 Btl Verdicchio 29.00

    Subtotal 95.50
    Service 12.5% 11.94
    To pay 107.44

    Grazie e a presto!
  questions:
    Who served us?: Matteo
    How much was the sea bream?: "22.50"
    What was the table number?: ["12", "Table 12"]
    How much was the bill in total?: "107.44"
    What is the check number?: "40877"
  lacks: What is the restaurant's address?
- text: |
    Thanks for riding, Beatriz

    Total CA$23.18

    Trip fare CA$17.90
    Booking fee CA$2.61
    HST CA$2.67

    You rode with Harjit
    8.4 kilometres | 19 min
    Pickup 7:52 AM - 41 Sorrel Avenue
    Drop-off 8:11 AM - Union Station

    Paid with Visa ending 0093
    Hopalong Rides Ltd.
  questions:
    Who was the driver?: Harjit
    How much was the booking fee?: ["CA$2.61", "2.61"]
    How far was the trip?: 8.4 kilometres
    Where was she dropped off?: Union Station
    What did the ride cost altogether?: ["CA$23.18", "23.18"]
  lacks: What was the car's licence plate?
- text: |
    FENWICK LANE VETERINARY SURGERY
    Client: Mr Owen Prothero (ref 20417)
    Patient: Biscuit - Canine, Beagle, 13.6kg
    Seen by: Sunniva Dahl MRCVS

    02.04.25 Consultation 44.00
    02.04.25 Booster vaccination 58.50
    02.04.25 Ear drops 15ml 19.20

    Invoice total: 121.70
    Paid on account: 50.00
    Outstanding: 71.70

    Next appointment: 16 April at 10.20am
  questions:
    What's the dog called?: Biscuit
    Which vet saw him?: ["Sunniva Dahl", "Sunniva Dahl MRCVS"]
    How much is still owed?: "71.70"
    When is the next appointment?: ["16 April at 10.20am", "16 April"]
    What did the vaccination cost?: "58.50"
  lacks: What is the microchip number?
- text: |
    CREDIT NOTE

    Number	CN-00764
    Against invoice	SI-19350
    Issued	2025-05-28
    Customer	Brackwater Brewing Co
    Reason	Two pallets of bottles cracked in transit
    Credit amount	€1,126.40
    Approved by	Liesel Aumann

    Ostrander Glassworks GmbH will offset this credit against your next statement. No refund is made unless you ask for one.
  questions:
    Which invoice does this credit relate to?: SI-19350
    Why was the credit given?: ["Two pallets of bottles cracked in transit", "bottles cracked in transit"]
    Who approved it?: Liesel Aumann
    How much is the credit for?: ["€1,126.40", "1,126.40"]
    credit note number: CN-00764
  lacks: What is the IBAN?
- text: |
    Order confirmed!
    Order W8841-2207 · placed Dec 2, 2025

    Trailhead 40L backpack (Moss) × 1 — $139.00
    Merino socks, 3 pack × 2 — $54.00

    Promo code WINTER15 — −$28.95
    Shipping — $7.50
    Order total — $171.55

    Shipping to
    Keisha Underhill
    77 Larkspur Ct, Boise, ID

    Estimated delivery
    Dec 8–10

    Cairn & Compass Outfitters
  questions:
    What is my order number?: W8841-2207
    Which promo code was used?: WINTER15
    How much was shipping?: $7.50
    When should it arrive?: Dec 8–10
    Who is it being sent to?: Keisha Underhill
  lacks: What is the tracking number?
- text: |
    Ashdown Merriweather LLP
    Solicitors

    Our ref: JRM/4471/002
    Bill no. 30266
    31 March 2025

    Client: Stoat Hill Farms Limited
    Matter: Lease of the north barn

    To our professional charges for the period 6 January to 28 March 2025, being 7.5 hours at £240 per hour: £1,800.00
    Disbursements (Land Registry): £46.00
    VAT: £360.00
    Total now due: £2,206.00

    Interest at 8% is charged on bills unpaid after one month.
  questions:
    What is the hourly rate?: ["£240", "£240 per hour", "240"]
    What is the matter?: Lease of the north barn
    What is the bill number?: "30266"
    How much is due?: ["£2,206.00", "2,206.00"]
    Who's the client?: Stoat Hill Farms Limited
  lacks: What is the firm's email address?
- text: |
    RENT RECEIPT No. 118
    Received from Dashiell Okonkwo the sum of $1,475.00
    For: Apt 2B, 560 Tamarack Road
    Period - August 2025
    Paid by - check #1042
    Late fee - $35.00 (waived)
    Date received - 8/4/2025
    Landlord/agent - R. Villanueva
    Keep this receipt for your records
  questions:
    Who paid the rent?: Dashiell Okonkwo
    How much was paid?: $1,475.00
    What month does it cover?: ["August 2025", "August"]
    Who is the landlord?: R. Villanueva
    When was the payment received?: 8/4/2025
  lacks: How much is the security deposit?
