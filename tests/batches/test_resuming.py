"""A batch goes on where it was, with what the person has corrected, raised or set by hand."""

import shlex
from pathlib import Path

import pytest

from camel_core.batches.pace import Limits
from camel_core.batches.runner import Runner
from camel_core.engine import runs
from camel_core.errors import InputError
from camel_core.log.model_choice import ModelChoice, Models
from camel_core.store import batch_locks
from camel_core.store.batches import stored_batches
from camel_core.store.runs import Store
from camel_core.store.selection import Selection
from tests.batches.test_batches import ended, stored
from tests.support.scripted import SOLUTION, Cast
from tests.support.server import Say


def advice(outcome):
    return shlex.split(outcome.err.rpartition("camel-studio ")[2].partition("\n")[0])


def endings(cli):
    return [batch["stop_reasons"] for batch in cli("batches", "--json").record]


def named(name):
    return Models(default=ModelChoice(name=f"openai:{name}"))


def paused(rows):
    """A batch whose first row has one message."""
    batch = stored(rows)
    ended(Runner(batch, Cast().speakers, Limits(workers=1, total_tokens=100)).start())
    return batch


def by_hand(batch, **changes):
    """The person takes the first row one message further."""
    run = batch.store.load(Selection(batch).summaries()[0].id)
    runs.resume(batch.store, run, run.spec.but(**changes), one_message=True).drive(Cast().speakers)


def finished(batch):
    ended(Runner(batch, Cast().speakers).start())
    return [run for _, run in Selection(batch).transcripts([])]


def test_the_advice_resumes_that_very_batch(batch, cli, sheet, server):
    options = sheet(2), "--fresh", "--workers", 1, "--total-tokens", 200, "--out", "my chats.jsonl"
    older, _ = batch(*options), batch(*options)
    Path("tasks.csv").unlink()
    assert cli(*advice(older)).code == 0
    assert endings(cli) == [{"turn_limit": 1}, {"turn_limit": 2}]
    assert (len(server.requests), len(Path("my chats.jsonl").read_text().splitlines())) == (6, 2)


def test_the_advice_raises_a_spent_budget(batch, cli, sheet, server):
    outcome = batch(sheet(2), "--fresh", "--token-budget", 100)
    assert endings(cli) == [{"budget": 2}]
    cli(*advice(outcome))
    assert (endings(cli), len(server.requests)) == ([{"turn_limit": 2}], 4)


def test_the_advice_limits_tokens_where_the_cost_cannot_be_counted(batch, cli, sheet):
    command = advice(batch(sheet(2), "--total-cost", 5))
    cli(*command)
    assert (command[3], endings(cli)) == ("--total-tokens", [{"turn_limit": 2}])


@pytest.mark.parametrize("resume", [False, True])
def test_a_corrected_model_goes_on_with_the_batch(batch, cli, sheet, server, resume):
    failed = batch(sheet(2), "--model-for", "assistant=openai:asistant")
    assert endings(cli) == [{"failed": 2}]
    again = cli(*advice(failed), "--model-for", "assistant=openai:assistant") if resume else batch(sheet(2))
    assert (again.code, endings(cli), len(server.requests_to("user"))) == (0, [{"turn_limit": 2}], 2)


def test_a_server_that_has_moved_goes_on_with_the_batch(batch, cli, sheet, server):
    batch(sheet(3), "--workers", 1, "--total-tokens", 300, "--base-url", f"{server.url}/old")
    batch(sheet(3))
    assert (endings(cli), len(server.requests)) == ([{"turn_limit": 3}], 6)
    assert {Store().load(run.id).spec.models.default.base_url for run in Store().summaries(limit=2)} == {
        server.url
    }


def test_another_model_is_not_mixed_into_a_batch_that_worked(batch, cli, sheet, server):
    server.script["assistant"] = [SOLUTION, Say(status=400)]
    batch(sheet(2), "--workers", 1)
    del server.script["assistant"][1]
    options = server.options()
    server.script["other"] = [SOLUTION]
    cli("batch", "tasks.csv", "--no-specify", "--turns", 1, *options, "--model-for", "assistant=openai:other")
    assert endings(cli) == [{"turn_limit": 2}, {"turn_limit": 1, "failed": 1}]


@pytest.mark.parametrize("options", [["--turns", 2], ["--fresh"], ["--dry-run"], ["tasks.csv"]])
def test_resume_refuses_what_it_would_not_apply(cli, options):
    assert cli("batch", "--resume", stored(1).id, *options).code == 2


def test_what_was_set_by_hand_stays():
    batch = paused(2)
    by_hand(batch, turns=3, token_budget=5000, language="Dutch", models=named("mine"))
    first, second = finished(batch.save_models(batch.spec.models).save_budgets(1000, None))
    assert (first.turns, first.spec.token_budget, first.spec.language) == (3, 5000, "Dutch")
    assert (first.spec.models, second.turns, second.spec.token_budget) == (named("mine"), 1, 1000)


def test_corrections_reach_every_unfinished_row():
    batch = paused(2).save_models(named("right")).save_budgets(900, None)
    assert [(run.spec.models, run.spec.token_budget) for run in finished(batch)] == [
        (named("right"), 900)
    ] * 2


def test_a_rows_own_seed_outlasts_a_correction(batch, cli, server):
    Path("own.csv").write_text("assistant,user,task,seed\nA,U,First.,7\n")
    outcome = batch("own.csv", "--total-tokens", 100)
    [record] = cli(*advice(outcome), "--max-tokens", 55, "--json").record
    assert (record["spec"]["models"]["seed"], server.requests[-1]["max_tokens"]) == (7, 55)


def test_only_a_higher_budget_gives_rows_more_to_do():
    batch = stored(2).save_budgets(100, None)
    assert [run.stop_reason for run in finished(batch)] == ["budget"] * 2
    assert [batch.save_budgets(tokens, None).jobs_left() for tokens in (100, 50, 101, None)] == [0, 0, 2, 2]
    assert [run.stop_reason for run in finished(batch.save_budgets(500, None))] == ["turn_limit"] * 2


def test_a_running_batch_is_not_changed():
    batch = stored(1)
    with batch_locks.claimed(batch.store, batch.id), pytest.raises(InputError, match="already running"):
        batch.save_models(named("other"))
    assert stored_batches(Store())[0].spec == batch.spec


def test_a_batch_is_not_deleted_under_a_row_that_is_going():
    batch = paused(1)
    runs.resume(batch.store, batch.store.load(Selection(batch).summaries()[0].id))
    with pytest.raises(InputError, match="of this batch is still going"):
        batch.delete()
