assistant: Python developer
user: Weather observer
module: readings.py
task: |-
  Write readings.py so that my tests pass. It needs:
  - `to_fahrenheit(celsius)`, which converts a temperature
  - `daily_changes(values)`, the difference between each value and the one before it
  - `longest_dry_spell(rainfall)`, the length of the longest run of zeros in a list
tests: |
  from readings import daily_changes, longest_dry_spell, to_fahrenheit


  def test_to_fahrenheit():
      assert to_fahrenheit(100) == 212


  def test_daily_changes():
      assert daily_changes([3, 5, 4]) == [2, -1]


  def test_longest_dry_spell():
      assert longest_dry_spell([0, 2, 0, 0, 1]) == 2
hidden:
  to_fahrenheit: |
    assert to_fahrenheit(-40) == -40
    assert abs(to_fahrenheit(37) - 98.6) < 1e-6
  daily_changes: |
    assert daily_changes([10, 10, 7, 12]) == [0, -3, 5]
    assert daily_changes([4]) == []
    assert daily_changes([]) == []
  longest_dry_spell: |
    assert longest_dry_spell([0, 1, 0, 0, 0]) == 3
    assert longest_dry_spell([0, 0, 5, 0]) == 2
    assert longest_dry_spell([3, 1]) == 0
    assert longest_dry_spell([]) == 0
