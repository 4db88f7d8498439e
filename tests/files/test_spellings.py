"""Which values a small model may respell."""

import pytest

from camel_core.workspace.spellings import other_spellings


@pytest.mark.parametrize(
    ("values", "request_", "options"),
    [
        (["York", "Yrok"], "", {"Yrok": ["York"]}),
        (["United Kingdom", "U.K."], "", {"U.K.": ["United Kingdom"]}),
        (["Bath", "BRISTOL"], "", {"BRISTOL": ["Bristol"]}),
        (["Room 1", "Room 11"], "", {}),
        (["PAID", "OPEN"], "", {}),
        (["Door", "Gate", "Bar"], "Call the gate team Door.", {"Door": ["Gate"], "Gate": ["Door"]}),
    ],
)
def test_only_likely_or_requested_spellings_are_offered(values, request_, options):
    assert other_spellings(values, True, request_) == options


def test_names_that_look_alike_are_not_taken_for_one():
    assert other_spellings(["Jon Smith", "John Smith"], False, "") == {}
