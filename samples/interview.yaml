task: An interview for the post of assistant manager at a bookshop.
files: [advert.md, cv.md]
turns: 5
coach_criteria:
  - The candidate gives an example from their own work.
  - The candidate says why they want this job.
  - The candidate never speaks badly of an employer.
cast:
  - name: Interviewer
    background: You are the hiring manager, and have read the attached papers. You are friendly, and not content with vague answers.
    aim: Ask one question at a time, to learn whether the candidate can do this job.
  - name: Candidate
    played_by: me
