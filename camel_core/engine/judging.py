"""Judges a run that has ended. The verdicts join its log, after its ending."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, cast

from camel_core.engine.run_log import RunLog
from camel_core.engine.watcher import Watcher
from camel_core.errors import InputError, Stopped, StoreError, StudioError
from camel_core.exchange.trust import HOW_TO_CONSENT, risk_of
from camel_core.log.criteria import Rubric
from camel_core.log.events import INTERRUPTED_PREFIX, Call, Criterion, Grade, Judged
from camel_core.log.specs import BaseSpec, Spec
from camel_core.log.transcript import Transcript
from camel_core.store.runs import Store
from camel_core.store.saved import model_facts
from camel_core.store.spending import tokens_spent

if TYPE_CHECKING:
    from camel_core.engine.connections import Connections

EXPECTED = "Has the expected text"


def spec_of_the_judge(rubric: Rubric) -> Spec:
    """Returns a stand-in spec with the judge's models and prompts, for code that expects a run's spec."""
    return cast(Spec, BaseSpec(task="Judge the run.", models=rubric.models, prompts=rubric.prompts))


def check(rubric: Rubric, spec: Spec, on_cluster: bool = False) -> None:
    """Checks a rubric's prompts, speakers and judge model before any judging. Raises InputError."""
    from camel_core.cast.prompts import Prompts
    from camel_core.models import connect

    Prompts(rubric.prompts)  # raises for a faulty override
    names = [*spec.seats, *spec.seats.values()]
    if spec.pattern != "scene":
        names.append("assistant")
    for speaker in (criterion.speaker for criterion in rubric.criteria if criterion.speaker):
        # "?" stands for a role that each row of a batch fills in.
        if speaker.casefold() not in map(str.casefold, names) and "?" not in names:
            known = ", ".join(dict.fromkeys(names))
            raise InputError(f"A criterion is for {speaker}, and nobody is called that. Use one of {known}.")
    judge = rubric.models.default
    if rubric.needs_a_model and judge.origin == "file" and (risk := risk_of(judge)):
        raise InputError(f"This run came from a file, and its judge would {risk}. {HOW_TO_CONSENT}")
    if rubric.needs_a_model and not on_cluster:
        connect.check(judge)


