"""Judging from Python, as in a pytest test of a chatbot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from camel_core.api.driver import AnyModel, connection_to
from camel_core.checks.criteria_files import criteria_of, read_criteria, typed_criteria
from camel_core.engine import judging
from camel_core.engine.connections import Connections
from camel_core.errors import InputError
from camel_core.log.criteria import Rubric
from camel_core.log.events import Check, Criterion
from camel_core.log.transcript import Transcript
from camel_core.log.wording import with_evidence

Criteria = str | PathLike[str] | Sequence[str | Mapping[str, Any]]
# Each judge's test results, by the model's name or id(). Holding the model stops its id from being reused.
_tested_judges: dict[object, tuple[AnyModel, dict[str, str]]] = {}


@dataclass(frozen=True, repr=False)
class Judgement:
    checks: list[Check]

    @property
    def passed(self) -> bool:
        """Whether every criterion is met. An unchecked one is not."""
        return all(check.passed for check in self.checks)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return with_evidence(self.checks)


def judge(
    run: Transcript, criteria: Criteria, model: AnyModel = None, *, test_judge: bool = True
) -> Judgement:
    """Judges a run, and adds the verdicts to it. `criteria` is a list, a text with one a line, or a file."""
    if not isinstance(run, Transcript):
        raise InputError(f"The run is a {type(run).__name__}. Pass what run() gave.")
    rubric = Rubric(criteria=_read_criteria(criteria), test_judge=test_judge)
    judging.check(rubric, run.spec, on_cluster=True)  # the model is the caller's, so is not checked
    models = {"": connection_to(model)} if rubric.needs_a_model else {}
    # The results of testing a model as a judge are kept between calls, so that the test is not repeated.
    model_key = model if isinstance(model, str | None) else id(model)
    _, test_results = _tested_judges.setdefault(model_key, (model, {}))
    judging.Judge(rubric, Connections(given=models), known=test_results).judge(run)
    return Judgement(run.grades)


def _read_criteria(criteria: Criteria) -> list[Criterion]:
    """Reads criteria from a file, a list or a text. A string with ": " in it is never a file's name."""
    if isinstance(criteria, PathLike):
        return read_criteria(Path(criteria))
    if not isinstance(criteria, str):
        return criteria_of(map(_values_as_text, criteria), "The criteria", Path())
    is_a_file = criteria.lower().endswith((".txt", ".md", ".yaml", ".yml", ".json")) and ": " not in criteria
    return read_criteria(criteria) if is_a_file else typed_criteria(criteria, folder=Path())


def _values_as_text(value: Any) -> Any:
    """Turns every plain value within a criterion into text, as a YAML file would give it."""
    if isinstance(value, Mapping):
        return {str(name): _values_as_text(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_values_as_text(inner) for inner in value]
    return str(value)
