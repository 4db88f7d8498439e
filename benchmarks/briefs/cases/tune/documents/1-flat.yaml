assistant: Housing adviser
user: Tenant
task: |-
  I have just moved in. Please answer these from my papers.
  1. {}
  2. {}
  3. {}
  4. {}
  5. {}
  6. {}
questions:
  - {ask: "How much is the security deposit?", file: lease.txt, answers: ["1,380", "1380"]}
  - {ask: "How far ahead must I warn the landlord if I want to move out early?", loose: true, file: lease.txt, answers: [ten weeks, 10 weeks]}
  - {ask: "On which day is glass collected?", file: house-rules.md, answers: [Thursday, Thursdays]}
  - {ask: "What is the monthly charge for a parking space?", gap: near, absent: [parking, garage, car]}
  - {ask: "What will it cost me if I lose my entry fob?", loose: true, file: house-rules.md, answers: ["£35", 35 pounds]}
  - {ask: "Which firm was chosen to repair the roof?", loose: true, file: residents-minutes.txt, answers: [Slatewright]}
files:
  lease.txt: |
    TENANCY AGREEMENT
    Flat 14, Orrery Court, Fennick Quay

    1. Parties and term
    This agreement is between Harrowmere Lettings Ltd (the Landlord) and the person who
    signs below (the Tenant). The flat is let unfurnished for eighteen months from
    1 February 2031. If neither party ends it then, the tenancy continues from month to
    month on the same terms.

    2. Rent
    The rent is £1,150 a month, payable in advance by standing order on the third day of
    each month. Rent that is more than fourteen days late bears interest at 3 per cent
    above the bank's base rate. The Landlord may review the rent once a year, and must
    give six weeks' written notice of any increase.

    3. Deposits
    A holding deposit of £260 was paid on application and is set against the first
    month's rent. Before taking the keys the Tenant shall pay a security deposit of
    £1,380, which is kept in an approved protection scheme. It is returned within
    twenty days of the end of the tenancy, less the reasonable cost of any damage
    beyond fair wear and tear.

    4. Bills
    The Tenant pays for electricity, water, broadband and local taxes. Heating comes
    from the building's shared boiler and is billed each quarter by meter. The Landlord
    pays the service charge and insures the building, but not the Tenant's belongings.

    5. Repairs
    The Landlord keeps the structure, pipes, wiring and fitted appliances in working
    order. A loss of heating or water will be attended to within 24 hours of being
    reported, and other faults within seven working days. The Tenant replaces light
    bulbs and smoke alarm batteries, keeps the drains clear, and airs the rooms so that
    mould does not form.

    6. Access
    The Landlord may inspect the flat twice a year, on giving 48 hours' notice. In the
    last month of the tenancy the Tenant shall allow viewings at reasonable times. No
    notice is needed in an emergency such as a fire or a burst pipe.

    7. Use of the flat
    The flat is to be used as a private home for no more than three people. The Tenant
    shall not sublet it or offer it for short stays. Walls may be painted in pale
    colours, but nothing may be fixed to the tiles or the window frames. One cat or
    small dog may be kept with the Landlord's written consent.

    8. Ending the tenancy
    After the first six months the Tenant may end the tenancy before its term by giving
    ten weeks' notice in writing. The Landlord may do so only by giving four months'
    notice, unless the rent is two months in arrears. On leaving, the Tenant shall
    return all keys, remove all belongings and give a forwarding address. Anything left
    behind is stored for 28 days and may then be sold.
  house-rules.md: |
    # Living at Orrery Court

    These rules apply to everyone in the building, whether they own or rent. They were drawn up by the residents' association and are enforced by the managing agent. Please pass them on to anyone who stays with you.

    ## Getting in

    Each flat has two entry fobs, which open the street door, the bin store and the cycle shed. Report a missing fob at once so that it can be cancelled. A replacement fob is charged at £35. A new letterbox key is £12, and calling the caretaker out after hours because you are locked out is £60. Never let in a caller whom you do not know, even one carrying a parcel.

    ## Rubbish and recycling

    The bin store is behind the east stair. Please flatten boxes and tie bags.

    - General waste is collected every Monday.
    - Paper and card are collected every Wednesday.
    - Glass is collected on Thursday, in alternate weeks.
    - Food scraps go in the brown caddy, which is emptied on Friday.

    Do not drop glass into the bins on Sunday, as the noise carries to the ground-floor bedrooms. Furniture and mattresses must not be left in the store. The council will take up to three large items if you book a visit.

    ## Noise

    Quiet hours run from 22:30 to 07:00. Drilling and hammering are allowed only on weekdays between 09:00 and 17:00, and on Saturday mornings. If you plan a party, tell the flats beside, above and below you a week ahead. Hard floors above the ground storey must be laid on an acoustic underlay.

    ## Laundry room

    The laundry in the basement has four washers and two dryers, and is open from 07:30 to 21:00. A wash costs £3 and a drying cycle £2, paid by card at the machine. Washing that is left for more than half an hour may be moved to the blue baskets. Clean the lint filter when you have finished.

    ## Balconies and shared spaces

    Barbecues and patio heaters are forbidden on balconies. Plant pots must stand inside the rail, on saucers. Corridors are escape routes, so prams, shoes and bicycles cannot be kept in them. The roof terrace is open from April to October and holds at most 25 people. It can be reserved for an afternoon by signing the book in the lobby.

    ## If something goes wrong

    The caretaker is in the lobby office on weekday mornings. The fire alarm is tested each Tuesday at 11:00 and sounds for less than a minute. If it rings at any other time, leave by the nearest stair and gather at the harbour steps. Do not use the lift. Complaints about a neighbour should first be raised politely with that neighbour, and then in writing with the managing agent, who will reply within ten working days.
  residents-minutes.txt: |
    Orrery Court Residents' Association
    Minutes of the general meeting held in the lobby on 12 March 2031

    Present: the chair, the treasurer, the secretary, the managing agent and residents of 23 flats. Apologies came from five flats. The chair opened the meeting at 19:10, and the minutes of the November meeting were approved without change.

    1. Accounts
    The treasurer reported that the reserve fund stood at £84,200 at the end of the year, up from £71,900. Spending on cleaning was slightly under budget. Electricity for the shared areas was well over, mainly because the basement lights had been left on a faulty timer for most of the autumn. Three flats are behind with the service charge, and two of them have agreed a plan to catch up. The accounts were accepted.

    2. Roof
    Water came into two top-floor flats during the January storms. The surveyor found cracked flashing and about forty slipped tiles on the north side. Three firms quoted for the roof repair. Gullwing Roofing asked £21,400, and Tarn Brothers asked £16,900 but could not start before the winter. After discussion the meeting voted by 19 to 4 to give the work to Slatewright Ltd, at £18,750. Scaffolding will go up in the second week of May and stay for about five weeks. The terrace will be shut during that time.

    3. Lift
    The lift broke down four times last year. The managing agent said that the door motor is worn and that parts are becoming hard to find. Upward Engineering was chosen to repair the lift, and will keep the maintenance contract for another two years. A resident of the fifth floor asked that dates be posted well ahead, since she cannot manage the stairs. The agent promised two weeks' warning.

    4. Cycle shed
    Two bicycles were stolen in December after the shed door failed to latch. A new closer has been fitted. A proposal to install a camera was put off until the committee has taken advice on privacy. Bicycles without a flat number on them will be tagged in April and given to charity in June.

    5. Garden
    The gardening group asked for £450 for compost, bulbs and a water butt, which was granted. The dead rowan by the gate will be felled and replaced with a crab apple. Residents were reminded not to feed the gulls, which have begun to nest behind the chimney.

    6. Other business
    Several people complained that parcels go missing from the lobby. The secretary will get prices for lockers and report back. A suggestion to repaint the stairwells was thought sensible, but must wait until the roof has been paid for.

    The next meeting will be on 17 September. The chair thanked everyone for coming and closed the meeting at 20:45.
