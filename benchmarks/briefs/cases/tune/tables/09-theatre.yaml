assistant: Treasurer
user: Theatre trustee
task: >-
  {} {} After that, give me {}, {} and {}. It's all in the spreadsheet.
file: theatre.xlsx
seed: 44
sheets:
  Performances:
    rows: 130
    columns:
      Date: {dates: [2031-09-05, 2032-05-30]}
      Genre: {labels: [Comedy, Drama, Musical, Dance]}
      Stage: {labels: [Main House, Studio]}
      Seats sold: {numbers: [25, 420]}
      Box office: {numbers: [300, 8800], decimals: 2}
  Donations:
    rows: 95
    columns:
      Received: {dates: [2031-09-01, 2032-05-31]}
      Donor number: {numbers: [100, 170]}
      Appeal: {labels: [Roof, Youth Group, New Seating, General]}
      Gift: {numbers: [5, 750]}
questions:
  - {ask: "What is the total box office for Comedy?", sql: "SELECT sum([Box office]) FROM Performances WHERE Genre = 'Comedy'"}
  - {ask: "How many separate people gave us money?", loose: true, sql: "SELECT count(DISTINCT [Donor number]) FROM Donations"}
  - {ask: "the average gift for the Roof appeal", sql: "SELECT avg(Gift) FROM Donations WHERE Appeal = 'Roof'"}
  - {ask: "the size of the biggest audience we had for a musical", loose: true, sql: "SELECT max([Seats sold]) FROM Performances WHERE Genre = 'Musical'"}
  - {ask: "the cause that raised the most", loose: true, sql: "SELECT Appeal FROM Donations GROUP BY 1 ORDER BY sum(Gift) DESC LIMIT 1"}
