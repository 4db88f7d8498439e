from garden.watering import litres_needed
from garden.weather import dry_days


def test_dry_days_are_counted():
    assert dry_days([0, 4, 0, 1]) == 2


def test_a_wet_week_needs_no_water():
    assert litres_needed(3, 2, [20, 10]) == 0


def test_a_dry_week_needs_water_for_the_whole_bed():
    assert litres_needed(3, 2, [5, 0, 10]) == 60
