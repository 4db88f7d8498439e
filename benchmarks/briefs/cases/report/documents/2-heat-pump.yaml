assistant: Heating engineer
user: Homeowner
task: >-
  We bought the house with a heat pump already in it, and these are the papers that came with it. I'd like to
  know {}. {} My partner is wondering {}. Could you also check {}? We can't work out {}, either. {}
questions:
  - {ask: "what the water pressure should be when the system is cold", file: owners-manual.md, answers: ["1.4"]}
  - {ask: "Which code comes up when the fan is stuck?", loose: true, file: owners-manual.md, answers: [F22]}
  - {ask: "how quickly someone will come out if we have no heat in January", loose: true, file: service-plan.txt, answers: [18 hours]}
  - {ask: "which refrigerant the heat pump contains", gap: near, absent: [refrigerant, propane, R32, R290]}
  - {ask: "where most of our warmth escapes", loose: true, file: energy-survey.md, answers: [walls]}
  - {ask: "What is the annual fee for the Standard plan?", file: service-plan.txt, answers: ["216"]}
files:
  owners-manual.md: |
    # Borealis Air 9 heat pump: owner's manual

    Your heat pump takes warmth from the outside air and passes it to the radiators and the hot water cylinder. It works down to minus 22 degrees. Unlike a boiler, it is most efficient when it runs gently for long periods, so the radiators will feel warm and not hot.

    ## The controller

    Turn the dial to set the room temperature, and press it to open the menu. We suggest 20 degrees by day and 17 at night. Turning the heating right off overnight saves nothing, because the house takes many hours to recover. The suitcase symbol starts holiday mode, which holds the rooms at 10 degrees until the date that you enter. To lock the buttons against children, hold both arrows for five seconds.

    ## Hot water

    The cylinder holds 210 litres and is kept at 48 degrees. From cold it takes about 80 minutes to heat. Once a week, early on Sunday, an electric element raises it to 62 degrees to kill bacteria. If you have guests, press Boost to reheat the water at once. The radiators get no heat while the cylinder is being warmed.

    ## Checks that you can make

    Look at the gauge beside the cylinder once a month. With the system cold, the water pressure should be 1.4 bar. It may rise to 2.1 bar when everything is hot, and the safety valve opens at 3 bar. To top up, open both blue taps slowly and close them when the needle reaches the mark. If you have to do this more than twice a year, there is probably a leak.

    Keep leaves, snow and garden furniture a metre away from the outdoor unit. Rinse its fins each spring with a watering can, and never with a pressure washer. Bleed the radiators in autumn, starting downstairs.

    ## Things that are normal

    On damp, cold days frost forms on the back of the unit. About once an hour the pump reverses to melt it, which gives off a cloud of vapour and leaves a puddle. The fan stops during this time. You may also hear a ticking from the pipes as they warm up. Night mode lowers the noise from 54 to 47 decibels, at some cost in output.

    ## Faults

    | Code | Meaning | What to do |
    |---|---|---|
    | F05 | Too little water is flowing. | Open more radiator valves. |
    | F11 | The pressure is low. | Top up the system. |
    | F22 | The fan is blocked or cannot turn. | Switch off and clear away ice or twigs. |
    | F31 | The outdoor sensor has failed. | Call an engineer. |
    | F40 | The controller has lost its signal. | Change its batteries. |

    To clear a code, switch off at the red isolator for two minutes. If the same code returns three times in a day, leave the pump off and use the emergency heating setting until it has been seen to.
  service-plan.txt: |
    HEARTHSIDE CARE PLANS: TERMS AND CONDITIONS

    1. The plans
    Hearthside Heating Services offers three plans for domestic heat pumps in the Wendle valley. The Basic plan costs £132 a year and covers one service visit. The Standard plan has an annual fee of £216 and adds all labour for repairs. The Complete plan, at £324, includes parts as well. Fees may be paid monthly at no extra charge. We do not take on equipment that is more than twelve years old.

    2. The yearly service
    We will write to you to arrange a visit between April and September. The engineer cleans the coil and the magnetic filter, tests the antifreeze, checks the expansion vessel and the safety valves, and reviews your settings. The visit takes about ninety minutes, and an adult must be at home. You will be sent a written record, which you should keep, as the maker may ask for it.

    3. Breakdowns
    Our telephone line is open every day from seven in the morning to nine at night. From November to March, we attend a total loss of heating within 18 hours. In the other months we attend within 72 hours. Lesser faults, such as one cold radiator, are seen within five working days. Households with a baby or a person over eighty go to the front of the queue. If we cannot restore the heating on the first visit, we lend two electric heaters.

    4. What is not covered
    No plan covers damage from flood, lightning, rodents or work done by others. We do not cover underfloor pipes that are buried in concrete, the flushing of sludge, or making good the decoration after a repair. No claim can be made in the first 30 days. Work outside your plan is charged at £74 an hour, and we will always quote before starting.

    5. Missed appointments
    Please give a day's notice if you need to change a visit. If nobody is in when we call, we charge £45. If we fail to come when we said that we would, we credit you with the same amount.

    6. Renewal and cancellation
    The plan runs for twelve months and renews by itself. We will tell you the new fee at least four weeks beforehand. You may cancel within 14 days of joining or renewing and have all your money back. If you cancel later, we refund the unused months, less the value of any visits already made.

    7. Moving house
    A plan belongs to the equipment and not to the customer. It passes free of charge to a new owner who tells us within two months of the sale. It cannot be moved to another address.

    8. Complaints
    Write first to the service manager, who will answer within eight working days. If you are still not satisfied, you may take the matter to the trade's arbitration scheme, whose decision binds us but not you.
  energy-survey.md: |
    # Home energy survey: 3 Teasel Row, Wendlebury

    ## The house

    This is a semi-detached brick house of about 1926, with three bedrooms and a floor area of 104 square metres. A kitchen extension was added at the back some twenty years ago. The survey was made on a still day in February, with a thermal camera and a fan test. The house is now rated 61 out of 100, and could reach 79 with the work described here.

    ## Energy use

    Last year the household used 7,900 kWh of electricity, of which the heat pump took 4,850. For each unit that it used, the pump delivered 3.1 units of heat. That is fair, but a well-tuned system in a house like this should reach 3.6. There is no gas supply.

    ## Findings

    The solid outside walls account for the largest share of heat loss, at 38 per cent. Draughts come next at 21 per cent, chiefly through the open chimney and between the floorboards. The windows lose 17 per cent, the roof 14 and the ground floor 10.

    The loft has 100 mm of old mineral wool, much of it squashed under stored boxes, and the hatch is bare. Most windows are double glazed, although the seals have failed in two of them. The stained glass beside the front door is single glazed. The extension is well insulated and needs nothing.

    We found slight mould behind the wardrobe in the north bedroom. Moisture readings elsewhere were normal, and there is no sign of rising damp. The bathroom fan is too weak for the room.

    ## Recommendations

    In order of value for money:

    1. **Block the chimney and seal the floorboards.** This costs about £280 and saves £95 a year.
    2. **Top up the loft to 300 mm.** This costs about £640 and saves £110 a year. Raise the boarding so that the wool is not crushed.
    3. **Fit larger radiators in the living room and hall.** This costs about £900. The pump could then run cooler, which saves £85 a year.
    4. **Insulate the side and back from outside.** This costs about £11,500 and saves £340 a year. The front faces a conservation area and would need planning consent.

    Improve the ventilation at the same time as sealing the draughts, or the mould will spread. We do not advise replacing the windows, which would take over fifty years to pay back.

    ## Solar panels

    The rear roof faces south-west and has room for eight panels. They would make about 2,900 kWh a year, though mostly in summer, when the heat pump needs little. A neighbour's sycamore shades the lower edge in the late afternoon.

    ## Help with the cost

    The district council lends up to £8,000 without interest for insulation, to be repaid over ten years. Apply before ordering any work, and enclose this report with two quotations. All our figures are estimates at today's prices.
