assistant: Programmer
user: Teacher
module: classroom.py
task: >-
  Could you put a few helpers in classroom.py for me? First, letter_grade(score) should give "A" for 80 or more,
  "B" for 65 or more, "C" for 50 or more and "F" otherwise, so letter_grade(70) == "B". Then I want
  make_groups(pupils, size), which cuts a list into lists of that size, in order, where the last may be shorter:
  make_groups([1, 2, 3], 2) should return [[1, 2], [3]]. The last one is absent(register, present), which returns
  the entries of register that are not in present, sorted, e.g. absent([7, 2, 5], [5]) -> [2, 7].
hidden:
  letter_grade: |
    assert [letter_grade(n) for n in (100, 80, 79, 65, 64, 50, 49, 0)] == list("AABBCCFF")
  make_groups: |
    assert make_groups([1, 2, 3, 4, 5, 6], 3) == [[1, 2, 3], [4, 5, 6]]
    assert make_groups(["a", "b"], 5) == [["a", "b"]]
    assert make_groups([], 2) == []
  absent: |
    assert absent([30, 4, 19, 8], [8, 99]) == [4, 19, 30]
    assert absent(["c", "a"], []) == ["a", "c"]
    assert absent([1], [1]) == []
