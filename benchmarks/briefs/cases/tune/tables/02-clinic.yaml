assistant: Data analyst
user: Practice manager
task: >-
  I'm preparing for our partners' meeting and have exported the visit log. {} {} I also need to know {}. {}
  Finally, {}
file: visits.csv
seed: 12
sheets:
  visits:
    rows: 260
    columns:
      visit_id: {serial: V-}
      visit_date: {dates: [2031-01-06, 2031-06-27]}
      department: {labels: [Dental, Physiotherapy, Eye care, Vaccination, Dermatology]}
      patient_age: {numbers: [3, 91]}
      wait_minutes: {numbers: [2, 75]}
      attended: {labels: ["yes", "yes", "yes", "no"]}
questions:
  - {ask: "What's the typical wait for physio?", loose: true, sql: "SELECT avg(wait_minutes), median(wait_minutes) FROM visits WHERE department = 'Physiotherapy'"}
  - {ask: "How many visits are there for the Dental department?", sql: "SELECT count(*) FROM visits WHERE department = 'Dental'"}
  - {ask: "how many patients were over 65", loose: true, sql: "SELECT count(*) FROM visits WHERE patient_age > 65"}
  - {ask: "What is the average patient age in Dermatology?", sql: "SELECT avg(patient_age) FROM visits WHERE department = 'Dermatology'"}
  - {ask: "how many people didn't turn up?", loose: true, sql: "SELECT count(*) FROM visits WHERE attended = 'no'"}
