"""A follow-up can take an item back, or ask for nothing."""

import json

import pytest

from camel_core.log.events import Note
from pages.run.panel import panel
from tests.briefs.files import LEASE, SALES
from tests.support.guided import cast_for, guided, plan, planner, reviewer, statuses, wish
from tests.support.scripted import Cast

LETTER = "Write a letter to my landlord."
BARS = '{"data": {"url": "sales"}, "mark": "bar", "encoding": {"y": {"aggregate": "count"}}}'
CHART = {"kind": "chart", "text": "Chart the sales.", "file": "sales.vl.json"}
REPORT = {"kind": "work", "text": "Write a report.", "file": "report.md"}


def withdrawing(*numbers, items=(), rules=()):
    asks = "one" if items else "nothing"
    return json.dumps(json.loads(plan(*items, rules=rules)) | {"asks": asks, "withdrawn": numbers})


def go_on(cast, spec, run, message):
    return cast.run(spec, run.events, [Note(to=["user", "assistant"], text=message)])


def test_a_withdrawn_item_leaves_the_result_and_the_checklist_with_its_own_rule():
    rule = {"text": "never say sorry", "check": "avoids", "terms": ["sorry"], "item": 2}
    spec = guided(f"{LETTER} Write a poem, and never say sorry in it.")
    first = cast_for(plan(("work", LETTER), ("work", "Write a poem"), rules=[rule]), "Dear Sir.", "Roses.")
    run = go_on(cast_for(withdrawing(2, 9)), spec, first.run(spec), "Forget the poem.")
    assert run.result == "Dear Sir." and statuses(run) == ["met"]
    assert "Roses." in [message.text for message in run.messages]


@pytest.mark.parametrize("items", [[], [REPORT | {"replaces": 2}]])
def test_a_report_loses_a_chart_that_is_withdrawn(items):
    spec = guided("Report on the sales, with a chart.", SALES)
    first = cast_for(plan(CHART, REPORT), BARS, "Sales are good.").run(spec)
    none = [{"text": "drop the chart", "check": "charts", "number": 0}]
    cast = cast_for(withdrawing(1, items=items, rules=none), "Sales are fine.")
    run = go_on(cast, spec, first, "Now drop the chart.")
    assert "sales.vl.json" in first.files["report.md"]
    assert run.files == {"report.md": "Sales are fine.\n"} and run.stop_reason == "done"
    assert 'value="2"><details><summary><span dir="auto">Write a report.' in panel(run)["html"]


def test_an_item_that_is_wanted_back_is_done_afresh():
    spec = guided("Chart the sales.", SALES)
    run = go_on(cast_for(withdrawing(1)), spec, cast_for(plan(CHART), BARS).run(spec), "Drop it.")
    run = go_on(cast_for(plan(CHART | {"replaces": 1}), BARS), spec, run, "Put it back.")
    assert statuses(run) == ["met"] and len(run.files) == 1


@pytest.mark.parametrize(("planned", "small"), [(withdrawing(), False), (plan(("work", "Thank.")), True)])
def test_thanks_change_nothing(planned, small):
    spec = guided(LETTER, LEASE)
    first = cast_for(plan(("work", LETTER)), "Dear Sir.").run(spec)
    script = planner(planned, sorted_as=wish("nothing"))
    cast = Cast(planner=script, assistant=["You are welcome."], user=reviewer(), small=small)
    run = go_on(cast, spec, first, "thanks!")
    assert run.result == "Dear Sir." and not cast["assistant"].prompts


def test_a_chart_that_is_wanted_back_is_drawn_under_its_old_name_before_its_report():
    spec, shown = guided("Report on the sales, with a chart.", SALES), "Good.\n\n![Sales](sales.vl.json)"
    run = cast_for(plan(CHART, REPORT), BARS, shown).run(spec)
    none, one = ({"text": "the chart", "check": "charts", "number": number} for number in (0, 1))
    run = go_on(cast_for(withdrawing(1, rules=[none]), "Good."), spec, run, "Drop the chart.")
    back = plan(CHART, REPORT | {"replaces": 2}, rules=[one | {"replaces": 3}])
    run = go_on(cast_for(back, BARS, shown), spec, run, "Put the chart back.")
    assert sorted(run.files) == ["report.md", "sales.vl.json"] and set(statuses(run)) == {"met"}


def test_a_rule_for_new_work_does_not_take_the_place_of_one_for_other_work():
    spec = guided("Write a poem in rhyme.")
    first = cast_for(plan(("work", "Write a poem"), rules=[{"text": "in rhyme"}]), "Roses.").run(spec)
    table = plan(("work", "List the flowers"), rules=[{"text": "as a table", "replaces": 2}])
    run = go_on(cast_for(table, "| Rose |"), spec, first, "Now list the flowers as a table.")
    assert [line.text for line in run.requirements if line.kind == "rule"] == ["in rhyme", "as a table"]


def test_a_count_that_only_a_withdrawn_answer_broke_is_met():
    rule = {"text": "3 words at most", "check": "max_words", "number": 3}
    spec = guided("Greet me. Thank me. 3 words at most.")
    planned = plan(("work", "Greet me."), ("work", "Thank me."), rules=[rule])
    first = cast_for(planned, "Hello to you.", "Thank you.").run(spec)
    assert statuses(first) == ["met", "unmet", "unmet"]
    for number in (1, 2):
        run = go_on(cast_for(withdrawing(number), "Thank you."), spec, first, "Forget that one.")
        assert statuses(run) == ["met", "met"]


def test_a_withdrawal_leaves_an_answer_that_broke_a_rule_of_its_own():
    rule = {"text": "1 word at most", "check": "max_words", "number": 1, "item": 1}
    spec = guided("Greet me, 1 word at most. Thank me.")
    planned = plan(("work", "Greet me."), ("work", "Thank me."), rules=[rule])
    first = cast_for(planned, "Hello there.").run(spec)
    cast = cast_for(withdrawing(2), "Another greeting.")
    assert go_on(cast, spec, first, "Forget the thanks.").result == "Hello there."
