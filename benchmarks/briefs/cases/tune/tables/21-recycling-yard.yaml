assistant: Data clerk
user: Recycling yard manager
task: |-
  From the weighbridge export, please give me:
  1. {}
  2. {}
  3. {}
  4. {}
  5. {}
file: weighbridge.csv
title: Weighbridge tickets, Cinder Lane Recycling
semicolons: true
seed: 110
sheets:
  weighbridge:
    rows: 200
    columns:
      TicketNo: {serial: W}
      WeighDate: {dates: [2031-01-02, 2031-06-30]}
      Material: {labels: [Cardboard, Glass, Scrap metal, Plastics, Garden waste]}
      District: {labels: [Eastfield, Millbrook, Upper Heath, Saltgate]}
      NetTonnes: {numbers: [0.3, 11], decimals: 2}
      Outcome: {labels: [Accepted, Accepted, Accepted, Rejected]}
questions:
  - {ask: "What is the sum of net tonnes for Glass?", sql: "SELECT sum(NetTonnes) FROM weighbridge WHERE Material = 'Glass'"}
  - {ask: "How many loads did we turn away?", loose: true, sql: "SELECT count(*) FROM weighbridge WHERE Outcome = 'Rejected'"}
  - {ask: "Which part of town sends us the least cardboard by weight?", loose: true, sql: "SELECT District FROM weighbridge WHERE Material = 'Cardboard' GROUP BY 1 ORDER BY sum(NetTonnes) LIMIT 1"}
  - {ask: "How many tickets have the material Plastics and the outcome Accepted?", sql: "SELECT count(*) FROM weighbridge WHERE Material = 'Plastics' AND Outcome = 'Accepted'"}
  - {ask: "How heavy was the average load in the first quarter?", loose: true, sql: "SELECT avg(NetTonnes) FROM weighbridge WHERE WeighDate < '2031-04-01'"}
