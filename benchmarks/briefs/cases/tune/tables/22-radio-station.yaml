assistant: Station analyst
user: Community radio manager
task: >-
  I've put our adverts and our listener pledges into one workbook. {} {} For the pledges, give me {} and {}.
  {}
file: station.xlsx
seed: 119
sheets:
  Adverts:
    rows: 230
    columns:
      aired_on: {dates: [2031-02-01, 2031-07-31]}
      advertiser: {labels: [Pennywell Carpets, Moss Lane Garage, Duneside Dairy, Alder Opticians]}
      show: {labels: [Breakfast, Drivetime, Late Jazz, Sports Hour]}
      length_seconds: {numbers: [10, 60]}
      price: {numbers: [12, 140], decimals: 2}
  Pledges:
    rows: 120
    columns:
      pledged_on: {dates: [2031-02-01, 2031-07-31]}
      method: {labels: [Telephone, Website, Post, Text message]}
      frequency: {labels: [One-off, One-off, Monthly]}
      amount: {numbers: [5, 150]}
questions:
  - {ask: "What is the total price of adverts in the Breakfast show?", sql: "SELECT sum(price) FROM Adverts WHERE show = 'Breakfast'"}
  - {ask: "Who bought the most airtime, in seconds?", loose: true, sql: "SELECT advertiser FROM Adverts GROUP BY 1 ORDER BY sum(length_seconds) DESC LIMIT 1"}
  - {ask: "the average amount for the method Website", sql: "SELECT avg(amount) FROM Pledges WHERE method = 'Website'"}
  - {ask: "the percentage that were made by ringing us up", loose: true, sql: "SELECT 100.0 * avg(method = 'Telephone') FROM Pledges"}
  - {ask: "How many pledges have the frequency Monthly?", sql: "SELECT count(*) FROM Pledges WHERE frequency = 'Monthly'"}
