assistant: Reporting assistant
user: Food bank coordinator
task: |-
  I'm filling in a grant form and need some numbers from the donations log.

  a) {}
  b) {}
  c) {}
  d) {}
  e) {}
file: donations.csv
seed: 109
sheets:
  donations:
    rows: 240
    columns:
      received_on: {dates: [2030-09-02, 2031-02-28]}
      donor_type: {labels: [Supermarket, Household, Farm, School, Church]}
      food_group: {labels: [Tinned, Fresh produce, Dairy, Bakery, Dry goods]}
      weight_kg: {numbers: [2, 140], decimals: 1}
      crates: {numbers: [1, 14]}
questions:
  - {ask: "How many kilos of fruit and veg were we given?", loose: true, sql: "SELECT sum(weight_kg) FROM donations WHERE food_group = 'Fresh produce'"}
  - {ask: "What is the average number of crates for the donor type Church?", sql: "SELECT avg(crates) FROM donations WHERE donor_type = 'Church'"}
  - {ask: "Which food group has the lowest average weight in kg?", sql: "SELECT food_group FROM donations GROUP BY 1 ORDER BY avg(weight_kg) LIMIT 1"}
  - {ask: "How many times did supermarkets give us something in 2031?", loose: true, sql: "SELECT count(*) FROM donations WHERE donor_type = 'Supermarket' AND received_on >= '2031-01-01'"}
  - {ask: "What is the highest weight in kg for the donor type Household?", sql: "SELECT max(weight_kg) FROM donations WHERE donor_type = 'Household'"}
