assistant: Bookkeeper
user: Co-operative secretary
task: |-
  This is the landings book as the auction system exports it. I need these for the annual report:
  - {}
  - {}
  - {}
  - {}
  - {}
file: landings.csv
title: Landings 2030, Skerrow Fishing Co-operative
semicolons: true
seed: 103
sheets:
  landings:
    rows: 170
    columns:
      Landed: {dates: [2030-03-01, 2030-11-30]}
      Vessel: {labels: [Kittiwake, Northern Dawn, Silver Spray, Guillemot]}
      Species: {labels: [Haddock, Mackerel, Plaice, Monkfish, Hake]}
      Weight (kg): {numbers: [35, 1400]}
      Sale value (EUR): {numbers: [180, 5200], decimals: 2}
questions:
  - {ask: "Which boat brought in the most fish by weight?", loose: true, sql: "SELECT Vessel FROM landings GROUP BY 1 ORDER BY sum([Weight (kg)]) DESC LIMIT 1"}
  - {ask: "What is the total sale value for Monkfish?", sql: "SELECT sum([Sale value (EUR)]) FROM landings WHERE Species = 'Monkfish'"}
  - {ask: "How many kilos of mackerel did we catch from June to the end of August?", loose: true, sql: "SELECT sum([Weight (kg)]) FROM landings WHERE Species = 'Mackerel' AND Landed BETWEEN '2030-06-01' AND '2030-08-31'"}
  - {ask: "What is the lowest weight for Plaice?", sql: "SELECT min([Weight (kg)]) FROM landings WHERE Species = 'Plaice'"}
  - {ask: "What's the most a single catch of haddock fetched?", loose: true, sql: "SELECT max([Sale value (EUR)]) FROM landings WHERE Species = 'Haddock'"}
