assistant: Revenue analyst
user: Parking manager
task: |-
  Attached is a sample of stays from the barrier system. Questions:
  1. {}
  2. {}
  3. {}
  4. {}
  5. {}
file: stays.csv
seed: 108
sheets:
  stays:
    rows: 300
    columns:
      Date: {dates: [2031-03-01, 2031-05-31]}
      Car park: {labels: [Riverside, Corn Exchange, Hospital Road, Minster Yard]}
      Vehicle: {labels: [Car, Car, Van, Motorcycle]}
      Payment method: {labels: [Cash, Contactless, Contactless, Mobile app]}
      Duration (min): {numbers: [12, 540]}
      Charge (GBP): {numbers: [1, 18], decimals: 2}
questions:
  - {ask: "What share of drivers paid with coins or notes, as a percentage?", loose: true, sql: "SELECT 100.0 * avg([Payment method] = 'Cash') FROM stays"}
  - {ask: "What is the average duration for the vehicle Van?", sql: "SELECT avg([Duration (min)]) FROM stays WHERE Vehicle = 'Van'"}
  - {ask: "Where do people stay longest on average?", loose: true, sql: "SELECT [Car park] FROM stays GROUP BY 1 ORDER BY avg([Duration (min)]) DESC LIMIT 1"}
  - {ask: "What is the total charge for the payment method Mobile app?", sql: "SELECT sum([Charge (GBP)]) FROM stays WHERE [Payment method] = 'Mobile app'"}
  - {ask: "How many motorbikes parked with us in April?", loose: true, sql: "SELECT count(*) FROM stays WHERE Vehicle = 'Motorcycle' AND Date LIKE '2031-04%'"}
