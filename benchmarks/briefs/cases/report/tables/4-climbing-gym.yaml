assistant: Business analyst
user: Climbing gym owner
task: |-
  You'll find classes on one sheet and shop sales on the other. Tell me:
  - {}
  - {}
  - {}
  - {}
  - {}
file: gym.xlsx
seed: 111
sheets:
  Classes:
    rows: 160
    columns:
      ClassDate: {dates: [2031-01-06, 2031-05-30]}
      Discipline: {labels: [Bouldering, Top rope, Lead climbing, Yoga]}
      TimeSlot: {labels: [Morning, Afternoon, Evening]}
      Participants: {numbers: [2, 18]}
  Shop:
    rows: 130
    columns:
      SoldOn: {dates: [2031-01-06, 2031-05-30]}
      Item: {labels: [Chalk, Shoes, Harness, Helmet]}
      Units: {numbers: [1, 6]}
      SaleTotal: {numbers: [9, 260], decimals: 2}
questions:
  - {ask: "How many people come to an evening session, on average?", loose: true, sql: "SELECT avg(Participants) FROM Classes WHERE TimeSlot = 'Evening'"}
  - {ask: "What is the total number of participants for Bouldering?", sql: "SELECT sum(Participants) FROM Classes WHERE Discipline = 'Bouldering'"}
  - {ask: "Which item has the highest sum of sale total?", sql: "SELECT Item FROM Shop GROUP BY 1 ORDER BY sum(SaleTotal) DESC LIMIT 1"}
  - {ask: "How many sessions ran with fewer than five people?", loose: true, sql: "SELECT count(*) FROM Classes WHERE Participants < 5"}
  - {ask: "How many classes have the discipline Yoga and the time slot Morning?", sql: "SELECT count(*) FROM Classes WHERE Discipline = 'Yoga' AND TimeSlot = 'Morning'"}
