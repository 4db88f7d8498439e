assistant: Bookkeeper
user: Café owner
task: |-
  Here are this spring's till totals. I'd like to know:
  1. {}
  2. {}
  3. {}
  4. {}
  5. {}
file: till.csv
seed: 11
sheets:
  till:
    rows: 180
    columns:
      Date: {dates: [2031-02-01, 2031-05-31]}
      Branch: {labels: [Harbour, Old Town, Station, University]}
      Category: {labels: [Coffee, Cakes, Lunches, Juice]}
      Customers: {numbers: [8, 95]}
      Takings: {numbers: [40, 900], decimals: 2}
questions:
  - {ask: "What are the total takings for Cakes?", sql: "SELECT sum(Takings) FROM till WHERE Category = 'Cakes'"}
  - {ask: "How much did we take at the station in March?", loose: true, sql: "SELECT sum(Takings) FROM till WHERE Branch = 'Station' AND Date LIKE '2031-03%'"}
  - {ask: "What is the average number of customers for Lunches?", sql: "SELECT avg(Customers) FROM till WHERE Category = 'Lunches'"}
  - {ask: "Which shop made the most money?", loose: true, sql: "SELECT Branch FROM till GROUP BY 1 ORDER BY sum(Takings) DESC LIMIT 1"}
  - {ask: "How many rows have the category Juice?", sql: "SELECT count(*) FROM till WHERE Category = 'Juice'"}
