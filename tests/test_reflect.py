import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from camel_core import reflect
from camel_core.engine.watcher import Watcher
from camel_core.log.events import Pick
from camel_core.log.specs import ReflectSpec
from pages.run.versions import word_diff
from tests.support.judges import finding
from tests.support.scripted import Cast, ScriptedChat

SLIP = "6 boxes hold 6 x 12 = 74 eggs.\nThen 74 - 2 = 72 are left.\nAnswer: 72"
RIGHT = "6 boxes hold 6 x 12 = 72 eggs.\nThen 72 - 2 = 70 are left.\nAnswer: 70"


def verdict(acceptable, review="Because."):
    return json.dumps({"review": review, "acceptable": acceptable})


def answer(text):
    return json.dumps({"answer": text})


def run(*replies, draft="Draft.", **options):
    model = ScriptedChat(replies=list(replies) or [AssertionError("no call is expected")])
    return reflect("The task.", model, draft=draft, **options), model


def checks(transcript):
    return [event for event in transcript.events if event.type == "checked"]


@pytest.mark.parametrize("draft", [RIGHT, "10 / 3 = 3.33", "1 / 4 = 25%"])
def test_a_draft_that_passes_comes_back_unchanged_without_a_call(draft):
    transcript, _ = run(draft=draft, tools=["calculator"])
    assert (transcript.stop_reason, transcript.result, transcript.ending.unproven) == ("done", draft, False)


def test_the_correction_model_rewrites_from_the_evidence():
    corrector = ScriptedChat(replies=[answer("6 * 12 - 2 = 70")])
    transcript, _ = run(draft=SLIP, tools=["calculator"], correction_model=corrector)
    assert transcript.result == "6 * 12 - 2 = 70"
    assert "6 * 12 = 72, not 74" in corrector.prompts[0]


def test_a_correction_is_shown_as_its_text_while_it_is_written():
    shown = []

    class Onlooker(Watcher):
        def text(self, speaker, role, slot, speech, thoughts):
            shown.append(speech)

        def preview(self, speaker, text):
            shown.append(text)

    spec = ReflectSpec(task="The task.", draft=SLIP, tools=["calculator"])
    Cast(corrector=[answer("6 * 12 - 2 = 70")]).run(spec, watcher=Onlooker())
    assert "6 * 12 - 2 = 70" in shown and "{" not in "".join(shown)


def test_the_calculator_writes_no_version_of_its_own():
    transcript, _ = run("I will not.", draft=SLIP, tools=["calculator"])
    assert (transcript.stop_reason, transcript.result, len(transcript.messages)) == ("turn_limit", SLIP, 1)


@pytest.mark.parametrize("value", [{"city": "Köln"}, [1, 2], {"answer": 4, "unit": "kg"}])
@pytest.mark.parametrize("form", ["bare", "fenced", "as a value", "as a string"])
def test_a_correction_may_itself_be_json(value, form):
    text = json.dumps(value)
    replies = {"bare": text, "fenced": f"```json\n{text}\n```", "as a value": answer(value)}
    transcript, _ = run(replies.get(form, answer(text)), draft="{city: Köln", valid_json=True)
    assert (transcript.stop_reason, json.loads(transcript.result)) == ("done", value)


def test_the_wrapping_of_a_broken_correction_is_not_taken_for_it():
    transcript, _ = run(answer("{still: broken"), draft="{city: Köln", valid_json=True)
    assert transcript.checks[0].status == "unmet"


def test_self_reflection_retries_prose_and_checks_its_correction():
    transcript, model = run(
        "First try.",
        "Looks off to me.",
        verdict(False, "Too vague."),
        answer("Second."),
        verdict(True),
        draft=None,
    )
    assert (transcript.result, transcript.ending.unproven, len(model.requests)) == ("Second.", True, 5)
    assert "Too vague." in model.prompts[3]


def test_the_best_checked_version_wins_and_the_person_can_pick_another():
    spec = ReflectSpec(
        task="T", draft="one two three four", max_words=3, required_terms=["cat", "dog"], turns=2
    )
    cast = Cast(corrector=[answer("a cat"), answer("far too many words here")])
    transcript = cast.run(spec)
    assert (transcript.stop_reason, transcript.result) == ("turn_limit", "a cat")
    assert (cast.run(spec, transcript.events, inbox=[Pick(version=1)]).result, cast.calls) == (spec.draft, 2)


