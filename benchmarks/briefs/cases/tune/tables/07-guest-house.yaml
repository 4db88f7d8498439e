assistant: Revenue analyst
user: Guest house owner
task: >-
  The bank wants some numbers from last year's bookings. {} They also ask {}. {} I'm curious myself {}. And {}
file: bookings.csv
seed: 42
sheets:
  bookings:
    rows: 280
    columns:
      booking_ref: {serial: BK}
      check_in: {dates: [2031-01-02, 2031-12-29]}
      room_type: {labels: [Single, Double, Double, Family, Suite]}
      source: {labels: [Website, Agency, Telephone, Walk-in]}
      nights: {numbers: [1, 12]}
      amount_paid: {numbers: [70, 1600], decimals: 2}
      cancelled: {labels: ["N", "N", "N", "N", "Y"]}
questions:
  - {ask: "What is the total amount paid for the room type Suite?", sql: "SELECT sum(amount_paid) FROM bookings WHERE room_type = 'Suite'"}
  - {ask: "how long people usually stay in a family room", loose: true, sql: "SELECT avg(nights), median(nights) FROM bookings WHERE room_type = 'Family'"}
  - {ask: "How many bookings have Agency as their source?", sql: "SELECT count(*) FROM bookings WHERE source = 'Agency'"}
  - {ask: "how many stays were shorter than 4 nights", loose: true, sql: "SELECT count(*) FROM bookings WHERE nights < 4"}
  - {ask: "what share of bookings got called off, in per cent?", loose: true, sql: "SELECT 100.0 * avg(cancelled = 'Y') FROM bookings"}
