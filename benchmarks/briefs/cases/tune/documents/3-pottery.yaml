assistant: Studio technician
user: Potter
task: >-
  Tell me {}, {} and {}. Then find out {}, {}, and {}. Keep it short.
questions:
  - {ask: "what temperature the stoneware glaze programme reaches", file: kiln-manual.md, answers: ["1240", "1,240"]}
  - {ask: "how cool the kiln has to be before I can unload it", loose: true, file: kiln-manual.md, answers: ["90"]}
  - {ask: "how long the kiln's warranty lasts", gap: near, absent: [warranty, guarantee, guaranteed]}
  - {ask: "how much full members pay a month", file: members-guide.txt, answers: ["68"]}
  - {ask: "what happens to pots that nobody picks up", loose: true, file: members-guide.txt, answers: [winter fair]}
  - {ask: "the date by which the extractor fan must be fixed", loose: true, file: inspection.md, answers: [30 June, June 30, 30th June, June 30th]}
files:
  kiln-manual.md: |
    # Emberlode T80 electric kiln: operating manual

    The T80 is a top-loading kiln with a chamber of 80 litres. It draws 6 kW and must be wired to its own circuit by a qualified electrician. Read these pages before the first firing, and keep them near the kiln.

    ## Siting

    Stand the kiln on a level concrete or tiled floor, at least 40 cm from any wall. Leave 100 cm clear above the lid. Firing gives off fumes, so the room needs an extractor or a duct to the open air. Never store paper, wood or solvents beside the kiln, and never dry anything on its lid.

    ## Loading

    Ware must be bone dry, because trapped water turns to steam and bursts the pot. Paint the upper face of each shelf with batt wash, and rest each shelf on three props. Keep pots 3 cm away from the elements and from the thermocouple. Unglazed pieces may touch or be stacked. Glazed pieces must not touch, and their feet must be wiped clean. The whole load, with shelves, should not weigh more than 45 kg.

    ## Programmes

    The controller comes with four programmes, which cannot be erased.

    - P1, bisque, climbs slowly to 980 °C and takes about 11 hours.
    - P2, earthenware glaze, reaches 1060 °C and holds it for 10 minutes.
    - P3, stoneware glaze, reaches 1240 °C and holds it for 20 minutes.
    - P4, lustre and transfers, stops at 760 °C.

    You can store six programmes of your own. The top temperature that the chamber can stand is 1300 °C, but firing so high wears out the elements quickly. To start, choose a programme with the arrow keys and hold the green button for three seconds.

    ## During and after a firing

    Leave the vent plug out until the display shows 600 °C, so that moisture and fumes can escape. Somebody should be in the building for the last hour, to see that the kiln switches off. The outer jacket can reach 150 °C and will burn bare skin. Cooling takes about as long again as the firing. The plug may be taken out again at 250 °C. Do not lift the lid or take out any ware until the reading has fallen below 90 °C, or glazes may craze and shelves may crack.

    ## Care

    Vacuum the element grooves once a month with the power off. Dig out any drip of glaze from the bricks, as it eats deeper at each firing. A set of elements lasts for roughly 150 stoneware firings. Hairline cracks in the lining are normal and need no repair.

    ## Error codes

    - E1: the kiln is heating too slowly. An element has probably failed.
    - E3: the thermocouple is broken or disconnected.
    - E5: the lid was opened during a firing.
    - E7: the power was cut for more than half an hour, and the programme was abandoned.
  members-guide.txt: |
    MARLPIT LANE POTTERY: A GUIDE FOR MEMBERS

    Welcome. The pottery is a cooperative, run by its members with the help of one paid technician. We have nine wheels, a slab roller, a glaze room and two electric kilns. It all works only if everyone cleans up and takes a turn at the chores.

    Joining

    New members attend a two-hour induction, which costs £25, before working alone. Full members pay £68 a month and may come whenever the building is open. Off-peak membership costs £44 a month and covers weekdays until four in the afternoon. Students pay £36. You may pause your membership for up to two months in a year, and end it with one month's notice.

    Opening hours

    The doors are open from eight in the morning until ten at night, every day except public holidays. The wheels are reserved for classes on Tuesday and Thursday evenings. A member may bring one guest on Sundays, for a fee of £10. Children under twelve cannot come into the workshop.

    Clay and glazes

    Only clay bought from the pottery may go into our kilns, since an unknown clay can melt and ruin a whole load. A bag of buff stoneware is £17 and a bag of porcelain is £29. Those prices include the use of the twelve house glazes. If you want to mix your own glaze, show the recipe to the technician and fire a test tile first. Put trimmings in the reclaim bins, and never down the sink.

    Firing

    Mark every piece with your initials and leave it on the right trolley. Firing is charged by weight, at £4 a kilogram for both firings together. Bisque loads go in on Mondays and Fridays, and glaze loads whenever there is enough to fill a kiln. Only members who have passed the kiln course may load or start one. You will be asked to pay for any shelf that your glaze damages.

    Storage

    Each member has one shelf, and may keep work in the damp cupboard for two weeks. Unfired pots that have no initials are soaked and returned to the reclaim bins. Finished work waits on the racks by the door for eight weeks. Anything still unclaimed after that is sold at the winter fair, and the proceeds buy new tools. Aprons and towels left lying about go into the lost property box.

    Cleaning

    Clay dust harms the lungs, so clean with a wet sponge or mop and never with a brush. Sand pots outdoors only. Allow a quarter of an hour at the end of your session to wash your wheel, tools and table. Each member also gives two hours a month to shared jobs, such as pugging clay or sieving glazes. The rota hangs in the kitchen, which is the only place where you may eat or drink.
  inspection.md: |
    # Safety inspection report

    **Premises:** Marlpit Lane Pottery, Oxenholt
    **Visit:** 6 May 2032, by the workplace safety office of Oxenholt Borough

    ## Overall finding

    The premises are generally well run, and are rated satisfactory. The technician showed a good knowledge of the hazards, and the members whom we spoke to had all been through an induction. We found four matters that need action, none of them serious enough to stop work. The previous visit, on 19 April 2030, had found seven.

    ## Matters that need action

    ### 1. Ventilation in the kiln room

    The extractor fan was moving less than half the air that it is rated for, and its bearing is noisy. Fumes could be smelt in the corridor during a bisque firing. It must be repaired or replaced no later than 30 June. Until then, the outside door of the room is to be kept open whenever a kiln is on. The fan was last serviced on 2 October.

    ### 2. Fire exit

    Bags of clay were stacked in front of the rear exit, leaving a gap of only 50 cm. They were moved while we watched. The floor in front of the door must be marked as a clear zone by 20 May. The emergency light above that door did not work, and must be fixed by the same date.

    ### 3. Glaze materials

    Several tubs of powder had faded labels or none. Barium carbonate was on an open shelf. Every tub must be labelled, and poisonous materials put in a locked cabinet, by 15 July. The folder of safety data sheets was complete, but it should be kept in the glaze room instead of the office.

    ### 4. Electrical testing

    Three of the wheels were overdue for their electrical test, and one had a cracked foot pedal. That wheel has been taken out of use. Certificates for all portable equipment must be sent to us by 31 August.

    ## What was in good order

    - Dust in the main workshop measured well under the legal limit.
    - Both kilns have lid switches that cut the power, and both switches worked.
    - The three fire extinguishers had been serviced in January.
    - The first aid box was stocked, and five members hold a current certificate.
    - The accident book was up to date, with two small burns and one cut in the past year.

    ## Advice

    These points are not required by law. Clay is delivered at the front and carried through the building by hand; a trolley would lower the risk of back injuries. Members sometimes work alone late at night, and a signing-in board would show who is inside if there is a fire. The heatproof gloves are wearing thin.

    ## What happens next

    We will return without notice in the autumn. A return visit that finds the work undone is charged at £140, and may lead to a formal order. You may appeal against this report in writing within 28 days.
