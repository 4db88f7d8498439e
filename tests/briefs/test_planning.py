"""From a request to a checklist, and from later messages to changes in it."""

import json
from dataclasses import replace

import pytest

from camel_core.engine import branching
from camel_core.engine.live import Live
from camel_core.exchange.formats import as_result
from camel_core.log.attachments import Attachment, announcement, files_named
from camel_core.log.events import Answer, Note, Required, Resumed, Rule, Takeover
from camel_core.models.profile import Profile
from camel_core.patterns.role_play.guided.plan_corrections import ONLY_ANSWERS
from camel_core.patterns.role_play.guided.planner import ask_planner, items_so_far
from camel_core.patterns.role_play.styles import prompts_for
from tests.briefs.files import LEASE, SALES
from tests.support.guided import cast_for, function, guided, plan, reviewer, statuses, unmet
from tests.support.scripted import Cast, role_play, said

RENT, DEPOSIT = "What is the rent?", "How much is the deposit?"
LETTER = "Write a letter to my landlord asking when I get my deposit back."
NO_SORRY = {"text": "never say sorry", "check": "avoids", "terms": ["sorry"]}


def note(text):
    return Note(to=["user", "assistant"], text=text)


def lines(run):
    return [(line.kind, line.text) for line in run.requirements]


def test_the_plan_gives_items_typed_rules_and_assumptions():
    rules = [
        NO_SORRY | {"item": 2},
        {"text": "be warm", "check": "review"},
        {"text": "short", "check": "max_words"},
    ]
    planned = plan(("question", RENT), ("work", LETTER), rules=rules, assumptions=["I left in May."])
    cast = cast_for(planned, "900 euros [S1].", "Dear Sir.")
    run = cast.run(guided(f"{RENT} {LETTER} Never say sorry, be warm and short.", LEASE))
    typed, warm, short = run.requirements[2:]
    assert (typed.text, typed.checks, typed.about) == (
        "Never say sorry",
        [Rule(kind="avoids", terms=["sorry"])],
        [1],
    )
    assert (warm.checks, warm.about, short.checks) == ([], [0, 1], [])
    assert (run.stop_reason, statuses(run), run.assumptions) == ("done", ["met"] * 5, ["I left in May."])
    assert said(run, "user") == [RENT, LETTER] and "I left in May." in cast["assistant"].prompts[1]


def test_a_lone_item_is_in_the_persons_words_and_its_result_is_the_answer_alone():
    run = cast_for(plan(("work", "Ask about the deposit.")), "Dear Sir,\n\nWhen?").run(guided(LETTER))
    assert ([check.text for check in run.checks], run.result) == ([LETTER], "Dear Sir,\n\nWhen?")


@pytest.mark.parametrize("reply", ["Sure!", '{"items": []}', '{"items": [{"kind": "work"', "1. Write it."])
def test_an_unreadable_plan_leaves_the_whole_task_as_one_item(reply):
    run = cast_for(reply, "Dear Sir.").run(guided(LETTER, LEASE))
    assert (lines(run), run.result) == ([("work", LETTER)], "Dear Sir.")
    assert any("no plan that could be read" in getattr(event, "text", "") for event in run.events)


def test_a_requirement_stays_in_the_persons_words_whatever_the_planner_makes_of_it():
    short = plan(rules=[{"text": "Höchstens drei Wörter", "check": "max_words", "number": 3}])
    plans = [plan(("work", LETTER)), plan(("question", "rent")), "?", short]
    spec = guided(LETTER, LEASE, requirements=["Höchstens drei Wörter", RENT, "Be plain"])
    run = cast_for(plans, "Dear Sir, when is it?", "When is it?", "900 euros [S1].").run(spec)
    assert lines(run)[1:] == [("rule", "Höchstens drei Wörter"), ("question", RENT), ("rule", "Be plain")]
    assert (statuses(run), run.turns) == (["met"] * 4, 3)


