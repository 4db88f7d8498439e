assistant: Support analyst
user: Team lead
task: |-
  Summarise the ticket export for me.

  a) {}
  b) {}
  c) {}
  d) {}
  e) {}
file: tickets.csv
seed: 15
sheets:
  tickets:
    rows: 300
    columns:
      Ticket: {serial: T}
      Opened: {dates: [2030-09-01, 2031-02-28]}
      Channel: {labels: [Email, Phone, Chat]}
      Priority: {labels: [Low, Normal, Normal, Urgent]}
      Status: {labels: [Closed, Closed, Open, Escalated]}
      HoursSpent: {numbers: [0.2, 14], decimals: 1}
      Rating: {numbers: [1, 5]}
questions:
  - {ask: "How many tickets have priority Urgent and channel Phone?", sql: "SELECT count(*) FROM tickets WHERE Priority = 'Urgent' AND Channel = 'Phone'"}
  - {ask: "How happy are people who use chat, on average?", loose: true, sql: "SELECT avg(Rating) FROM tickets WHERE Channel = 'Chat'"}
  - {ask: "What is the sum of hours spent on Escalated tickets?", sql: "SELECT sum(HoursSpent) FROM tickets WHERE Status = 'Escalated'"}
  - {ask: "What percentage of the tickets came in by email?", loose: true, sql: "SELECT 100.0 * avg(Channel = 'Email') FROM tickets"}
  - {ask: "What is the average of hours spent for Low priority?", sql: "SELECT avg(HoursSpent) FROM tickets WHERE Priority = 'Low'"}
