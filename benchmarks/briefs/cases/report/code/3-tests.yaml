assistant: Backend developer
user: Warehouse supervisor
module: parcels.py
task: >-
  My pytest file is for a module parcels.py that doesn't exist yet. Please write it. volume(length, width, height)
  multiplies the three sides. boxes_needed(items, per_box) says how many boxes it takes to hold all the items.
  duplicates(codes) returns a sorted list of the codes that appear more than once, each listed once.
tests: |
  import parcels


  def test_volume_of_a_small_box():
      assert parcels.volume(2, 3, 4) == 24


  def test_a_part_box_counts():
      assert parcels.boxes_needed(13, 6) == 3


  def test_repeated_codes_are_found():
      assert parcels.duplicates(["k2", "a1", "k2"]) == ["k2"]
hidden:
  volume: |
    assert volume(5, 5, 2) == 50
    assert volume(1.5, 2, 1) == 3
    assert volume(0, 4, 9) == 0
  boxes_needed: |
    assert [boxes_needed(items, 5) for items in (0, 1, 5, 6, 20)] == [0, 1, 1, 2, 4]
  duplicates: |
    assert duplicates(["z", "b", "z", "b", "z", "c"]) == ["b", "z"]
    assert duplicates(["a", "b"]) == []
    assert duplicates([]) == []
