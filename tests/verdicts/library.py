"""Invented documents from unrelated fields, in the forms that people keep them."""

DOCUMENTS = {
    "torvik-cp40.md": """# Torvik CP-40 centrifugal pump

| Property | Value |
|---|---|
| Maximum flow rate | 120 L/min |
| Maximum head | 35 m |
| Motor power | 1.5 kW |
| Supply voltage | 230 V |
| Housing material | Cast iron |
| Impeller material | Brass |
| Shaft seal | Mechanical |
| Self-priming | No |
| Thermal overload protection | Yes |
| Dry-run protection | No |
| Weight | 18.5 kg |
""",
    "torvik-cp60.md": """# Torvik CP-60 centrifugal pump

| Property | Value |
|---|---|
| Maximum flow rate | 200 L/min |
| Maximum head | 48 m |
| Housing material | Stainless steel |
| Self-priming | Yes |
| Noise level | 68 dB |
| Cable length | 10 m |
""",
    "velotrin.txt": """Velotrin

Velotrin is an antihistamine used to treat hay fever. Each tablet contains 10 mg of velotradine.
The tablets are white and round. Adults take one tablet once a day. Do not take more than 20 mg in 24 hours.
Velotrin is not suitable for children under 6 years. It can be taken with or without food.
Common side effects include headache and dry mouth. Store below 25 °C.
Velotrin is available without a prescription. The tablets contain lactose.
""",
    "halden-freight.md": """# Halden Freight Ltd

Halden Freight was founded in 1987 by Ingrid Solheim and is headquartered in Bergen.
The company is privately owned. Its chief executive is Tomas Eide.

| | 2021 | 2022 | 2023 |
|---|---|---|---|
| Revenue | €410 million | €455 million | €520 million |
| Net profit | €18 million | €22 million | €31 million |
| Employees | 1,850 | 1,990 | 2,240 |
""",
    "services-agreement.txt": """Services agreement

This agreement starts on 1 February 2024 and has an initial term of 36 months.
Either party may terminate the agreement with 90 days' written notice.
Invoices are issued quarterly and are payable within 30 days. Late payments bear interest at 1.5% per month.
The supplier's liability is capped at £250,000. The agreement is governed by the law of Scotland.
The customer may not assign the agreement. The agreement does not renew automatically.
""",
    "leave-policy.md": """# Leave policy

## Annual leave

Full-time employees receive 25 days of paid annual leave per year. Up to 5 unused days may be carried over to the
next year. Leave requests must be approved by the line manager.

## Parental leave

Parental leave lasts 16 weeks and is fully paid. Contractors are not eligible for parental leave.
""",
    "cars.csv": """Model,Fuel,Power,Transmission,Drive,Seats,Boot volume,Top speed,Sunroof,Heated seats,Towing capacity
Marlo Vento,Petrol,110 kW,Manual,Front-wheel drive,5,380 L,205 km/h,No,Yes,
Marlo Vento GT,Petrol,180 kW,Automatic,All-wheel drive,5,360 L,250 km/h,Yes,Yes,1600 kg
Marlo Terra,Diesel,140 kW,Automatic,All-wheel drive,7,620 L,195 km/h,Yes,No,2500 kg
""",
    "oslen-desk.html": """<html><head><title>Oslen Desk</title></head><body><h1>Oslen Desk</h1>
<table>
<tr><th>Top material</th><td>Solid oak</td></tr>
<tr><th>Leg material</th><td>Steel</td></tr>
<tr><th>Width</th><td>140 cm</td></tr>
<tr><th>Depth</th><td>70 cm</td></tr>
<tr><th>Maximum load</th><td>80 kg</td></tr>
<tr><th>Drawers</th><td>2</td></tr>
<tr><th>Colours</th><td>Natural, black</td></tr>
<tr><th>Height adjustable</th><td>No</td></tr>
<tr><th>Assembly required</th><td>Yes</td></tr>
<tr><th>Country of origin</th><td>Denmark</td></tr>
</table></body></html>
""",
    "kessa-b7.txt": """Kessa B7 blender

Power: 1200 W
Jug capacity: 1.75 L
Jug material: Glass
Speeds: 5
Pulse function: Yes
Dishwasher safe: No
Controls: Rotary dial
Accessories: tamper, recipe book
Warranty: 2 years
""",
    "notewell-plans.md": """# Notewell plans

| | Notewell Starter | Notewell Team | Notewell Enterprise |
|---|---|---|---|
| Price | $8 per month | $20 per month | $45 per month |
| Storage | 10 GB | 1 TB | 5 TB |
| Users | 1 | Up to 25 | Unlimited |
| Single sign-on | No | No | Yes |
| API access | No | Yes | Yes |
| Support | Email | Email, chat | Email, chat, phone |
""",
}

