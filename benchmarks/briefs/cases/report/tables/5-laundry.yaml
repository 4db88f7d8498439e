assistant: Operations analyst
user: Laundry owner
task: |-
  Below is the load book for our commercial laundry. Could you work out the following?
  1. {}
  2. {}
  3. {}
  4. {}
  5. {}
file: loads.csv
seed: 101
sheets:
  loads:
    rows: 210
    columns:
      load_id: {serial: L-}
      wash_date: {dates: [2031-01-02, 2031-04-30]}
      client_type: {labels: [Hotel, Restaurant, Care home, Salon]}
      programme: {labels: [Boil wash, Delicates, Eco, Heavy soil]}
      weight_kg: {numbers: [6, 58], decimals: 1}
      charge: {numbers: [14, 160], decimals: 2}
questions:
  - {ask: "What is the total weight in kg for client type Hotel?", sql: "SELECT sum(weight_kg) FROM loads WHERE client_type = 'Hotel'"}
  - {ask: "How much did we bill restaurants in February?", loose: true, sql: "SELECT sum(charge) FROM loads WHERE client_type = 'Restaurant' AND wash_date LIKE '2031-02%'"}
  - {ask: "Which programme has the highest average charge?", sql: "SELECT programme FROM loads GROUP BY 1 ORDER BY avg(charge) DESC LIMIT 1"}
  - {ask: "How many washes were heavier than 40 kilos?", loose: true, sql: "SELECT count(*) FROM loads WHERE weight_kg > 40"}
  - {ask: "How many loads have the client type Salon?", sql: "SELECT count(*) FROM loads WHERE client_type = 'Salon'"}
