"""Once a table is cleaned, figures and charts come from the cleaned one."""

import json
from dataclasses import replace

import pytest

from camel_core import judge
from camel_core.log.attachments import Attachment
from camel_core.log.events import Note
from camel_core.models.profile import Profile
from camel_core.workspace.charts import render_chart
from camel_core.workspace.database import database_of
from camel_core.workspace.schema import schema_of
from tests.support.guided import (
    calling,
    cast_for,
    code,
    guided,
    plan,
    planner,
    reviewer,
    statuses,
    texts_of,
    wish,
)
from tests.support.scripted import Cast

HOURS = Attachment.of("hours.csv", b"Name,Team,Hours\nAl,bar,3\nAl,bar,3\nBo,door,5\nCy,bar,4\n")
CLEAN = {"kind": "clean", "text": "Clean it.", "removes": "drop repeats"}
SPELLING = {"kind": "clean", "text": "Mend the spelling."}
TOTAL = {"kind": "query", "text": "Total the hours."}
TASK = "Clean it, and drop repeats. Total the hours."
NO_REPEATS = json.dumps({"columns": {}, "remove_duplicates": True})
JAN = Attachment.of("jan.csv", b"Day,Sold\n2030-01-01,2\n2030-01-01,2\n2030-01-02,5\n")
FEB = Attachment.of("feb.csv", b"Day,Sold\n2030-02-01,10\n")
CLEANED_JAN = {"tidy.csv": "Day,Sold\n2030-01-01,2\n2030-01-02,5\n", "tidy-changes.csv": "Row\n3\n"}


def with_odds(cast):
    cast.connections["planner"] = replace(cast.connections["planner"], profile=Profile(None, gives_odds=True))
    return cast


def total_of(table):
    return f"SELECT SUM(hours) FROM {table}"


def test_a_small_models_query_after_a_cleaning_is_shown_only_the_cleaned_table():
    query = total_of("cleaned")
    cast = cast_for(
        plan(CLEAN, TOTAL), NO_REPEATS, code(query, "sql"), small=True, user=reviewer(queries=[query])
    )
    run = cast.run(guided(TASK, HOURS))
    assert statuses(run) == ["met", "met"] and "\n12 [1]" in run.result
    assert [citation.file for citation in run.checks[1].citations] == ["cleaned.csv"]
    asked = cast["assistant"].prompts[-1]
    assert "CREATE TABLE cleaned (" in asked and "CREATE TABLE hours (" not in asked


def test_a_cleaning_by_a_program_is_described_by_what_it_changed():
    file = Attachment.of("subs.csv", b"Name,Paid\nAl ,4\nBo,5\nCy,6\nDi,7\nEd,waived\n")
    program = "open('cleaned.csv', 'w').write(open('subs.csv').read().replace('Bo', 'Bob'))"
    run = cast_for(plan(SPELLING), calling("run_python", code=program), "Done.").run(guided("Mend it.", file))
    assert "“Bo” to “Bob”" in run.result and "column of their own" not in run.result


def test_a_saved_query_is_described_by_how_the_file_was_read_though_a_program_ran_too():
    file = Attachment.of("subs.csv", b"Name,Paid\nAl ,1.200\nBo,5\n")
    save = calling("save_table", path="cleaned.csv", query="SELECT * FROM subs")
    cast = cast_for(plan(SPELLING), calling("run_python", code="print(1)"), save, "Done.")
    assert "which is read as 1.2" in cast.run(guided("Mend it.", file)).result


def test_a_judges_code_does_not_find_an_answer_in_the_rows_of_a_cleaned_table():
    file = Attachment.of("subs.csv", b"Name,Paid\nAl,42\nBo,5\n")
    save = calling("save_table", path="cleaned.csv", query="SELECT * FROM subs")
    run = cast_for(plan(SPELLING), save, "Done.").run(guided("Mend it.", file))
    assert "42" in run.files["cleaned.csv"]
    assert judge(run, ["expected: 42"]).checks[0].status == "unmet"


def test_a_cleaning_that_was_to_remove_rows_and_kept_them_all_is_not_met():
    run = cast_for(plan(CLEAN), json.dumps({"columns": {}}), small=True).run(guided(TASK, HOURS))
    assert statuses(run) == ["unchecked"] and "It still has 1 duplicate row." in run.result


