assistant: School secretary
user: Parent
task: |-
  My daughter is going on the residential trip and I haven't time to read all this.

  * {}
  * {}
  * {}
  * {}
  * {}
  * {}

  Thanks!
questions:
  - {ask: "What time does the coach leave on Monday?", file: letter.txt, answers: ["8:15", "08:15", "8.15"]}
  - {ask: "How much cash can she bring?", loose: true, file: letter.txt, answers: ["£12", 12 pounds]}
  - {ask: "Who composed the opera about the barber?", gap: far, absent: [composed, opera, barber]}
  - {ask: "How far must children be able to swim to go canoeing?", file: centre-guide.md, answers: [25 metres, 25 meters, 25 m]}
  - {ask: "Where would she be taken if she were badly hurt?", loose: true, file: centre-guide.md, answers: [Kestwick]}
  - {ask: "How much do we get back if she drops out six weeks ahead?", loose: true, file: visits-policy.md, answers: [70 per cent, "70%"]}
files:
  letter.txt: |
    Thistledown Primary School
    Year 6 residential visit to Corrie Water

    Dear parents and carers,

    We are pleased to confirm that Year 6 will stay at the Corrie Water Outdoor Centre
    from Monday 9 June to Friday 13 June. Forty-six children are going, with five members
    of staff. For many it will be their first week away from home, and we know from past
    years how much they grow in confidence. Please keep this letter, as it has all the
    arrangements.

    Travel

    Children should be in the school hall by 7:40 with their luggage labelled. The coach
    leaves at 8:15 on Monday and cannot wait for latecomers. The journey takes about three
    hours, with one stop. On Friday we set off after lunch and expect to be back at school
    by 16:30. We will send a text message if we are held up. Please do not park in the
    lane on either day, because the driver needs room to turn.

    Paying

    The visit costs £285, which covers travel, meals, activities and insurance. Thank you
    for the deposits of £40 that you paid in the autumn. The balance is due by 2 May,
    through the online payment page. You may pay in instalments of any size before then.
    If the cost is a worry, please speak to the office in confidence.

    What to pack

    Old clothes are best, as they will get wet and muddy. Each child needs five changes of
    clothing, two warm jumpers, two towels, nightwear, a wash bag, a torch, a water bottle
    and two pairs of trainers. Jeans are no good for activities. Send a packed lunch for
    the first day, without nuts or fizzy drinks. Everything should fit in one bag that
    your child can carry upstairs unaided.

    The centre has a small shop, which we will visit on Thursday. Pocket money is limited
    to £12, in coins, in a named purse. Postcards are £1 and a souvenir shirt is £9.
    Phones, tablets and games consoles must stay at home. A cheap camera is welcome, and
    so is a soft toy.

    Health

    Return the yellow medical form by 16 May, even if there is nothing to declare. Hand
    any medicine to the class teacher on the morning that we leave, in its original box,
    with written instructions. Children keep their own inhalers. If your child gets travel
    sick, give the tablet at home and send another for the way back. A child who has had
    a stomach upset in the previous two days cannot travel with us.

    Keeping in touch

    Children do not phone home, since we find that it makes homesickness worse. We will
    post news and photographs on the class page each evening. There is a meeting for
    parents on 20 May at 18:00, when we will show pictures of the centre and answer your
    questions.

    Yours faithfully,
    The Year 6 team
  centre-guide.md: |
    # Corrie Water Outdoor Centre: guide for visiting groups

    The centre is a former shooting lodge on the east shore of the lake, with 30 hectares of its own woodland. We have welcomed schools for more than forty years and can sleep 96 guests at a time.

    ## Rooms

    Children sleep in bunk rooms for four, six or eight, each with its own shower. Teachers have single rooms on the same corridors. We supply pillows, duvets and sheets, and guests make their own beds. The outside doors are locked and alarmed at night, and a duty instructor sleeps in the building. Two rooms on the ground floor are suitable for wheelchairs.

    ## The day

    - 07:45 Breakfast and room inspection
    - 09:30 Morning activity
    - 12:45 Lunch, or a picnic on the hill
    - 14:00 Afternoon activity
    - 17:45 Dinner
    - 19:00 Evening games, a night walk or a campfire
    - 21:30 Lights out

    All meals are cooked here, and there is always a vegetarian dish. The kitchen can cater for most diets and allergies if it is told a fortnight ahead.

    ## Activities

    Each group of up to twelve children keeps the same instructor all week. Nobody is forced to do anything, though everyone is encouraged to try.

    **On the water.** To go canoeing, children must be able to swim 25 metres in light clothing. For dinghy sailing, which is offered only to secondary schools, the distance is 100 metres. Those who cannot swim build rafts in the shallow bay instead. Buoyancy aids are worn at all times, and a safety boat is always afloat.

    **At height.** The climbing tower is 11 metres tall, and the zip wire runs for 140 metres through the trees. Long hair must be tied back and jewellery taken off.

    **On the hill.** The walk up Cairn Dubhar takes most of a day. We lend boots, waterproofs and rucksacks at no charge. In high wind or thunder we move to the gorge or the indoor wall.

    ## Safety

    Every instructor holds an outdoor first aid certificate and carries a radio. Ropes, helmets and harnesses are checked before each use and inspected by an outside firm every spring. There is a fire drill on the first afternoon. For minor illnesses we use the doctor's surgery in Aldbrae, three miles away. Anyone with a serious injury goes to Kestwick General Hospital, which is 35 minutes by road, and a teacher goes with them. Ticks are common in summer, so children are shown how to check for them each evening.

    ## Before you leave

    Rooms must be cleared by nine on the last morning. Please return borrowed kit to the drying room with the mud hosed off. We keep lost property for one month, and will post it if you pay the postage. Deliberate damage is charged to the school.
  visits-policy.md: |
    # Policy on educational visits

    Adopted by the governors of Thistledown Primary School, and reviewed every second year.

    ## Purpose

    Visits bring lessons to life and teach children to look after themselves and each other. Every class should go out at least twice a year, and every pupil should have the chance of one residential stay before leaving us. No child is to be left out because of a disability or a medical need that can reasonably be provided for.

    ## Approval

    The head teacher approves day visits, on a form submitted three weeks ahead. Overnight stays and adventurous activities also need the agreement of the governors, a full term ahead. The leader must have seen the place, or spoken to a school that has, and must write a risk assessment that covers the journey as well as the activities.

    ## Supervision

    The least number of adults depends on the children's age:

    - Reception: one adult to four children
    - Years 1 to 3: one adult to six children
    - Years 4 to 6: one adult to ten children

    At least one adult must be trained in first aid. Volunteers are welcome, but are not put in charge of their own child's group and are never left alone with pupils overnight. Heads are counted whenever the party gets on or off a vehicle.

    ## Charges

    For visits within school hours we ask for a voluntary contribution. If fewer than 80 per cent of families contribute, the visit may be called off. For residential visits we charge the real cost and make no profit. Families who receive free school meals pay 25 per cent of the price, and the hardship fund meets the rest. Any surplus of more than £5 a child is handed back.

    ## Cancellation

    The school has to pay centres and coach firms well in advance. If a pupil withdraws more than a month before departure, 70 per cent of the cost is refunded. After that, the refund falls to 30 per cent, and in the final week nothing is returned. Where the reason is illness, confirmed by a doctor's note, the office will help the family to claim on the school's insurance. If the school itself cancels, everything is repaid.

    ## Behaviour

    The usual school rules apply throughout a visit. A pupil whose conduct puts others at risk may be kept out of an activity or, as a last resort, sent home. Parents must then collect the child at their own expense. Such a decision is taken by the head teacher and not by the leader alone.

    ## Emergencies

    The leader carries a school phone, a list of contacts and each child's medical details. A senior member of staff stays on call at home for the whole visit, and it is that person who informs parents. Accidents and near misses are written up within two days of the party's return, and reported to the next meeting of the governors.
