"""A model writes a sheet from a topic: roles and tasks for each pair of them, or customers for a bot."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle

from pydantic import ConfigDict, Field

from camel_core.batches.sheets.sheet import MAX_ROWS, Sheet
from camel_core.cast.agent import agent_from
from camel_core.cast.prompts import Prompts, prompts_for
from camel_core.cast.speaking import structured_reply, try_to_speak
from camel_core.cast.steps import Steps
from camel_core.engine.connections import Connections
from camel_core.engine.engine import run_unstored
from camel_core.engine.watcher import Watcher
from camel_core.errors import InputError, StudioError
from camel_core.log.events import Frozen
from camel_core.log.fields import MAX_NAME, MAX_TEXT, RequiredText
from camel_core.log.specs import Spec
from camel_core.models.connection import Sampling
from camel_core.replies.guards.likeness import same
from camel_core.replies.json_reply import JsonReply
from camel_core.replies.lists import list_items
from camel_core.store.batches import Row
from camel_core.text import plural, shorten

ITEMS_A_REQUEST = 10
REQUESTS_AT_A_TIME = 4
FRUITLESS_REQUESTS = 3
TEMPERATURE = 0.8
# The most earlier items that a request tells the model to avoid.
ITEMS_SHOWN = 30
# Where a model's explanation of a role begins, as in "Chef: plans the menu" or "Chef (plans the menu)".
_AFTER_A_ROLE = re.compile(r":| [-–—] | \(")


class SheetShape(Frozen):
    topic: RequiredText
    assistants: int = Field(default=3, ge=1, le=100)
    users: int = Field(default=3, ge=1, le=100)
    # For each pair of roles.
    tasks: int = Field(default=2, ge=1, le=50)

    @property
    def rows(self) -> int:
        return self.assistants * self.users * self.tasks


class CustomersShape(Frozen):
    topic: RequiredText
    customers: int = Field(default=10, ge=1, le=200)

    @property
    def rows(self) -> int:
        return self.customers


class Customer(JsonReply):
    model_config = ConfigDict(str_strip_whitespace=True)
    background: str = Field(min_length=1, max_length=1000)
    first_message: str = Field(min_length=1, max_length=1000)


def generate(
    shape: SheetShape | CustomersShape,
    spec: Spec,
    connections: Connections,
    watcher: Watcher | None = None,
    progress: Callable[[int], None] = lambda rows: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Sheet:
    """Has the spec's planner write a sheet. `progress` gets its rows so far, on the caller's thread.

    Once `should_stop` is true, no further row is begun, and those so far are returned.
    """
    if shape.rows > MAX_ROWS:
        raise InputError(f"That would make {shape.rows:,} rows. Ask for {MAX_ROWS:,} at most.")
    perform = partial(run_unstored, spec, connections, watcher=watcher)
    jobs = perform(_plan_jobs(shape, prompts_for(spec), should_stop))
    rows: list[Row] = []
    notes = []
    pool = ThreadPoolExecutor(REQUESTS_AT_A_TIME)
    try:
        for new_rows in pool.map(perform, jobs):
            rows += new_rows
            progress(len(rows))
    except StudioError as error:
        if not rows:
            raise
        notes.append(f"The sheet is not complete. {error}")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    if should_stop() and len(rows) < shape.rows:
        if not rows:
            raise StudioError("You stopped it before any row was written.")
        notes.append(f"You stopped it after {plural(len(rows), 'row')}.")
    if not rows:
        raise StudioError("The model proposed no usable rows. Reword the topic, or use another model.")
    if len(rows) < shape.rows and not notes:
        notes.append(f"Without repeats there are {plural(len(rows), 'row')}, not {shape.rows:,}.")
    return Sheet(shorten(shape.topic, 60), rows, notes)


def _plan_jobs(
    shape: SheetShape | CustomersShape, prompts: Prompts, should_stop: Callable[[], bool]
) -> Steps[list[Steps[list[Row]]]]:
    """Asks the model for the customers' cases or the roles, and returns independent jobs that write rows."""
    if isinstance(shape, CustomersShape):
        cases = yield from _new_items("cases", shape.rows, prompts, [], topic=shape.topic)
        manners = cycle(prompts("datasets/manners").splitlines())
        return [_customer_row(shape.topic, case, next(manners), prompts, should_stop) for case in cases]
    assistants = yield from _new_items("assistants", shape.assistants, prompts, [], topic=shape.topic)
    users = yield from _new_items("users", shape.users, prompts, assistants, topic=shape.topic)
    return [_task_rows(shape, assistant, users, prompts, should_stop) for assistant in assistants]


def _customer_row(
    topic: str, case: str, manner: str, prompts: Prompts, should_stop: Callable[[], bool]
) -> Steps[list[Row]]:
    """Writes one customer, with a first line so that every version of a bot hears the same."""
    if should_stop():
        return []
    agent = agent_from(prompts, "datasets/customer", "planner", "Planner")
    request = prompts("datasets/case", topic=topic, case=case, manner=manner)
    customer, _ = yield from structured_reply(agent, request, prompts, Customer, TEMPERATURE)
    if not customer:
        return []
    script = " ".join(customer.first_message.split())
    return [{"task": topic, "background": f"{customer.background} {manner}", "script": script}]


def _task_rows(
    shape: SheetShape, assistant: str, users: list[str], prompts: Prompts, should_stop: Callable[[], bool]
) -> Steps[list[Row]]:
    """Writes one assistant's tasks with each user. No task comes twice."""
    rows: list[Row] = []
    for user in users:
        if should_stop():
            break
        taken = [row["task"] for row in rows]
        values = {"topic": shape.topic, "assistant_role": assistant, "user_role": user}
        tasks = yield from _new_items("tasks", shape.tasks, prompts, taken, **values)
        rows += [{"assistant": assistant, "user": user, "task": task} for task in tasks]
    return rows


def _new_items(kind: str, count: int, prompts: Prompts, taken: list[str], **values: str) -> Steps[list[str]]:
    """Asks the model for up to `count` items, such as tasks, that repeat neither each other nor `taken`."""
    items: list[str] = []
    fruitless = 0
    while len(items) < count and fruitless < FRUITLESS_REQUESTS:
        count_before = len(items)
        request = prompts(f"datasets/{kind}", count=min(count - len(items), ITEMS_A_REQUEST), **values)
        if earlier := (taken + items)[-ITEMS_SHOWN:]:
            request += "\n\n" + prompts("datasets/others", items="; ".join(earlier))
        for item in (yield from _ask_for_items(request, prompts, are_roles=kind in ("assistants", "users"))):
            if not any(same(item, other) for other in taken + items):
                items.append(item)
        if len(items) == count_before:
            fruitless += 1
    return items[:count]


def _ask_for_items(request: str, prompts: Prompts, are_roles: bool) -> Steps[list[str]]:
    """Asks for a list, and returns the items that are whole and of a usable length."""
    agent = agent_from(prompts, "datasets/system", "planner", "Planner")
    drafts = yield from try_to_speak(agent, request, prompts, Sampling(TEMPERATURE), retry_cut=False)
    if not drafts.texts:
        return []
    items = list_items(drafts.text)
    if drafts.texts[drafts.text]:  # a guard flagged the reply, so its last item may be cut off
        items = items[:-1]
    if are_roles:
        items = [_AFTER_A_ROLE.split(item)[0].strip(' .*"') for item in items]
    longest = MAX_NAME if are_roles else MAX_TEXT
    return [item for item in items if 1 < len(item) <= longest]
