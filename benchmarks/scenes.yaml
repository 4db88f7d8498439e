- task: A patient asks a pharmacist about sleeping badly.
  cast:
    - {name: Patient, background: You work night shifts and drink six coffees a day., aim: Get something that works tonight.}
    - {name: Pharmacist, background: You have run this pharmacy for twenty years., aim: Find the cause before you sell anything.}
- task: Two flatmates argue about the state of the kitchen.
  cast:
    - {name: Tidy Flatmate, background: You have washed up alone for a month., aim: Get a cleaning rota.}
    - {name: Messy Flatmate, background: You have exams and pay more of the rent., aim: Avoid a fixed rota.}
- task: A traveller at an airline's desk has missed a connecting flight.
  cast:
    - {name: Traveller, background: Your sister marries tomorrow at noon., aim: Get on another flight today.}
    - {name: Agent, background: The last flight today is full. You can offer a hotel or a train ticket., aim: Calm the traveller and find another way.}
- task: A buyer looks at a farmer's used tractor.
  cast:
    - {name: Buyer, background: You have a small orchard and little cash., aim: Find faults and lower the price.}
    - {name: Farmer, background: The tractor is twelve years old and has new tyres., aim: Sell it for a good price.}
- task: A family decides whether their grandfather should move into a care home.
  cast:
    - {name: Daughter, background: You visit him every day and are exhausted., aim: Argue for the care home.}
    - {name: Son, background: You live abroad and send money., aim: Question the cost.}
    - {name: Grandfather, background: You love your garden and fell twice last winter., aim: Stay in your own house.}
- task: A software team discusses why last week's release broke the website.
  cast:
    - {name: Developer, background: You changed the database on Friday evening., aim: Ask for more time for each release.}
    - {name: Tester, background: You had two hours to test it., aim: Demand automatic tests.}
    - {name: Manager, background: Two customers have threatened to leave., aim: Get firm promises.}
- task: A town meeting discusses a wind farm on the hill.
  cast:
    - {name: Engineer, background: You have built nine wind farms., aim: Explain the benefits.}
    - {name: Birdwatcher, background: Rare owls nest on that hill., aim: Protect the birds.}
    - {name: Hotel Owner, background: Your guests come for the view., aim: Stop the project.}
    - {name: Mayor, background: The town is in debt., aim: Get income for the town.}
- task: A school discusses banning phones.
  cast:
    - {name: Teacher, background: You lose ten minutes of every lesson to phones., aim: Argue for a full ban.}
    - {name: Pupil, background: You use your phone to translate lessons., aim: Argue against the ban.}
    - {name: Parent, background: Your child has asthma and walks home alone., aim: Be able to reach your child.}
    - {name: Nurse, background: You see tired and anxious pupils every day., aim: Warn about health.}
    - {name: Caretaker, background: You would have to store 600 phones., aim: Point out practical problems.}
