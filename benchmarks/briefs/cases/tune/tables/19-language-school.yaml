assistant: Administrator
user: Language school director
task: |-
  One sheet lists enrolments and the other lists exam results. Please answer these.

  a) {}
  b) {}
  c) {}
  d) {}
  e) {}
file: school.xlsx
seed: 104
sheets:
  Enrolments:
    rows: 200
    columns:
      Enrolled: {dates: [2031-01-06, 2031-06-30]}
      Language: {labels: [Spanish, Japanese, Italian, Arabic, German]}
      Format: {labels: [Classroom, Classroom, Online, Private]}
      Weeks: {numbers: [4, 24]}
      Tuition: {numbers: [120, 980]}
  Exams:
    rows: 110
    columns:
      Candidate: {serial: C-}
      Exam date: {dates: [2031-03-01, 2031-07-15]}
      Level: {labels: [Beginner, Intermediate, Advanced]}
      Score: {numbers: [31, 99]}
questions:
  - {ask: "What is the total tuition for the Online format?", sql: "SELECT sum(Tuition) FROM Enrolments WHERE Format = 'Online'"}
  - {ask: "Which language do most people sign up for?", loose: true, sql: "SELECT Language FROM Enrolments GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"}
  - {ask: "What is the average score at Intermediate level?", sql: "SELECT avg(Score) FROM Exams WHERE Level = 'Intermediate'"}
  - {ask: "How many people got a mark of at least 80?", loose: true, sql: "SELECT count(*) FROM Exams WHERE Score >= 80"}
  - {ask: "How many enrolments have the Private format and more than 12 weeks?", sql: "SELECT count(*) FROM Enrolments WHERE Format = 'Private' AND Weeks > 12"}
