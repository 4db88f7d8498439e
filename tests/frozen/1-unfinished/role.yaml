name: Editor
profile: Copy Editor
goal: Make texts short.
actions:
- name: Shorten
  prompt: 'Halve this: {input}'
- name: Title
  prompt: 'Title: {previous}'
