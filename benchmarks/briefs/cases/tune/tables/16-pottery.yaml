assistant: Studio assistant
user: Potter
task: |-
  I keep a line for every firing. Can you get these out of the log?
  - {}
  - {}
  - {}
  - {}
  - {}
file: firings.csv
title: Kiln log 2031, Redmarl Pottery
semicolons: true
seed: 117
sheets:
  firings:
    rows: 140
    columns:
      fired_on: {dates: [2031-01-08, 2031-10-29]}
      kiln: {labels: [Top loader, Front loader, Gas shuttle]}
      clay_body: {labels: [Porcelain, Stoneware, Earthenware, Terracotta]}
      pieces_loaded: {numbers: [25, 120]}
      pieces_cracked: {numbers: [0, 9]}
      energy_cost: {numbers: [11, 74], decimals: 2}
questions:
  - {ask: "How many porcelain pots broke?", loose: true, sql: "SELECT sum(pieces_cracked) FROM firings WHERE clay_body = 'Porcelain'"}
  - {ask: "What is the total of pieces loaded for Terracotta?", sql: "SELECT sum(pieces_loaded) FROM firings WHERE clay_body = 'Terracotta'"}
  - {ask: "Which kiln is the cheapest to run per firing, on average?", loose: true, sql: "SELECT kiln FROM firings GROUP BY 1 ORDER BY avg(energy_cost) LIMIT 1"}
  - {ask: "What is the highest energy cost for Stoneware?", sql: "SELECT max(energy_cost) FROM firings WHERE clay_body = 'Stoneware'"}
  - {ask: "How many firings have the clay body Earthenware?", sql: "SELECT count(*) FROM firings WHERE clay_body = 'Earthenware'"}
