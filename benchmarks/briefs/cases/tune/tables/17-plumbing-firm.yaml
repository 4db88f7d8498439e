assistant: Office assistant
user: Plumber
task: |-
  My workbook has a sheet of call-outs and a sheet of purchases. I want to know:
  1. {}
  2. {}
  3. {}
  4. {}
  5. {}
file: plumbing.xlsx
seed: 115
sheets:
  Callouts:
    rows: 190
    columns:
      Date: {dates: [2030-10-01, 2031-03-31]}
      Job type: {labels: [Leak, Blocked drain, Boiler service, Radiator, Tap fitting]}
      Area: {labels: [Westcombe, Ferndale, Kiln Hill, Brookside]}
      Labour (hours): {numbers: [0.5, 7], decimals: 1}
      Invoiced (GBP): {numbers: [55, 690], decimals: 2}
  Purchases:
    rows: 95
    columns:
      Ordered: {dates: [2030-10-01, 2031-03-31]}
      Merchant: {labels: [Copperline, Trade Flow, Brassworks Depot]}
      Part: {labels: [Valves, Pipe, Sealant, Pumps]}
      Cost (GBP): {numbers: [8, 380], decimals: 2}
questions:
  - {ask: "What is the total invoiced for the job type Boiler service?", sql: "SELECT sum([Invoiced (GBP)]) FROM Callouts WHERE [Job type] = 'Boiler service'"}
  - {ask: "How long does it usually take me to clear a blockage?", loose: true, sql: "SELECT avg([Labour (hours)]), median([Labour (hours)]) FROM Callouts WHERE [Job type] = 'Blocked drain'"}
  - {ask: "Which supplier have I paid the most?", loose: true, sql: "SELECT Merchant FROM Purchases GROUP BY 1 ORDER BY sum([Cost (GBP)]) DESC LIMIT 1"}
  - {ask: "What is the average cost for the part Valves?", sql: "SELECT avg([Cost (GBP)]) FROM Purchases WHERE Part = 'Valves'"}
  - {ask: "How many leaks did I go out to in December and January?", loose: true, sql: "SELECT count(*) FROM Callouts WHERE [Job type] = 'Leak' AND Date BETWEEN '2030-12-01' AND '2031-01-31'"}