@dataclass
class Judge:
    rubric: Rubric
    connections: "Connections"
    # If given, it keeps the verdicts, the spending, and the outcome of each judge model's test.
    store: Store | None = None
    known: dict[str, str] = field(default_factory=dict)
    # Whether the same judge's earlier verdict on the same criterion stands, and is not asked for again.
    keeps_verdicts: bool = False

    def judge(self, run: Transcript, watcher: Watcher | None = None, expected: str = "") -> str:
        """Adds the verdicts to the run, and returns why the judge is unfit, if it is.

        If the judge fails midway, the verdicts so far are recorded and the error is raised. Such partial
        verdicts, and those of an unfit judge, never replace usable ones in the store.
        """
        from camel_core.checks.grading import breakdowns

        if not run.ending:
            raise InputError("This run is still going. Judge it when it has ended.")
        criteria = list(self.rubric.criteria)
        if expected:
            criteria.insert(0, Criterion(text=EXPECTED, kind="expected", values=[expected]))
        log = RunLog(Transcript("", spec_of_the_judge(self.rubric)), watcher)
        log.known = model_facts(self.store) if self.store else self.known
        grades, error = self._grade(run, criteria, log)
        unfit = _why_unfit(grades)
        key = INTERRUPTED_PREFIX + self.rubric.key if error else self.rubric.key
        keeps_earlier = bool((error or unfit) and run.judged and _has_usable_verdicts(run.judged))
        self._record(run, grades + breakdowns(run), log.state, key, stored=not keeps_earlier)
        remark = " The earlier verdicts are kept." if keeps_earlier and self.store else ""
        if isinstance(error, StudioError):
            raise StudioError(_why_stopped(error) + remark)
        if error:
            raise error
        return unfit + remark if unfit else ""

    def _grade(
        self, run: Transcript, criteria: list[Criterion], log: RunLog
    ) -> tuple[list[Grade], BaseException | None]:
        """Returns a grade for each criterion, and any error. After one, no model is asked again."""
        from camel_core.cast.prompts import Prompts
        from camel_core.checks import unchecked
        from camel_core.checks.grading import grade
        from camel_core.engine.engine import Engine

        engine, prompts = Engine(log, self.connections), Prompts(self.rubric.prompts)
        reusable = self._reusable_grades(run.judged)
        grades, error = [], None
        for criterion in criteria:
            result = reusable.get(criterion.text)
            if not result and not (error and criterion.kind == "judge"):
                try:
                    result = engine.perform(grade(criterion, run, prompts, self.rubric.test_judge))
                except StoreError:
                    raise
                except (StudioError, Stopped, KeyboardInterrupt) as caught:
                    error = caught
            grades.append(result or Grade(check=unchecked("", criterion.text, _why_stopped(error))))
        return grades, error

    def _reusable_grades(self, judged: Judged | None) -> dict[str, Grade]:
        """Returns the earlier grades that need not be asked for again, by their criterion's text."""
        if not judged:
            return {}
        if judged.rubric == INTERRUPTED_PREFIX + self.rubric.key:  # this same judging was interrupted
            return {grade.check.text: grade for grade in judged.grades if grade.check.source}
        # A key is a hash of both judge and criteria, so with equal criteria it compares the judges.
        is_the_same_judge = self.rubric.but(criteria=judged.criteria).key == judged.rubric.removeprefix(
            INTERRUPTED_PREFIX
        )
        if not (self.keeps_verdicts and is_the_same_judge):
            return {}
        by_a_model = {criterion.text for criterion in judged.criteria if criterion.kind == "judge"}
        decided = (grade for grade in judged.grades if grade.check.passed is not None)
        return {grade.check.text: grade for grade in decided if grade.check.text in by_a_model}

    def _record(self, run: Transcript, grades: list[Grade], work: Transcript, key: str, stored: bool) -> None:
        """Adds the grades to the run, and counts the calls in `work`, the judge's own log, as spending."""
        calls = [event for event in work.events if isinstance(event, Call)]
        judged = Judged(
            grades=grades,
            rubric=key,
            criteria=self.rubric.criteria,
            model=calls[-1].model if calls else "",
            usage=work.usage,
            cost=work.cost,
        )
        if self.store:
            tokens = sum(tokens_spent(call, lambda: work.events) for call in calls)
            self.store.count_spending(tokens, work.known_cost)
        if self.store and stored:
            self.store.grade(run, lambda before: _with_overrulings(judged, before))
        else:
            run.add(judged.but(seq=len(run.events)))


def _why_stopped(error: BaseException | None) -> str:
    return str(error).replace("then try again", "then judge again") or "The judging was stopped."


def _why_unfit(grades: list[Grade]) -> str:
    """Returns why the judge failed its test on known answers, or "" if no grade says that it did."""
    from camel_core.checks.judge_test import UNFIT

    reasons = (grade.check.lines[0] for grade in grades if grade.check.passed is None)
    return next((reason for reason in reasons if reason.startswith(UNFIT.format("judge"))), "")


def _has_usable_verdicts(judged: Judged) -> bool:
    """Tells whether a judging was finished, and gave at least one verdict."""
    is_finished = not judged.rubric.startswith(INTERRUPTED_PREFIX)
    return is_finished and any(grade.final.passed is not None for grade in judged.grades)


def _with_overrulings(judged: Judged, before: Judged | None) -> Judged:
    """Carries the person's own verdicts over to a new judging, for the criteria that remain."""
    verdicts = {grade.check.text: grade.yours for grade in before.grades} if before else {}
    return judged.but(grades=[grade.but(yours=verdicts.get(grade.check.text)) for grade in judged.grades])


def overrule(store: Store, run: Transcript, criterion: str, verdict: bool | None) -> None:
    """Stores the person's own verdict on a criterion. None gives it back to the judge."""

    def changed(judged: Judged | None) -> Judged:
        if not judged or criterion not in [grade.check.text for grade in judged.grades]:
            raise InputError("This run has no verdict on that criterion. Judge it first.")
        grades = [
            grade.but(yours=verdict) if grade.check.text == criterion else grade for grade in judged.grades
        ]
        return judged.but(grades=grades)

    store.grade(run, changed)
