assistant: Accounts assistant
user: Translation agency owner
task: >-
  I'm reviewing last year's work before I set new rates. {} {} Then work out {}, and {}. {}
file: projects.csv
seed: 112
sheets:
  projects:
    rows: 175
    columns:
      project_id: {serial: P-}
      delivered_on: {dates: [2030-01-07, 2030-12-19]}
      client: {labels: [Vantry Pharma, Oxbow Games, Tessel Legal, Quillon Motors]}
      target_language: {labels: [French, Polish, Korean, Swedish, Turkish]}
      word_count: {numbers: [300, 18000]}
      invoice_total: {numbers: [60, 2900], decimals: 2}
      on_time: {labels: ["yes", "yes", "yes", "yes", "no"]}
questions:
  - {ask: "Who has spent the most with us?", loose: true, sql: "SELECT client FROM projects GROUP BY 1 ORDER BY sum(invoice_total) DESC LIMIT 1"}
  - {ask: "What is the average word count for the target language Korean?", sql: "SELECT avg(word_count) FROM projects WHERE target_language = 'Korean'"}
  - {ask: "how many jobs went out late", loose: true, sql: "SELECT count(*) FROM projects WHERE on_time = 'no'"}
  - {ask: "the highest invoice total for Swedish", sql: "SELECT max(invoice_total) FROM projects WHERE target_language = 'Swedish'"}
  - {ask: "How many words did we put into French or Polish altogether?", loose: true, sql: "SELECT sum(word_count) FROM projects WHERE target_language IN ('French', 'Polish')"}
