assistant: Record keeper
user: Beekeeper
task: |-
  Have a look at my harvest records and answer these, please.

  a) {}
  b) {}
  c) {}
  d) {}
  e) {}
file: harvest.csv
title: Honey harvest 2030, Heatherbank Apiaries
semicolons: true
seed: 113
sheets:
  harvest:
    rows: 130
    columns:
      Harvested: {dates: [2030-05-15, 2030-09-20]}
      Apiary: {labels: [Quarry Edge, Long Meadow, Old Rectory, Canal Bank]}
      Hive number: {numbers: [1, 70]}
      Honey type: {labels: [Clover, Lime, Rapeseed, Wildflower]}
      Yield (kg): {numbers: [3, 27], decimals: 1}
      Moisture (%): {numbers: [15.5, 21], decimals: 1}
questions:
  - {ask: "What is the average moisture for Clover?", sql: "SELECT avg([Moisture (%)]) FROM harvest WHERE [Honey type] = 'Clover'"}
  - {ask: "How many different colonies did I take honey from?", loose: true, sql: "SELECT count(DISTINCT [Hive number]) FROM harvest"}
  - {ask: "Which apiary has the highest total yield?", sql: "SELECT Apiary FROM harvest GROUP BY 1 ORDER BY sum([Yield (kg)]) DESC LIMIT 1"}
  - {ask: "How much honey did I get in July?", loose: true, sql: "SELECT sum([Yield (kg)]) FROM harvest WHERE Harvested LIKE '2030-07%'"}
  - {ask: "How many rows have a moisture above 20?", sql: "SELECT count(*) FROM harvest WHERE [Moisture (%)] > 20"}
