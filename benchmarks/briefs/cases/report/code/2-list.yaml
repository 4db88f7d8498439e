assistant: Python coder
user: Librarian
module: loans.py
task: |-
  Make me a file loans.py containing:

  1) `late_fee(days)`: 15 cents for each day late, but never more than 400, and 0 if days is zero or negative. `late_fee(4)` should be `60`.
  2) `shelf_title(title)`: moves a leading "The " to the end, so `shelf_title("The Salt Road")` is `"Salt Road, The"`. Other titles stay as they are.
  3) `count_loans(titles)`: a dictionary of how often each title occurs, e.g. `count_loans(["a", "b", "a"])` gives `{"a": 2, "b": 1}`.
hidden:
  late_fee: |
    assert [late_fee(days) for days in (-3, 0, 1, 26, 27, 90)] == [0, 0, 15, 390, 400, 400]
  shelf_title: |
    assert shelf_title("The Owl") == "Owl, The"
    assert shelf_title("Theory of Tides") == "Theory of Tides"
    assert shelf_title("Under The Ice") == "Under The Ice"
  count_loans: |
    assert count_loans(["x", "y", "x", "z", "x"]) == {"x": 3, "y": 1, "z": 1}
    assert count_loans([]) == {}