def test_the_person_changes_the_checklist():
    spec = guided("Rent, and a letter. Never say sorry.", LEASE, review=True)
    plans = [
        plan(("question", RENT), ("work", LETTER), rules=[NO_SORRY | {"item": 2}]),
        plan(("question", "x")),
    ]
    cast = cast_for(plans, "Dear Sir.", "1,800 euros [S1].")
    waiting = cast.run(spec)
    assert waiting.question.text == f"1. {RENT}\n2. {LETTER}\n3. Never say sorry"
    run = cast.run(spec, waiting.events, then=Answer(text=f"2. {LETTER}\n{DEPOSIT}\n3. Never say sorry"))
    assert lines(run) == [("work", LETTER), ("question", DEPOSIT), ("rule", "Never say sorry")]
    assert run.requirements[2].about == [0]
    reworded = cast.run(spec, waiting.events, then=Answer(text=f"1. {RENT}\n{DEPOSIT}\n3. Never say sorry"))
    assert reworded.requirements[2].about == [1]


@pytest.mark.parametrize("small", [False, True])
def test_a_follow_up_is_heard_with_the_conversation_whatever_the_limit(small):
    spec, again = guided(RENT, LEASE, turns=1), {"kind": "question", "text": DEPOSIT}
    cast = cast_for(
        [plan(("question", RENT)), plan(again)], "900 euros [S1].", "1,800 euros [S1].", small=small
    )
    run = cast.run(spec, cast.run(spec).events, [note("And the deposit?")])
    assert (run.stop_reason, statuses(run), run.turns) == ("done", ["met", "met"], 2)
    assert all(
        "900 euros" in cast[speaker].prompts[-1].partition(RENT)[2] for speaker in ("planner", "assistant")
    )
    assert run.result.startswith(f"**{RENT}**\n\n900 euros [1].")
    assert "**And the deposit?**\n\n1,800 euros [1]." in run.result


def test_a_follow_up_goes_before_what_the_limit_held_up():
    spec = guided("Two things.", turns=1)
    cast = cast_for([plan(("work", "One"), ("work", "Two")), plan(("work", "Three"))], "Text {n}")
    run = cast.run(spec, cast.run(spec).events, [note("Three")])
    assert (run.stop_reason, said(run, "user")) == ("turn_limit", ["One", "Three"])
    assert statuses(run) == ["met", "unchecked", "met"] and "1 item not reached" in run.ending.detail


@pytest.mark.parametrize(
    "later", [plan({"kind": "work", "text": "Write it for June.", "replaces": 1}), plan()]
)
def test_a_correction_replaces_the_work_and_its_rules_still_hold(later):
    first = plan(("work", LETTER), rules=[NO_SORRY], assumptions=["I left in May."])
    cast = cast_for([first, later], "I left in May.", "Sorry, June.", "I left in June.")
    spec = guided(f"{LETTER} Never say sorry.")
    run = cast.run(spec, cast.run(spec).events, [note("It was June.")])
    assert (run.result, statuses(run)) == ("I left in June.", ["met", "met"])
    assert "I left in May." in said(run, "assistant") and "It was June." in cast["assistant"].prompts[-1]


def test_an_assumption_that_is_corrected_is_no_longer_made():
    first = plan(("work", LETTER), assumptions=["I left in May.", "I paid 900."])
    later = json.dumps({"items": [], "corrected": ["I Left in May.", "Never assumed."]})
    cast = cast_for([first, later], "Text {n}")
    run = cast.run(guided(LETTER), cast.run(guided(LETTER)).events, [note("It was June.")])
    assert run.assumptions == ["I paid 900."] and "I left in May." not in cast["user"].prompts[-1]


@pytest.mark.parametrize(
    ("small", "asked", "answers"), [(True, RENT, 1), (True, DEPOSIT, 2), (False, DEPOSIT, 1)]
)
def test_only_a_larger_planner_may_put_another_question_in_the_place_of_an_answered_one(
    small, asked, answers
):
    later = plan({"kind": "question", "text": asked, "replaces": 1})
    cast = cast_for([plan(("question", RENT)), later], "900 euros [S1].", "1,800 euros [S1].", small=small)
    spec = guided(RENT, LEASE)
    run = cast.run(spec, cast.run(spec).events, [note("Look again.")])
    assert (len(run.checks), "900 euros [" in run.result) == (answers, answers == 2)