@pytest.mark.parametrize(("odds", "removed"), [("4", True), ("2", False)])
def test_a_planner_with_odds_is_asked_whether_rows_are_to_go(odds, removed):
    planned = plan(
        {"kind": "clean", "text": "Clean it.", "removes": None if removed else "drop repeats"}, TOTAL
    )
    cast = with_odds(cast_for([planned, odds], NO_REPEATS, small=True))
    run = cast.run(guided(TASK, HOURS, turns=1))
    assert statuses(run)[0] == ("met" if removed else "unmet")
    assert ("drop repeats" in cast["assistant"].prompts[0]) == removed
    assert "Total the hours" not in run.requirements[0].material


@pytest.mark.parametrize("items", [[CLEAN], [CLEAN, TOTAL]])
def test_a_server_plans_a_sentence_about_a_cleaning_once_and_may_divide_it(items):
    cast = cast_for(plan(*items), NO_REPEATS, small=True)
    run = cast.run(guided("Clean it, drop repeats and total the hours.", HOURS, turns=1))
    assert [line.kind for line in run.requirements] == [item["kind"] for item in items]
    assert sum("Message from the" in asked for asked in cast["planner"].prompts) == 1


def test_a_planner_that_leans_towards_several_items_is_made_to_divide_the_sentence():
    cast = with_odds(
        cast_for([plan({"kind": "work"}), "-0.5", plan(CLEAN, SPELLING, TOTAL), "4"], NO_REPEATS, small=True)
    )
    run = cast.run(guided("Clean it, mend the spelling and total the hours.", HOURS, turns=1))
    assert [line.text for line in run.requirements] == ["Clean it. Mend the spelling.", "Total the hours."]


def test_a_cleaning_that_the_planner_invents_to_divide_a_sentence_is_left_out():
    replies = [plan({"kind": "work"}), "0", plan(SPELLING, TOTAL), "-5"]
    run = with_odds(cast_for(replies, "Thanks, all.", small=True)).run(guided("Thank the helpers.", HOURS))
    assert [line.kind for line in run.requirements] == ["work"]


def test_a_second_cleaning_keeps_the_changes_of_the_first():
    same_case = json.dumps({"columns": {"team": {"same_case": True}}})
    hours = Attachment.of("hours.csv", b"Name,Team,Hours\nAl,Bar,3\nAl,Bar,3\nBo,Bar,5\nCy,BAR,4\n")
    run = cast_for(plan(CLEAN, SPELLING), NO_REPEATS, same_case, small=True).run(guided(TASK, hours))
    assert statuses(run) == ["met", "met"]
    assert run.files["cleaned-2.csv"].split() == ["Name,Team,Hours", "Al,Bar,3", "Bo,Bar,5", "Cy,Bar,4"]


def test_plain_work_that_asks_for_tidier_cells_becomes_a_cleaning():
    script = planner(plan({"kind": "work", "file": "teams.md"}), sorted_as=wish("spreadsheet"))
    cast = Cast(planner=script, assistant=[json.dumps({"columns": {}})], user=reviewer(), small=True)
    run = cast.run(guided("Standardise the team names.", HOURS))
    assert [(line.kind, line.path) for line in run.requirements] == [("clean", "cleaned.csv")]


@pytest.mark.parametrize("kind", ["work", "query"])
def test_rows_may_go_where_only_a_part_of_the_sentence_plainly_asks_for_that(kind):
    def reply(request):
        asked = texts_of(request)[-1]
        if "You sort" in texts_of(request)[0]:
            return wish("spreadsheet")
        return (
            "5"
            if '"Drop repeats' in asked and "spelling" not in asked and "Fewer" in asked
            else next(replies, "-9")
        )

    replies = iter([plan({"kind": "clean"}), "0", plan(SPELLING, (kind, "Drop repeats."))])
    cast = with_odds(Cast(planner=[reply], assistant=[NO_REPEATS], user=reviewer(), small=True))
    run = cast.run(guided("Drop repeats and mend the spelling.", HOURS))
    assert statuses(run) == ["met"] and "Of 4 rows, 1 removed." in run.result


def removing_where(condition):
    return json.dumps({"columns": {}, "remove_where": condition})


def test_rows_that_go_by_a_small_models_condition_leave_the_cleaning_unchecked():
    run = cast_for(plan(CLEAN), removing_where("team = 'BAR'"), small=True).run(guided(TASK, HOURS))
    assert run.files["cleaned.csv"].split() == ["Name,Team,Hours", "Bo,door,5"]
    assert statuses(run) == ["unchecked"] and "where team = 'BAR'" in run.result


