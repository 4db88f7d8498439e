name: Product manager
profile: Product Manager
goal: Turn an idea into requirements that a programmer can build from.
actions:
  - name: WriteRequirements
    prompt: |
      Write a short requirements document for this idea:

      {input}
    sections: [Goals, User stories, Requirements, Acceptance criteria, Out of scope]