def test_a_small_planner_cannot_put_writing_in_the_place_of_an_unanswered_question():
    later = plan({"kind": "work", "text": LETTER, "replaces": 1})
    cast = cast_for([plan(("question", RENT)), later], "NOT FOUND", "Dear Sir.", small=True)
    spec = guided(RENT, LEASE)
    run = cast.run(spec, cast.run(spec).events, [note(LETTER)])
    assert lines(run) == [("question", RENT), ("work", LETTER)]


def test_a_rule_that_the_planner_only_copies_from_the_checklist_is_not_added_again():
    replies = iter([plan(("work", LETTER)), plan(rules=[NO_SORRY]), plan(("work", "Name it."))])
    cast = Cast(
        planner=[lambda _: next(replies, plan(rules=[NO_SORRY]))], assistant=["Text {n}"], user=reviewer()
    )
    spec = guided(f"{LETTER} And never say sorry.")
    run = cast.run(spec, cast.run(spec).events, [note("Name it.")])
    assert [line.kind for line in run.requirements] == ["work", "rule", "work"]


def test_what_a_small_planner_only_copies_from_the_checklist_is_not_done_again():
    later = plan(("work", "Write an advert."), ("work", "Name the stall."), ("work", "Write a slogan."))
    cast = cast_for([plan(("work", "Write an advert.")), later], "Text {n}", small=True)
    spec = guided("Write an advert.")
    run = cast.run(spec, cast.run(spec).events, [note("Name the stall. Write a slogan.")])
    assert said(run, "user") == ["Write an advert.", "Name the stall.", "Write a slogan."]


@pytest.mark.parametrize(
    ("small", "message", "may_split"),
    [(True, "Give me three slogans.", False), (True, "A slogan. A name.", True), (False, "A slogan.", True)],
)
def test_a_small_planner_keeps_a_follow_up_of_one_sentence_whole(small, message, may_split):
    spec = guided("Write an advert.")
    steps = ask_planner(spec, prompts_for(spec), message, "1. Write an advert.")
    next(steps)
    request = steps.send(Profile(None, small_steps=small))
    assert ('"several"' in request.sampling.grammar) == may_split


def test_a_question_that_is_planned_twice_is_asked_once():
    asked = "Which town sold most?"
    cast = cast_for(plan(("query", "which town sold most"), ("query", "The top town in the table")), "Hill.")
    assert lines(cast.run(guided(asked, SALES))) == [("query", asked)]


def test_plans_and_reviews_are_not_printed_as_speech(cli, server):
    server.script = {"planner": [plan(("work", LETTER))], "assistant": ["Dear Sir."], "user": reviewer()}
    roles = "--assistant", "A", "--user", "B", "--style", "guided"
    out = cli("play", *roles, "--task", LETTER, *server.options()).out
    assert "Dear Sir." in out and "{" not in out


def test_a_correction_in_mid_run_reaches_the_open_items():
    spec = guided("Two things.")
    paused = branching.up_to(cast_for(plan(("work", "One"), ("work", "Two")), "Sorry.").run(spec), 1)
    cast = cast_for(plan(rules=[NO_SORRY]), "Sorry.", "Sorry!", "Fine.")
    run = cast.run(spec, paused, [note("never say sorry")])
    assert (said(run, "assistant"), statuses(run)) == (["Sorry.", "Sorry!", "Fine."], ["met"] * 3)


def test_an_unreadable_follow_up_is_an_item_of_its_own():
    cast = cast_for([plan(("work", LETTER)), "Eh?"], "Dear Sir.", "Done.")
    run = cast.run(guided(LETTER), cast.run(guided(LETTER)).events, [note("Fix that bug")])
    assert lines(run) == [("work", LETTER), ("work", "Fix that bug")] and "Dear Sir." in run.result


def test_a_file_that_is_added_goes_to_the_planner(cli, server, tmp_path):
    for file in LEASE, SALES:
        (tmp_path / file.name).write_bytes(file.data)
    again = {"kind": "question", "text": RENT, "replaces": 1}
    server.script = {
        "planner": [plan(("work", RENT)), plan(again)],
        "assistant": ["NOT FOUND", "900 euros [S1]."],
        "user": reviewer(),
    }
    roles = "--assistant", "A", "--user", "B", "--turns", 1
    first = cli("play", *roles, "--task", RENT, "--file", "sales.csv", *server.options())
    assert (first.code, "No answer to this was found" in first.out) == (0, True)
    record = cli("resume", cli("runs", "--json").record[0]["id"], "--file", "lease.md", "--json").record
    assert (record["stop_reason"], record["citations"][0]["file"]) == ("done", "lease.md")
    assert "I have added lease.md" in server.prompts("planner")[-1]