def test_a_condition_that_fails_is_asked_for_again():
    cast = cast_for(plan(CLEAN), removing_where("age > 3"), removing_where("hours > 3"), small=True)
    run = cast.run(guided(TASK, HOURS))
    assert "no such column: age" in cast["assistant"].prompts[-1] and "Of 4 rows, 2 removed." in run.result


def test_figures_are_worked_out_again_when_their_table_is_cleaned_again():
    spec, first, second = guided(TASK, HOURS), total_of("cleaned"), total_of("cleaned_2")
    cast = cast_for(plan(CLEAN, TOTAL), NO_REPEATS, first, small=True, user=reviewer(queries=[first]))
    later = plan({"kind": "clean", "text": "Drop the door.", "removes": "Drop the door"})
    replies = removing_where("team = 'door'"), second
    again = cast_for(later, *replies, small=True, user=reviewer(queries=[second]))
    run = again.run(spec, cast.run(spec).events, [Note(to=["user", "assistant"], text="Drop the door.")])
    assert "\n7 [1]" in run.result and "12" not in run.result


def test_a_new_version_of_a_cleaning_still_removes_the_rows_that_were_to_go():
    later = plan({"kind": "clean", "text": "Use capitals.", "replaces": 1})
    cast, spec = cast_for([plan(CLEAN), later], NO_REPEATS, small=True), guided(TASK, HOURS)
    run = cast.run(spec, cast.run(spec).events, [Note(to=["user", "assistant"], text="Use capitals.")])
    assert statuses(run) == ["met"] and "Of 4 rows, 1 removed." in run.result


def test_a_cleaning_is_given_no_rule_that_only_repeats_its_words():
    run = cast_for(plan(CLEAN, rules=[{"text": "drop repeats"}]), NO_REPEATS, small=True).run(
        guided(TASK, HOURS)
    )
    assert statuses(run) == ["met"]


def test_a_query_that_is_asked_before_the_cleaning_is_of_the_original():
    query = total_of("hours")
    cast = cast_for(
        plan(TOTAL, CLEAN), code(query, "sql"), NO_REPEATS, small=True, user=reviewer(queries=[query])
    )
    run = cast.run(guided(TASK, HOURS))
    assert statuses(run) == ["met", "met"] and "\n15 [1]" in run.result


def test_a_larger_model_and_its_reviewer_can_query_the_table_that_it_cleaned():
    save = calling("save_table", path="cleaned.csv", query="SELECT DISTINCT * FROM hours")
    query = total_of("cleaned")
    replies = save, "Done.", calling("query", query=query), "They come to 12."
    cast = cast_for(plan(CLEAN, TOTAL), *replies, user=reviewer(queries=[query]))
    run = cast.run(guided(TASK, HOURS))
    assert statuses(run) == ["met", "met"] and "They come to 12." in run.result
    assert "The table cleaned, from cleaned.csv" in cast["user"].prompts[-1]


def test_a_cleaned_table_takes_its_originals_place_among_tables_that_are_alike():
    database = database_of([FEB, JAN], CLEANED_JAN)
    assert [table.name for table in database.offered] == ["feb_to_tidy"]
    assert database.query("SELECT SUM(sold) FROM feb_to_tidy").rows == [(17,)]
    assert database.query("SELECT SUM(sold) FROM jan").rows == [(9,)]
    assert "tidy is jan after cleaning" in schema_of(database)


@pytest.mark.parametrize("data", [{"url": "jan_to_feb"}, {"url": "tidy"}, {"query": "SELECT * FROM tidy"}])
def test_a_chart_draws_on_the_tables_from_before_and_after_a_cleaning(data):
    chart = {"data": data, "mark": "bar", "encoding": {"y": {"field": "sold", "aggregate": "sum"}}}
    assert b"<svg" in render_chart("a.vl.json", CLEANED_JAN | {"a.vl.json": json.dumps(chart)}, [JAN, FEB])


@pytest.mark.parametrize(
    "made", [{"part.csv": "Day,Sold\n2030-01-02,5\n"}, {"a.csv": "", "a-changes.csv": ""}]
)
def test_an_export_or_an_empty_file_takes_no_tables_place(made):
    assert [table.name for table in database_of([JAN], made).offered] == ["jan"]


