task: An interview for the post of assistant manager at a bookshop.
files: [advert.md, cv.md]
turns: 5
cast:
  - name: Interviewer
    background: You manage the shop, and have read the advert and the CV. You are friendly, and not content with vague answers.
    aim: Ask one question at a time, to learn whether the candidate can do this job.
  - name: Candidate
    played_by: me