@pytest.mark.parametrize("small", [False, True])
def test_a_question_with_no_answer_is_asked_again_of_a_new_file(small):
    sign = Attachment.of("sign.txt", b"Parking is free for tenants.")
    plans = [plan(("question", "Is there parking?")), plan(("question", "Who wrote the sign?"))]
    cast = cast_for(plans, "NOT FOUND", "NOT FOUND", "It is free [S99: “Parking is free”].", small=small)
    run = cast.run(guided("Is there parking?", LEASE))
    added = Note(to=["user", "assistant"], text="I have added sign.txt.", names_files=True)
    run = cast.run(run.spec.but(files=[LEASE, sign]), run.events, [note("Who wrote the sign?"), added])
    assert statuses(run) == ["met", "unmet"] and len(cast["assistant"].requests) == 3
    assert any("Parking is free" in prompt for prompt in cast["planner"].prompts) != small


@pytest.mark.parametrize("name", ["new-lease.md", "my lease.md", "lease.md.txt"])
def test_a_new_file_is_told_from_an_old_one_whose_name_is_part_of_its_own(name):
    new = Attachment.of(name, b"The rent is 950 euros.")
    assert files_named([LEASE, new], announcement(["sign.txt", name], [])) == [new]
    assert files_named([LEASE, new], announcement([name], [LEASE.name])) == [LEASE, new]


def test_going_on_tries_again_at_what_is_unmet_and_then_plans_further():
    user = reviewer(unmet(), unmet(), unmet(), '{"reason": "", "verdict": "met"}')
    cast = cast_for([plan(("work", LETTER)), plan(("work", "Add the address."))], "Try {n}", user=user)
    run = cast.run(guided(LETTER))
    assert (run.stop_reason, run.turns) == ("incomplete", 3)
    run = cast.run(run.spec, run.events, then=Resumed())
    assert (run.stop_reason, run.result) == ("done", "Try 4")
    assert said(cast.run(run.spec, run.events, then=Resumed()), "user")[-1] == "Add the address."


def test_the_person_instructs_in_their_own_words():
    spec, cast = guided(LETTER), cast_for(plan(("work", LETTER)), "Cher Monsieur.")
    waiting = cast.run(spec, inbox=[Takeover(speaker="user", taken=True)])
    assert waiting.question.text == LETTER
    run = cast.run(spec, waiting.events, then=Answer(text="Write it in French."))
    assert run.checks[0].text == "Write it in French." and "in French" in cast["user"].prompts[-1]


def test_an_ai_user_with_a_background_writes_its_own_instruction():
    user = ["Say that I am in flat 9.", *reviewer()]
    cast = cast_for(plan(("work", LETTER)), "Dear Sir.", user=user)
    run = cast.run(guided(LETTER, user_background="Lives in flat 9."))
    assert said(run, "user") == [user[0]] and user[0] in cast["assistant"].prompts[0]


@pytest.mark.parametrize(
    ("small", "style", "is_guided"), [(True, "auto", True), (False, "auto", False), (True, "classic", False)]
)
def test_without_files_the_models_size_picks_the_automatic_style(small, style, is_guided):
    run = Cast(small=small, planner=[plan(("work", "Saw."))]).run(role_play(style=style))
    assert bool(run.requirements) == is_guided and run.result


@pytest.mark.parametrize(("small", "rules"), [(True, []), (False, ["with no loop"])])
def test_only_a_larger_planners_rules_in_words_are_listed_for_code(small, rules):
    planned = plan(function("total(xs)"), rules=[{"text": "with no loop", "check": "review"}])
    cast = cast_for(planned, "```python\ndef total(xs):\n    return sum(xs)\n```", small=small)
    run = cast.run(guided("Write total(xs), with no loop.", turns=1))
    assert [line.text for line in run.requirements if line.kind == "rule"] == rules