def test_code_is_run_against_the_persons_tests_however_they_are_written():
    exits = "def f():\n    return 0\nraise SystemExit"
    transcript, _ = run(
        answer(exits),
        answer("def f():\n    return 2"),
        draft="def f():\n    return 1",
        tests="def test_f():\n    assert f() == 2",
    )
    assert [check.passed for check in checks(transcript)] == [False, False, True]


def test_documents_are_quoted():
    documents = {"notes.txt": "Bees sleep at night.\n\nThe mill was built in 1843.\n\nCats purr."}
    transcript, model = run(
        finding("contradicted", "built in 1843"),
        answer("The mill is from 1843."),
        finding("supported", "built in 1843"),
        draft="The mill is from 1901.",
        documents=documents,
    )
    assert "From notes.txt: The mill was built in 1843." in model.prompts[0]
    assert ("Bees" in model.prompts[0], transcript.result) == (False, "The mill is from 1843.")


def test_a_failed_tool_is_not_a_pass(monkeypatch):
    def offline(*_):
        raise OSError("no network")

    monkeypatch.setattr("langchain_community.tools.ddg_search.tool.DuckDuckGoSearchResults.invoke", offline)
    transcript, _ = run(tools=["web_search"])
    assert (
        checks(transcript)[0].passed,
        transcript.ending.unproven,
        "could not be checked" in transcript.ending.detail,
    ) == (None, True, True)


def test_any_tool_plugs_in_and_the_template_is_the_persons():
    def height(peak: str) -> int:
        """A peak's height."""
        return 4808

    template = "JUDGE {task} {draft} {evidence}"
    _, model = run(
        '{"action": "height", "action_input": "Mont Blanc"}',
        "Checked.",
        verdict(True),
        tools=[height],
        critique_template=template,
    )
    assert all(words in model.prompts[2] for words in ("JUDGE", "4808"))


def test_the_stopping_rule_can_ask_the_critic_too():
    transcript, _ = run(verdict(False), answer("Better."), verdict(True), max_words=5, stop_when="critic")
    assert transcript.result == "Better."


def test_toxicity_by_a_model_is_labelled_as_such():
    transcript, _ = run('{"tone": "rude"}', answer("Please."), '{"tone": "polite"}', tools=["toxicity"])
    assert (transcript.result, "model as the judge" in checks(transcript)[0].evidence[0].source) == (
        "Please.",
        True,
    )


def test_toxicity_by_a_scoring_service(monkeypatch):
    class Scorer(BaseHTTPRequestHandler):
        def do_POST(self):
            rude = b"Draft" in self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                json.dumps({"results": [{"category_scores": {"harassment": 0.9 if rude else 0.1}}]}).encode()
            )

    with HTTPServer(("127.0.0.1", 0), Scorer) as scorer:
        threading.Thread(target=scorer.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("CAMEL_MODERATION_URL", f"http://127.0.0.1:{scorer.server_port}/v1/moderations")
        transcript, _ = run(answer("Please."), tools=["toxicity"])
        scorer.shutdown()
    assert [round(check.score, 1) for check in checks(transcript)] == [0.1, 0.9]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--draft", " "], "draft is empty"),
        (["--tool", "oracle"], "no tool called"),
        (["--tool", "documents"], "no document"),
        (["--document", "broken.pdf"], "cannot be read"),
        (["--document", "binary.txt"], "not a text file"),
        (["--document", "huge.txt"], "larger than 25 MB"),
    ],
)
def test_bad_input(cli, server, arguments, words):
    Path("broken.pdf").write_bytes(b"%PDF-1.4 nothing")
    Path("binary.txt").write_bytes(b"\x00\x01\x81" * 9)
    with Path("huge.txt").open("wb") as file:
        file.truncate(25_000_001)
    outcome = cli("reflect", "Task", *arguments, *server.options())
    assert (outcome.code, words in outcome.err, server.requests) == (2, True, [])


def test_the_diff_is_by_word_and_stays_text():
    assert (
        word_diff("a <b> cat", "a <b> dog") == '<p class="plain">a &lt;b&gt; <del>cat</del><ins>dog</ins></p>'
    )
    assert "<del>The pizzas</del><ins>Each of</ins> cost" in word_diff("The pizzas cost", "Each of cost")
