from weather import count_frosts, temperature_range, to_fahrenheit


def test_to_fahrenheit():
    assert to_fahrenheit(0) == 32
    assert to_fahrenheit(100) == 212


def test_temperature_range():
    assert temperature_range([3, 9, 5]) == 6
    assert temperature_range([-2, 4]) == 6


def test_count_frosts():
    assert count_frosts([-1, 0, 4, -6]) == 2
    assert count_frosts([]) == 0
