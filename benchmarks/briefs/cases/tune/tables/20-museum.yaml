assistant: Visitor services analyst
user: Museum manager
task: |-
  These are the group tours we hosted last year. For the board paper:
  - {}
  - {}
  - {}
  - {}
  - {}
file: tours.csv
seed: 114
sheets:
  tours:
    rows: 185
    columns:
      Tour date: {dates: [2030-01-15, 2030-12-15]}
      Group type: {labels: [School, Coach party, Corporate, Society]}
      Gallery: {labels: [Fossils, Textiles, Maritime, Clockwork, Ceramics]}
      Visitors: {numbers: [6, 52]}
      Booking fee: {numbers: [35, 420], decimals: 2}
questions:
  - {ask: "What is the total number of visitors for the group type School?", sql: "SELECT sum(Visitors) FROM tours WHERE [Group type] = 'School'"}
  - {ask: "What do companies pay for a tour, on average?", loose: true, sql: "SELECT avg([Booking fee]) FROM tours WHERE [Group type] = 'Corporate'"}
  - {ask: "Which exhibition drew the fewest people overall?", loose: true, sql: "SELECT Gallery FROM tours GROUP BY 1 ORDER BY sum(Visitors) LIMIT 1"}
  - {ask: "What is the lowest booking fee for the group type Society?", sql: "SELECT min([Booking fee]) FROM tours WHERE [Group type] = 'Society'"}
  - {ask: "What percentage of the tours had more than 30 people?", loose: true, sql: "SELECT 100.0 * avg(Visitors > 30) FROM tours"}