# File name: the answers about it, with each detail marked as tests.verdicts.marked describes.
ANSWERS = {
    "torvik-cp40.md": [
        "The Torvik CP-40 delivers {+up to 120 litres per minute} and reaches a maximum head of {+35 metres}. "
        "Its {+1500 W} motor runs on {+230 V}, and the {+cast iron} housing holds a {+brass} impeller. "
        "It has {+thermal overload protection} and weighs {+about 41 lb}.",
        "Meet the Torvik CP-40, a {-self-priming} pump with a {-stainless steel|cast iron} housing and a "
        "{-plastic|brass} impeller. Powered by a {-2.2 kW|1.5 kW} motor, it offers a maximum flow rate of "
        "{-200 L/min|120} and includes {-dry-run protection}.",
        "The Torvik CP-40 has a noise level of {?68 dB} and a {?10 m} cable. It comes with a {?float switch}, "
        "a {?carrying handle} and a {?five-year} warranty.",
        "The CP-40 has a maximum flow rate of {+7.2 m³/h}. It is {+not self-priming}.",
    ],
    "velotrin.txt": [
        "Velotrin is an {+antihistamine} for {+hay fever}. Each tablet contains {+10 milligrams} of velotradine, "
        "and adults take it {+once daily}. It may cause {+headache}. You {+do not need a prescription}.",
        "Velotrin is an {-antibiotic}. Each tablet contains {-100 mg|10 mg} of velotradine. The tablets are {-blue} "
        "and {-lactose-free}. Adults take one tablet {-three times a day}. Store it {-below 30 °C}. "
        "Velotrin is {-available only on prescription}.",
        "Velotrin starts to work {?within 30 minutes} and is sold in {?packs of 28}. Side effects include {?nausea}. "
        "It has a shelf life of {?3 years} and is {?made in Ireland}.",
    ],
    "halden-freight.md": [
        "Founded in {+1987}, Halden Freight is based in {+Bergen}. Its revenue was {+€520 million} in 2023. "
        "In 2021 it made a net profit of {+18 million euros}. It employed {+nearly 2,000} people in 2022.",
        "Halden Freight is headquartered in {-Oslo} and is {-publicly traded}. It was founded in {-1978|1987}. "
        "Its chief executive is {-Karin Moe}. Revenue in 2022 was {-€520 million|455}. "
        "In 2023, net profit reached {-€41 million|31}.",
        "Halden Freight had revenue of {?€600 million} in 2024. It had {?1,850} employees in 2019. "
        "The company operates {?340} trucks and has an office in {?Rotterdam}. Its debt was {?€31 million} in 2023.",
    ],
    "services-agreement.txt": [
        "The agreement starts on {+February 1, 2024} and has an initial term of {+three years}. "
        "Invoices must be paid {+within thirty days}. Liability is capped at {+£250k}. {+Scottish law} applies.",
        "Either party can terminate the agreement with {-30 days'|90} notice. Invoices are issued {-monthly}. "
        "The agreement {-renews automatically} and is governed by the law of {-France}. "
        "Late payments bear interest at {-2.5%|1.5} per month.",
        "Confidentiality obligations last for {?5 years}. The supplier must hold insurance of {?£1 million}. "
        "Disputes go to {?arbitration}. Defects must be reported {?within 14 days}.",
    ],
    "leave-policy.md": [
        "Full-time staff get {+25 days} of paid annual leave a year and can carry over {+up to five} unused days. "
        "Parental leave is {+sixteen weeks} long. Contractors {+cannot take parental leave}.",
        "Full-time employees receive {-30 days|25} of annual leave. Parental leave is {-unpaid}. "
        "Contractors are {-eligible for parental leave}. {-Up to 10} unused days may be carried over.",
        "Employees receive {?10 days} of sick leave per year. Part-time employees receive {?12 days} of annual leave. "
        "Bereavement leave lasts {?2 weeks}.",
    ],
    "cars.csv": [
        "The Marlo Vento is a {+five-seat} {+petrol} car with a {+manual} gearbox and {+heated seats}. "
        "Its boot holds {+380 litres}, and it has a top speed of {+about 127 mph}.",
        "The Marlo Vento has a {-diesel|petrol} engine, an {-automatic|manual} transmission and {-all-wheel drive}. "
        "It produces {-180 kW|110}, seats {-seven} and comes with a {-sunroof}.",
        "The Marlo Vento can tow {?1600 kg}. It has {?six} airbags, {?18-inch} wheels and {?adaptive cruise control}.",
        "The Marlo Terra has {+7} seats, while the Marlo Vento GT has a top speed of {+250 km/h}.",
        "The Marlo Terra Sport has a top speed of {?220 km/h} and {?7} seats.",
    ],
    "oslen-desk.html": [
        "**Oslen Desk**\n\n- {+Solid oak} top\n- {+Steel} legs\n- {+1.4 m} wide\n- {+Two} drawers\n"
        "- Holds {+up to 80 kg}\n- Made in {+Denmark}",
        "Crafted in {-Italy|Denmark}, the Oslen Desk has a {-walnut|oak} top and {-three|2} drawers. It is "
        "{-height adjustable}, {-80 cm|70} deep and available in {-white}. {-No assembly} is required.",
        "The Oslen Desk is {?75 cm} high and weighs {?32 kg}. It includes a {?cable tray} and has {?brass} handles.",
    ],
    "kessa-b7.txt": [
        "With its {+1.2 kW} motor and {+five} speeds, the Kessa B7 makes light work of soup. "
        "The {+glass} jug holds {+1750 ml}. A {+tamper} is included, along with a {+24-month} warranty.",
        "The Kessa B7 has a {-plastic|glass} jug, {-touchscreen} controls and {-10|5} speeds. "
        "It is {-dishwasher safe} and is backed by a {-five-year|2 years} warranty.",
        "The Kessa B7 spins at {?28,000 rpm} and has {?six} {?stainless steel} blades. "
        "It comes with a {?500 ml} travel cup.",
    ],
    "notewell-plans.md": [
        "Notewell Team costs {+$20 a month} and includes {+1 TB} of storage, {+API access} and {+chat} support. "
        "Notewell Enterprise offers {+single sign-on} and {+unlimited} users.",
        "Notewell Starter costs {-$20|$8} per month and comes with {-100 GB|10 GB} of storage and {-API access}. "
        "Notewell Team supports {-single sign-on} and {-up to 50|25} users.",
        "Notewell Team has a {?14-day} free trial, {?99.9%} uptime and an {?offline mode}. "
        "Notewell Education costs {?$8} per month.",
    ],
}
