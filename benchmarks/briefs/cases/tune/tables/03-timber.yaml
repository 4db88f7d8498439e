assistant: Purchasing analyst
user: Joiner
task: |-
  Go through the delivery list from our accounts program and answer these:
  - {}
  - {}
  - {}
  - {}
  - {}
file: deliveries.csv
title: Timber deliveries 2030, Ashlar Joinery
semicolons: true
seed: 33
sheets:
  deliveries:
    rows: 120
    columns:
      Delivered: {dates: [2030-01-07, 2030-12-18]}
      Supplier: {labels: [Nordvik Timber, Greywater Mill, Holm Sawyers, Larkfield Wood]}
      Species: {labels: [Oak, Ash, Pine, Walnut, Beech]}
      Volume (m3): {numbers: [0.4, 9], decimals: 2}
      Price per m3: {numbers: [310, 1900], decimals: 2}
questions:
  - {ask: "What is the total volume of Oak?", sql: "SELECT sum([Volume (m3)]) FROM deliveries WHERE Species = 'Oak'"}
  - {ask: "Who sold us the cheapest walnut?", loose: true, sql: "SELECT Supplier FROM deliveries WHERE Species = 'Walnut' ORDER BY [Price per m3] LIMIT 1"}
  - {ask: "What is the average price per m3 for Pine?", sql: "SELECT avg([Price per m3]) FROM deliveries WHERE Species = 'Pine'"}
  - {ask: "How much wood came in from October onwards?", loose: true, sql: "SELECT sum([Volume (m3)]) FROM deliveries WHERE Delivered >= '2030-10-01'"}
  - {ask: "What is the highest price per m3 for Beech?", sql: "SELECT max([Price per m3]) FROM deliveries WHERE Species = 'Beech'"}
