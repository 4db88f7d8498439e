"""Roles that take actions (after MetaGPT). In a chain, each role's result is the next one's input."""

from camel_core.cast.prompts import Prompts, check_template
from camel_core.cast.steps import Inspect, Pattern
from camel_core.log.events import Traits
from camel_core.log.roles import RoleSpec
from camel_core.log.specs import ActSpec
from camel_core.patterns.act.acting import Acting
from camel_core.patterns.act.role_files import with_functions


def check(spec: ActSpec) -> None:
    for role in spec.roles:
        check_role(with_functions(role))


def check_role(role: RoleSpec) -> None:
    known = {"input", "previous", "memory", *(action.name for action in role.actions)}
    for action in role.actions:
        check_template(f"The prompt of the action {action.name}", action.prompt, (), known)


def run(spec: ActSpec, prompts: Prompts) -> Pattern:
    traits: Traits = yield Inspect("assistant")
    given = spec.task
    for role in map(with_functions, spec.roles):
        while (
            ending := (yield from Acting(role, given, prompts, traits.small, spec.code_timeout).work())
        ).reason != "done":
            yield ending
        given = ending.result or given
    while True:
        yield ending