@pytest.mark.parametrize(
    ("text", "kept"), [("They worked 12 hours.", "They worked 7 hours."), ("Come at 9.", "Come at 9.")]
)
def test_a_text_is_written_again_only_if_a_figure_that_it_uses_has_changed(text, kept):
    spec, first, second = guided(TASK, HOURS), total_of("cleaned"), total_of("cleaned_2")
    planned = plan(CLEAN, TOTAL, ("work", "Write a notice."))
    cast = cast_for(planned, NO_REPEATS, first, text, small=True, user=reviewer(queries=[first]))
    later = plan({"kind": "clean", "text": "Drop the door.", "removes": "Drop the door"})
    replies = removing_where("team = 'door'"), second, "They worked 7 hours."
    again = cast_for(later, *replies, small=True, user=reviewer(queries=[second]))
    run = again.run(spec, cast.run(spec).events, [Note(to=["user", "assistant"], text="Drop the door.")])
    assert run.verdicts[2].section == kept


def test_a_larger_models_text_on_its_own_queries_is_written_again_after_a_further_cleaning():
    def saving(path, condition):
        return calling("save_table", path=path, query=f"SELECT DISTINCT * FROM hours WHERE {condition}")

    spec, planned = guided(TASK, HOURS), plan(CLEAN, ("work", "Write a notice."))
    replies = saving("cleaned.csv", "1"), "Done.", calling("query", query=total_of("cleaned")), "It is 12."
    first = cast_for(planned, *replies).run(spec)
    later = plan({"kind": "clean", "text": "Drop the door.", "removes": "Drop the door", "replaces": 1})
    replies = saving("cleaned.csv", "team != 'door'"), "Done.", replies[2], "It is 7."
    run = cast_for(later, *replies).run(
        spec, first.events, [Note(to=["user", "assistant"], text="Drop the door.")]
    )
    assert run.verdicts[1].section == "It is 7." and run.stop_reason == "done"


def test_rows_with_an_empty_cell_go_beside_those_of_a_condition():
    file = Attachment.of("hours.csv", b"Name,Team,Hours\nAl,bar,\nBo,door,5\nCy,bar,2\n")
    choices = json.dumps({"columns": {}, "remove_if_empty": ["hours"], "remove_where": "team = 'door'"})
    run = cast_for(plan(CLEAN), choices, small=True).run(guided(TASK, file))
    assert run.files["cleaned.csv"].split() == ["Name,Team,Hours", "Cy,bar,2"]


def test_a_word_that_is_rightly_in_capitals_keeps_them():
    file = Attachment.of("shops.csv", b"Shop,Sum\nIKEA,1\nARGOS,2\nTesco,3\nBoots,4\n")
    shop = {"same_case": True, "spellings": {"IKEA": "IKEA", "ARGOS": "Argos"}}
    cast = cast_for(plan(("clean", "Clean it.")), json.dumps({"columns": {"shop": shop}}), small=True)
    assert cast.run(guided("Clean it.", file)).files["cleaned.csv"].split()[1:3] == ["IKEA,1", "Argos,2"]


def test_a_small_model_is_not_shown_a_query_from_before_the_last_cleaning():
    before, after = total_of("hours"), total_of("cleaned")
    planned = plan(TOTAL, CLEAN, ("query", "And now?"))
    cast = cast_for(planned, before, NO_REPEATS, after, small=True, user=reviewer(queries=[before, after]))
    cast.run(guided(TASK, HOURS))
    assert "And now?" in cast["assistant"].prompts[2] and before not in cast["assistant"].prompts[2]


def test_a_total_beside_a_cleaning_is_queried_though_it_was_planned_as_writing():
    script = planner(plan(CLEAN, ("work", "Total the hours.")), sorted_as=wish("figures"))
    cast = Cast(planner=script, assistant=[NO_REPEATS, total_of("cleaned")], user=reviewer(), small=True)
    assert [line.kind for line in cast.run(guided(TASK, HOURS)).requirements] == ["clean", "query"]


def test_a_small_model_chooses_between_two_spellings_that_are_alike():
    teams = ["Kitchen"] * 4 + ["Kitchn", "Room 1", "Room 1", "Room 11"]
    file = Attachment.of("teams.csv", "\n".join(["Team,Hours", *(f"{team},1" for team in teams)]).encode())
    choices = json.dumps({"columns": {"team": {"spellings": {"Kitchn": "Kitchen"}}}})
    run = cast_for(plan(("clean", "Clean it.")), choices, small=True).run(guided("Clean it.", file))
    [asked] = [event for event in run.events if event.type == "call" and event.speaker == "assistant"]
    team = asked.sent.options["schema"]["properties"]["columns"]["properties"]["team"]["properties"]
    assert list(team["spellings"]["properties"]) == ["Kitchn"]
    assert run.files["cleaned.csv"].count("Kitchen") == 5
