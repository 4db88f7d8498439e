assistant: Energy analyst
user: Energy co-operative treasurer
task: >-
  Our members' newsletter goes out next week. From the readings, tell me {} and {}. {} {} One more: {}
file: generation.csv
title: Meter readings 2030, Brightmoor Community Energy
semicolons: true
seed: 106
sheets:
  generation:
    rows: 230
    columns:
      Date: {dates: [2030-01-01, 2030-12-31]}
      Site: {labels: [Village hall, Primary school, Fire station, Boathouse]}
      Weather: {labels: [Sunny, Overcast, Rain]}
      Generated (kWh): {numbers: [40, 190], decimals: 1}
      Exported (kWh): {numbers: [1, 39], decimals: 1}
questions:
  - {ask: "the total generated for the Boathouse site", sql: "SELECT sum([Generated (kWh)]) FROM generation WHERE Site = 'Boathouse'"}
  - {ask: "how much power we sent to the grid in the second half of the year", loose: true, sql: "SELECT sum([Exported (kWh)]) FROM generation WHERE Date >= '2030-07-01'"}
  - {ask: "What is the average exported when the weather is Sunny?", sql: "SELECT avg([Exported (kWh)]) FROM generation WHERE Weather = 'Sunny'"}
  - {ask: "What's the most we produced in one reading when it was cloudy but dry?", loose: true, sql: "SELECT max([Generated (kWh)]) FROM generation WHERE Weather = 'Overcast'"}
  - {ask: "how many rows have the site Fire station and the weather Rain?", sql: "SELECT count(*) FROM generation WHERE Site = 'Fire station' AND Weather = 'Rain'"}
