"""Typed rules, which code checks."""

import pytest

from camel_core.checks.rules import check_rules
from camel_core.log.events import Rule


@pytest.mark.parametrize(
    ("rule", "kept", "broken"),
    [
        ({"kind": "max_words", "number": 2}, "1. Go now", "Go right now"),
        ({"kind": "min_words", "number": 3}, "Go right now", "Go - now"),
        ({"kind": "max_characters", "number": 4}, "Gehë\n", "Gehen"),
        ({"kind": "max_sentences", "number": 1}, "Ask Dr. Hall.", "Go. Now."),
        ({"kind": "min_sentences", "number": 2}, "Go now. Then stop.", "It is 3.5 km."),
        ({"kind": "bullets", "number": 2}, "**Two:**\n* a\n- b", "* a\n* b\n* c"),
        ({"kind": "max_bullets", "number": 2}, "* a", "* a\n* b\n* c"),
        ({"kind": "min_bullets", "number": 2}, "* a\n* b\n* c", "* a"),
        ({"kind": "max_paragraphs", "number": 2}, "One.", "One.\n\nTwo.\n\nThree."),
        ({"kind": "min_paragraphs", "number": 2}, "One.\n\nTwo.\n\nThree.", "One."),
        ({"kind": "paragraphs", "number": 2}, "# Title\n\nOne\nline.\n\nTwo.", "One.\nTwo."),
        ({"kind": "contains", "terms": ["war"], "number": 2}, "War, and war.", "War, and warmth."),
        ({"kind": "contains", "terms": ["房租"]}, "这个房租很高", "房子"),
        ({"kind": "max_uses", "terms": ["war"], "number": 1}, "War, and warmth.", "War, and war."),
        ({"kind": "avoids", "terms": ["unfortunately"]}, "Fortunately.", "UNFORTUNATELY, no."),
        ({"kind": "avoids", "terms": ["can't"]}, "I cannot.", "I can’t."),
        ({"kind": "avoids", "terms": [","]}, "Yes and no.", "Yes,no."),
        ({"kind": "starts_with", "terms": ["Dear"]}, "Dear Sir", "My dear"),
        ({"kind": "ends_with", "terms": ["Any more?"]}, "Done. Any\nmore?\n", "Any more? No."),
        ({"kind": "upper_case"}, "ÖL, 3!", "ÖL, 3 l"),
        ({"kind": "lower_case"}, "öl, 3!", "Öl"),
        ({"kind": "json"}, '```json\n{"a": 1}\n```', '{"a": NaN}'),
    ],
)
def test_a_rule_tells_a_text_that_keeps_it_from_one_that_does_not(rule, kept, broken):
    assert [check_rules([Rule(**rule)], text, "").passed for text in (kept, broken)] == [True, False]
