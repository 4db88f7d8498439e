assistant: Analyst
user: Head brewer
task: >-
  The workbook holds our batches and our sales. {} {} On the sales side I'd like {} and {}. {}
file: brewery.xlsx
seed: 107
sheets:
  Batches:
    rows: 90
    columns:
      batch_no: {serial: B}
      brew_date: {dates: [2030-01-08, 2030-12-12]}
      style: {labels: [Stout, Pilsner, Wheat, Amber]}
      volume_litres: {numbers: [400, 2000]}
      abv_percent: {numbers: [3.4, 7.8], decimals: 1}
  Sales:
    rows: 210
    columns:
      sale_date: {dates: [2030-02-01, 2030-12-23]}
      outlet: {labels: [Taproom, Web shop, Wholesaler, Festival]}
      packaging: {labels: [Keg, Bottle, Cask]}
      revenue: {numbers: [45, 1300], decimals: 2}
questions:
  - {ask: "What is the total volume in litres for the style Pilsner?", sql: "SELECT sum(volume_litres) FROM Batches WHERE style = 'Pilsner'"}
  - {ask: "How strong was our strongest stout?", loose: true, sql: "SELECT max(abv_percent) FROM Batches WHERE style = 'Stout'"}
  - {ask: "the average revenue for Keg packaging", sql: "SELECT avg(revenue) FROM Sales WHERE packaging = 'Keg'"}
  - {ask: "the amount we made from selling online", loose: true, sql: "SELECT sum(revenue) FROM Sales WHERE outlet = 'Web shop'"}
  - {ask: "What did we brew most often?", loose: true, sql: "SELECT style FROM Batches GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"}
