assistant: Harbour clerk
user: Boat owner
task: >-
  I'm thinking of keeping my boat at Saltmarrow. Using the attached, tell me {}, {} and {}. Please also let me know
  {}, {}, and {}.
questions:
  - {ask: "the speed limit in the inner basin", file: byelaws.txt, answers: [3 knots, three knots]}
  - {ask: "the radio channel for calling the lock", file: berth-holders.md, answers: ["68"]}
  - {ask: "how many nights a year I can sleep on my boat", loose: true, file: berth-holders.md, answers: ["75"]}
  - {ask: "when they will start digging out the mud", loose: true, file: commissioners.txt, answers: [4 November, November 4, 4th November, November 4th]}
  - {ask: "how many names are on the waiting list for berths", file: commissioners.txt, answers: ["57"]}
  - {ask: "the heaviest boat that the hoist can lift", gap: near, absent: [tonnes, tons, kg, weight, capacity]}
files:
  byelaws.txt: |
    SALTMARROW HARBOUR BYELAWS

    Made by the Harbour Commissioners for the safety of all who use the port. They apply
    to every vessel inside a line from Gannet Point to the end of the west breakwater.

    Part 1: Navigation

    1. The master of a vessel shall obey any direction of the harbour master, whether it
    is given by voice, by radio or by signal.

    2. No vessel shall exceed 8 knots in the approach channel or 5 knots in the outer
    harbour. In the inner basin the speed limit is 3 knots. Whatever the speed, no vessel
    shall make a wash that endangers others.

    3. Craft of under 20 metres shall keep clear of the island ferry and of fishing boats
    that are landing a catch. Three red lights on the pier head mean that the entrance is
    closed to all traffic.

    4. Anchoring is forbidden in the fairway and within 50 metres of the power cable,
    whose ends are marked by yellow diamonds on the shore.

    Part 2: Mooring

    5. A vessel shall lie only where the harbour master has directed, and shall be secured
    with sound lines and enough fenders. Nothing may be tied to a ladder, a buoy that marks
    the channel, or a lifebelt post.

    6. The steps on the town quay may be used for up to 20 minutes, to pick up or set down
    passengers. The lifeboat slip shall be left clear at all times.

    7. A vessel that sinks shall be raised by its owner within 14 days. Failing that, the
    Commissioners may remove it and recover the cost.

    Part 3: Pollution and fire

    8. No oil, paint, sewage, fish waste or rubbish shall be put into the water. Any spill
    shall be reported at once, and shall not be treated with detergent.

    9. Fuel shall be taken on only at the fuel pontoon, with the engine stopped and all
    passengers ashore. No more than 20 litres may be carried through the harbour in cans.

    10. Welding and grinding afloat need a written permit. Flares shall not be fired except
    in distress, and old ones shall be handed in at the harbour office.

    Part 4: Conduct

    11. Swimming and diving are forbidden everywhere except off Cockle Beach, inside the
    line of white floats. Water skiing is not allowed within the harbour.

    12. Angling is allowed from the breakwater, but not from pontoons or the ferry berth.
    Pots and nets shall not be set where they may foul a propeller.

    13. Nobody shall be in charge of a vessel while unfit through drink or drugs. A person
    under 14 shall not drive a powered boat without an adult on board.

    Part 5: Accidents and penalties

    14. A collision or grounding shall be reported in writing within 24 hours.

    15. A person who breaks these byelaws is liable to a fine of up to £1,000, and to a
    further £50 for each day on which the offence continues.
  berth-holders.md: |
    # Saltmarrow Marina: notes for berth holders

    The marina occupies the inner basin and has 184 pontoon berths, for boats of up to 15 metres. The office, at the head of the main ramp, is staffed from eight until six in summer and until four in winter.

    ## Coming and going

    The basin is entered through a lock, which works for four hours on either side of high water. Call the lock on radio channel 68 when you pass the breakwater. The harbour master listens on channel 12, and channel 16 is for distress only. Wait at the holding pontoon until the light turns green, and have lines ready on both sides. Around the top of spring tides both gates stand open and you can motor straight through.

    ## Charges

    Berths are charged by overall length, including any bowsprit or davits.

    - Annual contract: £310 a metre
    - Winter only, from October to March: £115 a metre
    - Visitors: £3.20 a metre for each night

    Water and wireless internet are included. Electricity is metered and billed each quarter. Contracts run from the first of April, and those who pay in full by then get 4 per cent off. You must show insurance for at least three million pounds of liability to others.

    ## Your berth

    A berth is personal to you, and cannot be lent or sold with the boat. Tell us if you will be away for more than 7 nights, so that we can offer the space to visitors; we credit you with a fifth of what they pay. The marina is not residential. Owners may stay aboard overnight on no more than 75 occasions in any twelve months, and may not use the office as a postal address. Tie halyards away from the mast so that they do not rattle, and keep dinghies and hoses off the walkways.

    ## Ashore

    The showers and the laundry are open at all hours with your gate card. Each berth comes with one permit for the car park. Trolleys are kept at the top of the ramp; please bring them back. There are tanks for waste oil and a cage for old batteries behind the workshop. The pump-out station for holding tanks is free.

    ## The boatyard

    Book the hoist at least a week ahead, and earlier in spring. A lift out, wash and relaunch costs £34 a metre. Annual berth holders may stay ashore for 42 nights without charge. Only yard staff may move props or cradles. Sanding of antifouling must be done wet, over a ground sheet. Outside contractors have to sign in at the office and show their own insurance.

    ## Bad weather

    Staff walk the pontoons twice a day, and more often in a gale. If we find a chafed line we will replace it and charge you for the rope. Please take down furling sails and canvas covers for the winter, and make sure that we have a telephone number on which you can be reached.
  commissioners.txt: |
    Saltmarrow Harbour Commissioners
    Record of the meeting of 18 July, held at the Custom House

    Seven commissioners attended, with the harbour master and the clerk. Eleven members of the public were in the gallery. One commissioner declared an interest in the fish market and left the room for that item.

    Harbour master's report
    The season has been busy, with 1,930 visiting boats so far, against 1,710 at the same date last year. There were six incidents, the worst being a yacht that struck the lock gate after its engine failed. Nobody was hurt. Nine warnings were given for speeding, mostly to hired boats. The light on the west breakwater has been converted to solar power.

    Dredging
    The spring survey shows that silt has cut the depth in the approach to 1.6 metres at low water, and the ferry has twice touched bottom. The licence to dump at sea was granted on 27 June. Dredging will begin on 4 November, once the salmon run is over, and should be finished by 13 December. The contractor is Moorhen Marine, whose tender of £238,000 was the lower of two. The entrance will be closed on some nights, and notices will be posted a week in advance.

    Marina
    Every annual berth is let. The waiting list for berths now has 57 names, up from 43 a year ago, and most of them want space for boats of over ten metres. The manager proposed rearranging the north pontoon to make 16 larger berths out of 22 small ones. Commissioners were concerned that local owners of small boats would be squeezed out, and asked for a fuller paper in the autumn. The replacement of the shower block will start on 6 January.

    Fish market
    Landings were down by a tenth, though higher prices for crab kept their value level. The ice plant is thirty years old and failed for three days in the hot spell. It was resolved to apply for a grant towards a new one, and to hire a portable unit in the meantime.

    Finance
    Income for the first quarter was £412,000, a little above the budget. The clerk warned that the insurance premium will rise sharply at renewal, following last winter's storm damage along the coast. It was agreed in principle that dues should go up by no more than inflation next year. The reserves will fall below their target once the dredging is paid for, and are to be rebuilt over four years.

    Questions from the public
    A resident of Capstan Street complained of refrigerated lorries that run their engines through the night. The harbour master will look into providing a power socket on the quay. The rowing club asked for the slipway to be cleared of weed more often, and this was agreed. In reply to a question about the regatta, the chair confirmed that the fireworks would again be set off from a barge.

    The Commissioners will next meet on 10 October.