@pytest.mark.parametrize(("goes_on", "kinds"), [("}],", []), ('}, "a', []), ("}, {", ["summary"])])
def test_a_summary_beside_questions_stays_unless_the_planner_ends_its_plan_after_them(goes_on, kinds):
    lookups = [{"kind": "question", "text": text} for text in (RENT, DEPOSIT)]
    opening = json.dumps({"asks": "several", "items": lookups}).removesuffix("}]}")
    cast = cast_for([plan(("summary", "Brief me."), *lookups), opening + goes_on], "900 euros [S1].")
    cast.connections["planner"] = replace(cast.connections["planner"], profile=Profile(None, grammar=True))
    run = cast.run(guided(f"Brief me. {RENT} {DEPOSIT}", LEASE))
    assert [line.kind for line in run.requirements] == ["question", "question", *kinds]
    assert any(getattr(event, "text", "") == ONLY_ANSWERS for event in run.events) == (not kinds)


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ('{"asks": "goal", "items": [{"kind": "work", "text": "Pick a da', "1. Pick a da"),
        ('```json\n{"items": [{"text": "One."}, {"kind": "work", "text": "Tw', "1. One.\n2. Tw"),
        *((reply, "") for reply in ("", "No plan.", '{"asks": "go', '{"items": [{"ki', '{"items": [3]}')),
    ],
)
def test_a_plan_is_shown_as_far_as_it_is_written(reply, shown):
    assert items_so_far(reply) == shown


def test_the_page_shows_the_plan_until_the_checklist_takes_its_place():
    shown = []

    class Page(Live):
        def event(self, event):
            shown.append((type(event), [writing.speech for writing in self.writing.values()]))
            super().event(event)

    cast_for(plan(("work", "Greet me."), ("work", LETTER)), "Hello.").run(
        guided("Two things."), watcher=Page()
    )
    at_the_checklist = [kind for kind, _ in shown].index(Required)
    assert shown[at_the_checklist][1] == [f"1. Greet me.\n2. {LETTER}"]
    assert shown[at_the_checklist + 1][1] == []


FLOODS = "When the cellar floods, what is that called?"


@pytest.mark.parametrize(
    ("asked", "planned", "listed"),
    [
        (f"2. {FLOODS}", ["When does the cellar flood?"], [FLOODS]),
        ("- Who collects it?", ["Who collects the rent?"], None),
        ("Are cats allowed, and who has the key?", ["Are cats allowed?", "Who has the spare key?"], None),
        ("Also tell me who has the key.", ["Who has the key?"], None),
    ],
)
def test_a_small_planner_may_complete_or_divide_a_question_but_not_reword_it(asked, planned, listed):
    items = [("question", text) for text in (RENT, *planned)]
    run = cast_for(plan(*items), "900 euros.", small=True).run(guided(f"1. {RENT}\n{asked}", LEASE))
    assert [line.text for line in run.requirements] == [RENT, *(listed or planned)]


def test_the_rules_of_a_list_that_ran_on_are_kept():
    ran_on = json.dumps({"rules": [NO_SORRY] * 9})[:-30]
    cast = Cast(planner=[plan(("work", LETTER)), ran_on], assistant=["Dear Sir."], user=reviewer())
    run = cast.run(guided(f"{LETTER} Never say sorry."))
    assert [line.checks for line in run.requirements[1:]] == [[Rule(kind="avoids", terms=["sorry"])]]


@pytest.mark.parametrize(("odds", "items"), [(["1.2"], 1), (["6", "0.5"], 1), (["6", "-1"], 2)])
def test_several_texts_are_planned_only_if_the_planner_is_sure_of_that(odds, items):
    texts = ["Write a toast.", "Use short sentences."]
    planned = json.dumps({"asks": "several", "items": [{"kind": "work", "text": text} for text in texts]})
    cast = cast_for([planned, *odds], "Cheers {n}.")
    cast.connections["planner"] = replace(cast.connections["planner"], profile=Profile(None, gives_odds=True))
    run = cast.run(guided(" ".join(texts)))
    assert len(run.requirements) == items and " ".join(text for _, text in lines(run)) == " ".join(texts)


