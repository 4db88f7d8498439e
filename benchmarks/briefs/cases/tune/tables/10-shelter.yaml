assistant: Records officer
user: Shelter volunteer
task: |-
  I'm writing our newsletter. Can you look these up in the intake sheet?
  Q1: {}
  Q2: {}
  Q3: {}
  Q4: {}
  Q5: {}
file: intake.csv
seed: 45
sheets:
  intake:
    rows: 90
    columns:
      Tag: {serial: A}
      Arrived: {dates: [2032-01-03, 2032-09-25]}
      Animal: {labels: [Dog, Cat, Cat, Rabbit, Ferret]}
      AgeYears: {numbers: [1, 15]}
      DaysInCare: {numbers: [2, 160]}
      VetBill: {numbers: [15, 620], decimals: 2}
      Outcome: {labels: [Adopted, Adopted, Reclaimed, Fostered]}
questions:
  - {ask: "How many animals have the outcome Adopted?", sql: "SELECT count(*) FROM intake WHERE Outcome = 'Adopted'"}
  - {ask: "What did the dogs cost us at the vet altogether?", loose: true, sql: "SELECT sum(VetBill) FROM intake WHERE Animal = 'Dog'"}
  - {ask: "What is the average of days in care for Rabbit?", sql: "SELECT avg(DaysInCare) FROM intake WHERE Animal = 'Rabbit'"}
  - {ask: "How many of the cats were 10 or older?", loose: true, sql: "SELECT count(*) FROM intake WHERE Animal = 'Cat' AND AgeYears >= 10"}
  - {ask: "What is the largest vet bill with the outcome Fostered?", sql: "SELECT max(VetBill) FROM intake WHERE Outcome = 'Fostered'"}
