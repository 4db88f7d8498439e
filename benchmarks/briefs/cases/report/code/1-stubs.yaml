assistant: Software engineer
user: Running coach
module: laps.py
task: |-
  Here is the outline of laps.py. Please fill in the bodies.

  def to_seconds(time):
      """Convert text in the form minutes:seconds to a number of seconds.

      >>> to_seconds("2:05")
      125
      """

  def count_faster(times, target):
      """Return how many of the times are strictly below the target.

      >>> count_faster([61, 58, 60], 60)
      1
      """

  def best_so_far(times):
      """Return a list with the lowest time seen up to each position.

      >>> best_so_far([64, 66, 61])
      [64, 64, 61]
      """
hidden:
  to_seconds: |
    assert to_seconds("0:59") == 59
    assert to_seconds("12:00") == 720
    assert to_seconds("75:09") == 4509
  count_faster: |
    assert count_faster([5, 6, 7, 4], 7) == 3
    assert count_faster([9, 9], 9) == 0
    assert count_faster([], 1) == 0
  best_so_far: |
    assert best_so_far([70, 68, 69, 65, 80]) == [70, 68, 68, 65, 65]
    assert best_so_far([3]) == [3]
    assert best_so_far([]) == []
