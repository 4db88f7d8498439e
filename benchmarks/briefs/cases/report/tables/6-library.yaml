assistant: Data analyst
user: Librarian
task: >-
  The trustees want a few figures from our list of returned loans. {} {} Please also tell me {}. {} And
  lastly, {}
file: loans.csv
seed: 202
sheets:
  loans:
    rows: 290
    columns:
      LoanRef: {serial: LN}
      BorrowedOn: {dates: [2030-07-01, 2030-12-20]}
      Section: {labels: [Crime, Biography, Cookery, Travel, Poetry]}
      MemberType: {labels: [Adult, Adult, Junior, Senior]}
      DaysOnLoan: {numbers: [2, 45]}
      Renewed: {labels: ["Yes", "No", "No"]}
questions:
  - {ask: "How many loans are in the Cookery section?", sql: "SELECT count(*) FROM loans WHERE Section = 'Cookery'"}
  - {ask: "How long do children keep their books, on average?", loose: true, sql: "SELECT avg(DaysOnLoan) FROM loans WHERE MemberType = 'Junior'"}
  - {ask: "what kind of book gets taken out least", loose: true, sql: "SELECT Section FROM loans GROUP BY 1 ORDER BY count(*) LIMIT 1"}
  - {ask: "What is the median of days on loan for Biography?", sql: "SELECT median(DaysOnLoan) FROM loans WHERE Section = 'Biography'"}
  - {ask: "what percentage of the loans got extended?", loose: true, sql: "SELECT 100.0 * avg(Renewed = 'Yes') FROM loans"}
