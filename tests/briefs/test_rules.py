"""Rules that plain code checks on a result."""

import pytest

from camel_core.checks.old_rules import check_rule

TEXT = "The flat is bright. It costs 900 euros and suits a Cat."


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ("At most 12 words", "met"),
        ("Keep it under 12 words.", "unmet"),
        ("No more than ten words", "unmet"),
        ("Do not exceed 20 words.", "met"),
        ("20 words or fewer", "met"),
        ("max. 5 words", "unmet"),
        ("Höchstens 5 Wörter", "unmet"),
        ("at least 1,000 words", "unmet"),
        ("between 10 and 15 words", "met"),
        ("exactly two sentences", "met"),
        ("in three sentences", "unmet"),
        ("Use 3 bullet points", "unmet"),
        ("Under 20 words and polite", "unchecked"),
        ("Each answer under 5 words", "unchecked"),
        ('Must contain "bright" and "euros"', "met"),
        ('Include "bright" or "dark"', "met"),
        ("Include the word garden", "unmet"),
        ("Mention the flat", "met"),
        ("Mention Lisbon", "unmet"),
        ("Mention the price", "unchecked"),
        ("Include a budget", "unchecked"),
        ("Don't use the word bright", "unmet"),
        ('Never say "cheap"', "met"),
        ("Do not mention competitors", "unchecked"),
        ("valid JSON", "unmet"),
        ("as a table", "unmet"),
        ("Be friendly", "unchecked"),
    ],
)
def test_a_rule_is_met_only_if_all_of_it_was_checked(rule, status):
    check = check_rule(rule, TEXT)
    assert (check.status, check.text) == (status, rule), check.lines