def test_both_ends_of_a_range_are_one_line_and_both_are_checked():
    ends = [
        {"text": "in 2 to 3 words", "check": f"{end}_words", "number": n}
        for end, n in (("min", 2), ("max", 3))
    ]
    cast = cast_for(plan(("work", "Greet me"), rules=ends), "Hello.", "Hello to you all.", "Hello there.")
    run = cast.run(guided("Greet me in 2 to 3 words."))
    assert (run.result, statuses(run)) == ("Hello there.", ["met", "met"])


def test_a_range_takes_the_place_of_the_rule_that_either_end_replaces():
    short = {"text": "in 1 word", "check": "max_words", "number": 1}
    least = {"text": "2 to 3 words", "check": "min_words", "number": 2}
    most = least | {"check": "max_words", "number": 3, "replaces": 2}
    cast = cast_for(
        [plan(("work", "Greet me"), rules=[short]), plan(rules=[least, most])], "Hi.", "Hi there."
    )
    spec = guided("Greet me in 1 word.")
    run = cast.run(spec, cast.run(spec).events, [note("Make it 2 to 3 words.")])
    assert (run.result, statuses(run)) == ("Hi there.", ["met", "met"])


def test_a_small_planner_is_asked_again_for_what_follows_its_last_rule():
    short = {"text": "Keep it short", "check": "review"}
    avoids = {"text": "Never say cheap", "check": "avoids", "terms": ["cheap"]}
    lists = [json.dumps({"rules": rules}) for rules in ([short], [avoids, short])]
    cast = Cast(
        planner=[plan(("work", "")), *lists],
        assistant=["Cheap rye.", "Fine rye."],
        user=reviewer(),
        small=True,
    )
    run = cast.run(guided("Write an advert. Keep it short. Never say cheap. Thanks.\nAn old advert: …"))
    assert cast["planner"].prompts[2].endswith("Message: Never say cheap. Thanks.")
    assert [line.text for line in run.requirements[1:]] == ["Keep it short", "Never say cheap"]
    assert run.result == "Fine rye."


def test_a_count_that_the_person_did_not_state_is_dropped():
    rule = {"text": "use the words rye and oven", "check": "contains", "terms": ["rye", "oven"], "number": 2}
    replies = [plan(("work", "")), json.dumps({"rules": [rule]}), "none"]
    cast = Cast(planner=replies, assistant=["Rye, from our oven."], user=reviewer(), small=True)
    assert statuses(cast.run(guided("Write an advert, and use the words rye and oven."))) == ["met", "met"]


@pytest.mark.parametrize(("small", "status"), [(True, "unchecked"), (False, "met")])
def test_a_small_reviewer_cannot_vouch_for_a_count(small, status):
    cast = cast_for(plan(("work", ""), rules=[{"text": "with 3 blanks"}]), "Dear [name].", small=small)
    assert statuses(cast.run(guided("Write a note with 3 blanks."))) == ["met", status]


@pytest.mark.parametrize(("amount", "status"), [("2", "unchecked"), ("none", "met")])
def test_nor_for_a_count_that_is_spelt_out(amount, status):
    planned = plan(("work", ""), rules=[{"text": "in two lines"}])
    run = cast_for([planned, amount], "Dear Al.", small=True).run(guided("Write a note in two lines."))
    assert statuses(run) == ["met", status]


@pytest.mark.parametrize(
    ("odds", "kind"), [(["0"], "summary"), (["-3", "2.5"], "summary"), (["-3", "1"], "question")]
)
def test_a_summary_stands_if_either_of_two_questions_confirms_it(odds, kind):
    task = "Fasse den Vertrag zusammen."
    cast = cast_for([plan(("summary", task)), *odds, plan(("question", task))], "Miete: 900 [S1].")
    assert [line.kind for line in with_odds(cast).run(guided(task, LEASE)).requirements] == [kind]


def with_odds(cast):
    cast.connections["planner"] = replace(cast.connections["planner"], profile=Profile(None, gives_odds=True))
    return cast


@pytest.mark.parametrize(("odds", "kind"), [("8", "summary"), ("5", "work")])
def test_writing_that_is_plainly_a_summary_becomes_one(odds, kind):
    task = "Fasse den Vertrag zusammen."
    cast = with_odds(cast_for([plan(("work", task)), odds], "Die Miete beträgt 900 Euro."))
    assert [line.kind for line in cast.run(guided(task, LEASE)).requirements] == [kind]


