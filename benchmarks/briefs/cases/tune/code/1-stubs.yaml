assistant: Python programmer
user: Editor
module: textkit.py
task: |-
  Complete these three functions and save them as textkit.py.

  ```python
  def initials(title: str) -> str:
      """The first letter of each word, in capitals.
      >>> initials("royal mail ship")
      'RMS'
      """

  def count_long_words(text: str, length: int) -> int:
      """How many of the space-separated words have at least `length` characters.
      >>> count_long_words("we sailed at dawn", 4)
      2
      """

  def squeeze(text: str) -> str:
      """Replace each run of the same character by one such character.
      >>> squeeze("bookkeeper")
      'bokeper'
      """
  ```
hidden:
  initials: |
    assert initials("north by north west") == "NBNW"
    assert initials("  two   gaps ") == "TG"
    assert initials("") == ""
  count_long_words: |
    assert count_long_words("one three seven", 5) == 2
    assert count_long_words("a bb ccc", 1) == 3
    assert count_long_words("", 3) == 0
  squeeze: |
    assert squeeze("aaabaaa") == "aba"
    assert squeeze("Aa  b") == "Aa b"
    assert squeeze("") == ""
