assistant: Fleet controller
user: Transport manager
task: |-
  From the fuel card statement I need the following.
  • {}
  • {}
  • {}
  • {}
  • {}
file: fuel-card.csv
title: Fuel card statement for Pellworth Couriers, first half of 2032
semicolons: true
seed: 43
sheets:
  fuel:
    rows: 200
    columns:
      Transaction date: {dates: [2032-01-02, 2032-06-30]}
      Vehicle: {labels: [Van, Lorry, Minibus, Pickup]}
      Filling station: {labels: [Ringway, Eastgate, Dunmoor Cross, Airport Road, Quarry Hill]}
      Litres: {numbers: [18, 190], decimals: 1}
      Cost (EUR): {numbers: [30, 340], decimals: 2}
questions:
  - {ask: "What is the sum of litres for the vehicle Lorry?", sql: "SELECT sum(Litres) FROM fuel WHERE Vehicle = 'Lorry'"}
  - {ask: "What did we spend on fuel before April?", loose: true, sql: "SELECT sum([Cost (EUR)]) FROM fuel WHERE [Transaction date] < '2032-04-01'"}
  - {ask: "What is the average cost for Minibus?", sql: "SELECT avg([Cost (EUR)]) FROM fuel WHERE Vehicle = 'Minibus'"}
  - {ask: "Where do the drivers fill up most often?", loose: true, sql: "SELECT [Filling station] FROM fuel GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"}
  - {ask: "How many transactions are there for Pickup at Ringway?", sql: "SELECT count(*) FROM fuel WHERE Vehicle = 'Pickup' AND [Filling station] = 'Ringway'"}