@pytest.mark.parametrize(
    ("lead", "odds", "kinds"),
    [("Sum it up.", "8", ["summary"]), ("Sum it up.", "2", []), ("Sum it up:", "8", [])],
)
def test_a_summary_that_is_plainly_asked_for_stays_beside_questions(lead, odds, kinds):
    lookups = [{"kind": "question", "text": text} for text in (RENT, DEPOSIT)]
    ended = json.dumps({"asks": "several", "items": lookups})
    cast = cast_for([plan(("summary", "Sum it up"), *lookups), ended, odds], "900 euros [S1].")
    profile = Profile(None, grammar=True, gives_odds=True)
    cast.connections["planner"] = replace(cast.connections["planner"], profile=profile)
    run = cast.run(guided(f"{lead}\n\n{RENT} {DEPOSIT}", LEASE))
    assert [line.kind for line in run.requirements] == ["question", "question", *kinds]


@pytest.mark.parametrize(
    ("opening", "odds", "kinds"),
    [
        ("Write to my landlord asking:", "2", ["work"]),
        ("Write a report on:", "0", ["question", "work"]),
        ("Write to my landlord about the boiler.", "2", ["question", "work"]),
    ],
)
def test_questions_that_a_letter_is_to_ask_are_not_looked_up(opening, odds, kinds):
    planned = plan(("work", opening), ("question", "What is the rent?"))
    cast = with_odds(cast_for([planned, odds, "0"], "The rent is 900 euros [S1]."))
    run = cast.run(guided(f"{opening}\nWhat is the rent?", LEASE))
    assert [line.kind for line in run.requirements] == kinds
    assert any("What is the rent?" in line.text for line in run.requirements)


@pytest.mark.parametrize(
    ("task", "is_shown"), [("Wie hoch ist die Miete?", True), ("What is the rent?", False)]
)
def test_the_planner_sees_a_plan_in_another_language_only_for_such_a_task(task, is_shown):
    cast = cast_for(plan(("question", task)), "900 euros [S1].")
    cast.run(guided(task, LEASE))
    assert ("Wie is er verzekerd?" in cast["planner"].prompts[0]) == is_shown


@pytest.mark.parametrize(
    ("answer", "is_warned"), [("It is 900 euros [S1].", False), ("It is 5 [S99].", True)]
)
def test_a_writer_is_told_which_earlier_answer_was_not_accepted(answer, is_warned):
    cast = cast_for(plan(("question", "What is the rent?"), ("work", "Write a note.")), answer)
    cast.run(guided("What is the rent? Write a note.", LEASE))
    assert ("Not confirmed." in cast["assistant"].prompts[-1]) == is_warned


@pytest.mark.parametrize(("small", "status"), [(True, "unchecked"), (False, "met")])
def test_a_small_reviewer_cannot_vouch_for_a_summary(small, status):
    cast = cast_for(plan(("summary", "Sum it up.")), "It is a lease.", small=small)
    assert statuses(cast.run(guided("Sum it up.", LEASE))) == [status]


@pytest.mark.parametrize("small", [False, True])
def test_a_limit_on_a_lone_question_is_counted(small):
    rules = [
        {"text": "5 words at most", "check": "max_words", "number": 5},
        {"text": "name the euros", "check": "contains", "terms": ["Euros!"]},
    ]
    long, short = "The rent is 900 euros a month. [S1]", "900 euros a month. [S1]"
    cast = cast_for(plan({"kind": "question"}, rules=rules), long, short, small=small)
    run = cast.run(guided(f"{RENT} Use 5 words at most, and name the euros.", LEASE))
    assert lines(run)[1:] == [("rule", "5 words at most")]
    assert run.result.startswith("900 euros a month.") and statuses(run)[1] == "met"


def test_a_result_that_is_exported_with_items_not_reached_says_so():
    cast = cast_for(plan(("work", "Greet me"), ("work", "Thank me")), "Hello.")
    exported = as_result(cast.run(guided("Greet me. Thank me.", turns=1)))
    assert exported == "**Unfinished:** the work is over on 1 of 2 items.\n\nHello.\n"
