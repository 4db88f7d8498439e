assistant: Farm secretary
user: Fruit grower
task: |-
  Questions about the picking records:

  1) {}
  2) {}
  3) {}
  4) {}
  5) {}
file: picking.csv
seed: 41
sheets:
  picking:
    rows: 150
    columns:
      Picked on: {dates: [2032-08-10, 2032-10-28]}
      Field: {labels: [Long Acre, Millbank, Top Meadow, Rookery]}
      Fruit: {labels: [Apples, Pears, Plums, Quinces]}
      Crates: {numbers: [4, 120]}
      Weight kg: {numbers: [60, 2100], decimals: 1}
questions:
  - {ask: "What is the total number of crates of Pears?", sql: "SELECT sum(Crates) FROM picking WHERE Fruit = 'Pears'"}
  - {ask: "How many kilos of plums did we bring in during September?", loose: true, sql: "SELECT sum([Weight kg]) FROM picking WHERE Fruit = 'Plums' AND [Picked on] LIKE '2032-09%'"}
  - {ask: "What is the mean weight for the field Rookery?", sql: "SELECT avg([Weight kg]) FROM picking WHERE Field = 'Rookery'"}
  - {ask: "Where did we get the fewest crates overall?", loose: true, sql: "SELECT Field FROM picking GROUP BY 1 ORDER BY sum(Crates) LIMIT 1"}
  - {ask: "What is the lowest weight recorded for Apples?", sql: "SELECT min([Weight kg]) FROM picking WHERE Fruit = 'Apples'"}
