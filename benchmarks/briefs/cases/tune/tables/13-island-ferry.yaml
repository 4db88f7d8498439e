assistant: Transport analyst
user: Ferry operations manager
task: >-
  The council has asked about our summer service, so I've attached the sailing log. Please find {}, {} and
  {}. {} {}
file: sailings.csv
seed: 116
sheets:
  sailings:
    rows: 270
    columns:
      SailingDate: {dates: [2031-05-01, 2031-09-30]}
      Destination: {labels: [Gull Island, Port Ennis, Selkie Sound, Tarn Point]}
      SeaState: {labels: [Calm, Calm, Moderate, Rough]}
      Passengers: {numbers: [9, 210]}
      Vehicles: {numbers: [0, 34]}
      DelayMinutes: {numbers: [0, 48]}
questions:
  - {ask: "the average delay minutes for the sea state Rough", sql: "SELECT avg(DelayMinutes) FROM sailings WHERE SeaState = 'Rough'"}
  - {ask: "how many people we carried in August", loose: true, sql: "SELECT sum(Passengers) FROM sailings WHERE SailingDate LIKE '2031-08%'"}
  - {ask: "the destination with the highest total of vehicles", sql: "SELECT Destination FROM sailings GROUP BY 1 ORDER BY sum(Vehicles) DESC LIMIT 1"}
  - {ask: "How many crossings ran more than half an hour late?", loose: true, sql: "SELECT count(*) FROM sailings WHERE DelayMinutes > 30"}
  - {ask: "What is the median number of passengers for the sea state Calm?", sql: "SELECT median(Passengers) FROM sailings WHERE SeaState = 'Calm'"}
