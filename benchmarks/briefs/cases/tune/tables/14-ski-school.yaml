assistant: Bookings analyst
user: Ski school owner
task: |-
  The season is over and this is the full list of lessons we gave. Help me with these:
  1. {}
  2. {}
  3. {}
  4. {}
  5. {}
file: lessons.csv
seed: 120
sheets:
  lessons:
    rows: 250
    columns:
      LessonDate: {dates: [2030-12-07, 2031-04-06]}
      Sport: {labels: [Alpine, Alpine, Snowboard, Cross-country]}
      MeetingPoint: {labels: [Gondola base, Pine Hut, Summit Lodge, Nursery slope]}
      AgeGroup: {labels: [Children, Teenagers, Adults]}
      Pupils: {numbers: [1, 10]}
      Revenue: {numbers: [55, 520], decimals: 2}
questions:
  - {ask: "How much did we earn from teaching grown-ups?", loose: true, sql: "SELECT sum(Revenue) FROM lessons WHERE AgeGroup = 'Adults'"}
  - {ask: "What is the average number of pupils for the sport Snowboard?", sql: "SELECT avg(Pupils) FROM lessons WHERE Sport = 'Snowboard'"}
  - {ask: "Where did lessons start from most often?", loose: true, sql: "SELECT MeetingPoint FROM lessons GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"}
  - {ask: "What is the highest revenue for the sport Cross-country?", sql: "SELECT max(Revenue) FROM lessons WHERE Sport = 'Cross-country'"}
  - {ask: "How many classes did we run between 20 December and 5 January, both days included?", loose: true, sql: "SELECT count(*) FROM lessons WHERE LessonDate BETWEEN '2030-12-20' AND '2031-01-05'"}
