"""Documents of buying and selling. `|` separates choices."""

from . import values as v
from .fields import EMAIL, ITEMS, PHONE, SCHEDULE, TOTAL, WEBSITE, Field, Kind

TRADE_KINDS = {
    "invoice": Kind(
        "INVOICE|Invoice|Tax invoice|Bill",
        (
            Field("Invoice no|Invoice number|Invoice #|Invoice ID|Invoice ref", v.code, "Which invoice is this?"),
            Field(
                "Date|Invoice date|Issued|Date of issue",
                v.date,
                "When was the invoice issued?|When is the invoice dated?",
            ),
            TOTAL,
        ),
        (
            Field(
                "From|Supplier|Vendor|Seller|Issued by",
                v.company,
                "Who sent the invoice?|Which company issued it?",
                "This invoice is issued by {}.",
            ),
            Field(
                "Bill to|Customer|Client|Billed to|Sold to",
                v.either(v.company, v.person),
                "Who is being billed?|Who has to pay?|Who is the invoice for?",
                "It is made out to {}.",
            ),
            Field(
                "Due date|Due|Payment due|Pay by",
                v.date,
                "When is payment due?|When do I have to pay?|What is the deadline for paying?",
                "Please pay by {}.|Payment is due on {}.",
            ),
            Field(
                "PO number|Purchase order|PO|Your order",
                v.code,
                "Which purchase order is it for?",
                "It covers purchase order {}.",
            ),
            Field("Subtotal|Net amount|Sub-total", v.money, "How much is it before tax?", "Before tax it is {}."),
            Field(
                "VAT|Tax|Sales tax|GST|VAT (20%)",
                v.money,
                "How much tax is charged?|How much is the VAT?",
                "We have added {} in tax.",
            ),
            Field(
                "Discount|Rebate", v.either(v.money, v.percent), "How much was taken off?", "A discount of {} applies."
            ),
            Field(
                "Terms|Payment terms",
                v.one_of("Net 30|Net 14|Net 60|30 days|due on receipt|50% in advance"),
                "What are the payment terms?",
            ),
            Field(
                "IBAN|Bank account|Account number",
                v.shaped("^^## ^^^^ #### #### ##|########|^^################"),
                "Which account do I pay into?",
                "Transfer the money to account {}.",
            ),
            Field("Billing address|Address", v.address, "Where should the bill be sent?"),
            PHONE,
            EMAIL,
        ),
        (ITEMS,),
        "Thank you for your business.|Goods remain our property until paid for in full.|Page 1 of 1|"
        "Please quote the invoice number with your payment.",
    ),
    "order": Kind(
        "Order confirmation|RECEIPT|Delivery note|Your order has shipped|Packing slip",
        (
            Field("Order number|Order no|Order #|Order ID|Order", v.code, "Which order is this?"),
            Field("Order date|Date|Ordered on|Placed", v.date, "When was the order placed?"),
        ),
        (
            Field(
                "Customer|Recipient|Ordered by",
                v.person,
                "Who placed the order?|Who is it for?",
                "The order was placed by {}.",
            ),
            Field(
                "Ship to|Delivery address|Deliver to|Shipping address",
                v.address,
                "Where is it being delivered?|Where will the parcel go?",
                "We are sending it to {}.",
            ),
            Field(
                "Carrier|Courier|Shipped with",
                v.company,
                "Who is delivering it?|Which courier has it?",
                "It travels with {}.",
            ),
            Field(
                "Tracking number|Tracking|Tracking ID|Waybill",
                v.code,
                "How do I track the parcel?",
                "Track it with the number {}.",
            ),
            Field(
                "Estimated delivery|Delivery date|ETA|Arrives",
                v.date,
                "When will it arrive?|When is it being delivered?",
                "It should arrive on {}.",
            ),
            Field(
                "Payment method|Paid with|Payment",
                v.shaped("Visa ending ####|bank transfer|cash|Mastercard ****####|gift card|direct debit"),
                "How was it paid?|How did I pay?",
                "You paid by {}.",
            ),
            Field("Shipping cost|Postage|Delivery charge", v.money, "How much is shipping?", "Shipping costs {}."),
            Field("Weight|Gross weight", v.weight, "How heavy is it?|How much does it weigh?", "The parcel weighs {}."),
            Field(
                "Return window|Returns within",
                v.duration,
                "How long do I have to return it?",
                "You may return it within {}.",
            ),
            TOTAL,
        ),
        (ITEMS,),
        "Keep this for your records.|Thanks for shopping with us!|Check the contents before you sign.|"
        "Items may arrive separately.",
    ),
    "booking": Kind(
        "Booking confirmation|Your trip|ITINERARY|Reservation details",
        (Field("Booking reference|Confirmation number|Reservation code|Booking ID", v.code, "Which booking is this?"),),
        (
            Field(
                "Guest|Passenger|Traveller|Booked for",
                v.person,
                "Who is travelling?|Whose booking is it?",
                "The booking is in the name of {}.",
            ),
            Field(
                "Origin|From|Departs from",
                v.city,
                "Where does the trip start?|Where do I leave from?",
                "You leave from {}.",
            ),
            Field("Destination|To|Arrives in", v.city, "Where am I going?", "You are travelling to {}."),
            Field("Departure time|Departs|Leaves at", v.time, "What time do I leave?", "Departure is at {}."),
            Field("Check-in|Check-in date", v.date, "When do I check in?", "You check in on {}."),
            Field("Check-out|Check-out date", v.date, "When do I check out?", "Your stay ends on {}."),
            Field("Seat|Seat number", v.shaped("&^|&#^"), "Where do I sit?|Which seat do I have?", "Your seat is {}."),
            Field("Guests|Party size|Number of people", v.shaped("&|& adults"), "How many people is it for?"),
            Field(
                "Baggage allowance|Luggage", v.weight, "How much luggage can I take?", "You may bring {} of luggage."
            ),
            TOTAL,
            PHONE,
        ),
        (SCHEDULE,),
        "We look forward to seeing you.|Bring photo identification.|All times are local.|Changes may incur a fee.",
    ),
    "product": Kind(
        "Specifications|DATA SHEET|Product details|Technical data",
        (Field("Product|Item|Product name", v.product, "Which product is this?"),),
        (
            Field("Model|Model number|Type", v.code, "Which model is it?"),
            Field("Serial number|Serial|S/N", v.code),
            Field("Manufacturer|Brand|Made by", v.company, "Who makes it?", "It is made by {}."),
            Field("Dimensions|Size", v.size, "How big is it?", "It measures {}."),
            Field("Weight|Net weight", v.weight, "How heavy is it?|How much does it weigh?", "It weighs {}."),
            Field("Colour|Color|Finish", v.colour, "What colour is it?", "It comes in {}."),
            Field("Warranty|Guarantee", v.duration, "How long is the warranty?", "It is guaranteed for {}."),
            Field("Price|List price|RRP", v.money, "How much does it cost?", "It sells for {}."),
            Field("Country of origin|Made in", v.country, "Where is it made?", "It is assembled in {}."),
            Field("In stock|Stock", v.count, "How many are in stock?", "We have {} in stock."),
            WEBSITE,
        ),
        (),
        "Specifications may change without notice.|Read the manual before use.|Pictures are for illustration.",
    ),
}
