assistant: Production analyst
user: Print shop owner
task: |-
  I've pulled this year's jobs so far out of our order system. A few things I'm wondering:
  - {}
  - {}
  - {}
  - {}
  - {}
file: jobs.csv
seed: 105
sheets:
  jobs:
    rows: 190
    columns:
      JobNo: {serial: J}
      OrderDate: {dates: [2031-01-06, 2031-08-29]}
      Product: {labels: [Flyers, Posters, Business cards, Booklets, Menus]}
      Finish: {labels: [Gloss, Matt, Uncoated]}
      Quantity: {numbers: [50, 5000]}
      InvoiceAmount: {numbers: [28, 1150], decimals: 2}
questions:
  - {ask: "What is the average invoice amount for Booklets?", sql: "SELECT avg(InvoiceAmount) FROM jobs WHERE Product = 'Booklets'"}
  - {ask: "How many leaflets have we printed altogether?", loose: true, sql: "SELECT sum(Quantity) FROM jobs WHERE Product = 'Flyers'"}
  - {ask: "Which finish has the highest total quantity?", sql: "SELECT Finish FROM jobs GROUP BY 1 ORDER BY sum(Quantity) DESC LIMIT 1"}
  - {ask: "How many jobs have an invoice amount below 200?", sql: "SELECT count(*) FROM jobs WHERE InvoiceAmount < 200"}
  - {ask: "How much did we charge for the work ordered before April?", loose: true, sql: "SELECT sum(InvoiceAmount) FROM jobs WHERE OrderDate < '2031-04-01'"}
