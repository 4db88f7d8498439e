assistant: Office manager
user: New employee
task: >-
  I start at Quillon next week and have a trip coming up, so I went through the attached files and got lost.
  {} I also need to know {}. {} My team lead asked me {}, and I had no idea. {} And one last thing: {}
questions:
  - {ask: "What is the limit for a room in the capital?", file: travel-policy.md, answers: ["165"]}
  - {ask: "how long I have to hand in my receipts after I get back", loose: true, file: travel-policy.md, answers: [21 days, twenty-one days]}
  - {ask: "When does the company renew each laptop?", file: it-handbook.md, answers: [four years, 4 years]}
  - {ask: "which product brought in the most money last quarter", loose: true, file: quarter-report.txt, answers: [Tidemark]}
  - {ask: "What was the headcount at the end of September?", file: quarter-report.txt, answers: ["212"]}
  - {ask: "how deep should tulip bulbs be planted?", gap: far, absent: [tulip, bulbs, planted]}
files:
  travel-policy.md: |
    # Travel and expenses policy

    Quillon Instruments repays the reasonable costs of travel on its business. Spend the company's money as carefully as you would your own, and ask first if you are unsure. This version replaces all earlier ones.

    ## Before you go

    Every trip needs your manager's approval in the travel portal. A trip abroad, or any trip that is expected to cost more than €1,500, also needs the approval of a director. Book at least 14 days ahead where you can, since late fares are the largest avoidable cost that we have. Consider whether a video call would do as well.

    ## Getting there

    - **Rail** is the first choice for journeys of under five hours. Travel in standard class.
    - **Flights** are in economy. Premium economy is allowed when a single flight lasts more than eight hours.
    - **Your own car** is repaid at €0.34 a kilometre, and a bicycle at €0.15.
    - **Taxis** are for late evenings, heavy equipment, or places with no public transport.

    The daily journey between your home and your usual office is never repaid. Nor are speeding fines, seat upgrades or airport lounges.

    ## Hotels

    Use the hotels listed in the portal where there is one nearby. The limit for a room is €120 a night in most towns. In the capital it rises to €165, and abroad to €190. These figures include breakfast and local taxes. During a trade fair, when prices climb, the finance team can agree a higher limit beforehand. If you stay with friends or family instead, you may claim €30 a night towards a gift or a meal for your hosts.

    ## Meals

    You may claim up to €16 for lunch and €32 for dinner on any day when you are away for more than ten hours. Alcohol is not repaid unless you are entertaining a customer. In that case the most senior employee present pays the bill, and lists the guests and their firms on the claim. Tips of up to ten per cent are accepted.

    ## Claiming

    Photograph each receipt and attach it to a claim in the portal. Claims must be submitted within 21 days of your return. Managers have 5 days to approve or query them, and the money arrives with the next salary payment. A claim that is more than 90 days old will be refused outright. If a receipt is lost, fill in a declaration; we accept two of these a year from each person.

    ## Advances and insurance

    Staff who travel more than six times a year can apply for a company card. Others may ask for a cash advance of up to €400, which must be accounted for within 30 days. Our insurance covers medical care and lost luggage on business trips, but not on holiday days that you add to them.
  it-handbook.md: |
    # IT handbook

    The help desk is on the second floor of the Brindlemoor office and answers from 08:00 to 18:00 on working days. Raise a ticket for anything that can wait, and ring extension 4400 for anything that cannot.

    ## Your equipment

    On your first day you will be given a laptop, a dock, a headset and a security key. Engineers who run simulations can ask for a desktop workstation too. Company phones are replaced every three years, and monitors only when they fail. We renew each laptop after four years, or sooner if a repair would cost more than half its value. Old machines are wiped and given to local schools, so they cannot be bought by staff.

    If you work from home on two or more days a week, you may borrow a second monitor and a chair. Everything on loan must come back by your last day with us.

    ## Signing in

    Your password must have at least 14 characters. We do not make you change it on a schedule, only when there is reason to think that it has leaked. After six wrong attempts the account locks for 20 minutes. The security key is needed whenever you sign in from a new device. Nobody from the help desk will ever ask for your password, by phone or in writing.

    ## Files and backups

    Keep your work on the team drive, which is backed up every night. Nothing on the laptop's own disk is backed up. Deleted files can be recovered for 45 days, and deleted mail for 30 days. Drawings and customer data must not be copied to memory sticks or to private cloud accounts. To send a large file outside the company, use the transfer page, whose links expire after one week.

    ## Software

    Approved programs can be installed from the catalogue without asking. For anything else:

    1. Raise a ticket that says what the program is for.
    2. Wait for the licence and security check, which takes about three working days.
    3. Get your manager's agreement if there is a fee.

    Updates are installed on Wednesday evenings. You can put off a restart twice, after which the laptop restarts by itself.

    ## On the road

    Always turn on the VPN in hotels, stations and airports. Carry the laptop in your hand luggage, and do not leave it in a parked car. If a device is lost or stolen, tell the help desk within two hours, at any time of day, so that it can be erased remotely. For some countries we will lend you an empty travel laptop; ask a week before you leave.

    ## Visitors and printing

    Guests use the network called Quillon-Visitor, with a code from reception that lasts for one day. Printers release your pages when you hold your badge to the reader. Jobs that are not collected are deleted at midnight.
  quarter-report.txt: |
    Quillon Instruments: report to staff on the third quarter

    Summary

    The three months from July to September were better than we had planned for. Revenue
    was 9.6 million euros, against 8.8 million in the same quarter of last year. The
    operating margin slipped from 12 to 11 per cent, because circuit boards and freight
    both cost more. We ended the quarter with orders in hand worth about five months of
    production.

    Products

    For the first time our largest earner was the Tidemark water level logger, with sales
    of 3.7 million euros. The Skylark wind sensor, which had led in every quarter since
    its launch, brought in 3.1 million. The Loamline soil probe sold the most units, but
    at its low price it earned only 1.2 million. Calibration and repair made up the rest.
    We have stopped taking orders for the old Dewpoint recorder, and will supply spare
    parts for it for another seven years.

    Customers

    River authorities remain our most important buyers. The contract with the Ister Vale
    flood agency was renewed for three years, and a first order came from the port of
    Caldermouth. Exports were 41 per cent of revenue. We lost one large tender, for
    airfield sensors, on price. Customers returned 0.8 per cent of the units that we
    shipped, most often because of a leaking cable gland, which has since been redesigned.

    Production

    The Brindlemoor factory shipped 88 per cent of orders on time, short of our goal of
    95. Most of the delays came in August, when the test chamber was out of use for nine
    days. A second chamber has been ordered and should be working by February. Scrap fell
    for the third quarter in a row, thanks largely to the new soldering line.

    People

    We began July with 198 employees. Nineteen people joined and five left, which brought
    the headcount to 212 on 30 September. Of these, 64 work in research and development.
    We expect to employ about 230 people by next summer, and are finding firmware
    engineers the hardest to recruit. Six apprentices started in the workshop. There was
    one accident that led to time off work, a sprained wrist in the loading bay.

    Costs

    Travel spending was 14 per cent over budget, owing to two trade fairs that fell in the
    same month. Energy use dropped after the solar panels on the warehouse were connected.
    The board has asked every department to hold its running costs level next year, apart
    from pay.

    Outlook

    The last quarter is usually our quietest, as field work stops for the winter. We
    expect revenue of about 8.5 million euros. The main risk is the supply of pressure
    cells, which come from a single maker; a second source is being tested. If the year
    ends as forecast, the staff bonus will be paid in March.
