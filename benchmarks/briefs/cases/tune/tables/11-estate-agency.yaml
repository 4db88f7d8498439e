assistant: Market analyst
user: Estate agent
task: |-
  Here is every sale our office completed over two years.

  a) {}
  b) {}
  c) {}
  d) {}
  e) {}
file: completions.csv
seed: 118
sheets:
  completions:
    rows: 160
    columns:
      Ref: {serial: S}
      Completed: {dates: [2029-01-08, 2030-12-18]}
      Neighbourhood: {labels: [Abbey Fields, Dockside, Highcroft, Weavers Green]}
      Property type: {labels: [Flat, Terrace, Bungalow, Detached]}
      Bedrooms: {numbers: [1, 5]}
      Sale price: {numbers: [110000, 640000]}
      Days on market: {numbers: [6, 210]}
questions:
  - {ask: "How long does an apartment take to sell, on average?", loose: true, sql: "SELECT avg([Days on market]) FROM completions WHERE [Property type] = 'Flat'"}
  - {ask: "What is the median sale price for the property type Terrace?", sql: "SELECT median([Sale price]) FROM completions WHERE [Property type] = 'Terrace'"}
  - {ask: "Where was the dearest home we sold?", loose: true, sql: "SELECT Neighbourhood FROM completions ORDER BY [Sale price] DESC LIMIT 1"}
  - {ask: "How many rows have the property type Bungalow and 3 bedrooms?", sql: "SELECT count(*) FROM completions WHERE [Property type] = 'Bungalow' AND Bedrooms = 3"}
  - {ask: "How many homes went for over half a million in 2030?", loose: true, sql: "SELECT count(*) FROM completions WHERE [Sale price] > 500000 AND Completed LIKE '2030%'"}
