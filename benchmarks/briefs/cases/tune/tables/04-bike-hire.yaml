assistant: Analyst
user: Bike hire manager
task: >-
  The workbook has our hires and our repairs. Tell me {}, {} and {}. {} {}
file: bike-hire.xlsx
seed: 14
sheets:
  Hires:
    rows: 220
    columns:
      Day: {dates: [2031-05-01, 2031-08-31]}
      Dock: {labels: [Lido, Castle Gate, Market, Ferry Pier]}
      Bike type: {labels: [City, Electric, Tandem, Cargo]}
      Minutes: {numbers: [10, 340]}
      Fee: {numbers: [3, 48], decimals: 2}
  Repairs:
    rows: 85
    columns:
      Logged: {dates: [2031-05-01, 2031-08-31]}
      Frame number: {numbers: [501, 560]}
      Fault: {labels: [Puncture, Brakes, Chain, Lights, Gears]}
      Parts cost: {numbers: [2, 130], decimals: 2}
questions:
  - {ask: "the total fee for Electric hires", sql: "SELECT sum(Fee) FROM Hires WHERE [Bike type] = 'Electric'"}
  - {ask: "the average parts cost for Brakes", sql: "SELECT avg([Parts cost]) FROM Repairs WHERE Fault = 'Brakes'"}
  - {ask: "what goes wrong most often", loose: true, sql: "SELECT Fault FROM Repairs GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"}
  - {ask: "How many different bikes have been in for repair?", loose: true, sql: "SELECT count(DISTINCT [Frame number]) FROM Repairs"}
  - {ask: "How long was the longest ride from the Lido?", loose: true, sql: "SELECT max(Minutes) FROM Hires WHERE Dock = 'Lido'"}
