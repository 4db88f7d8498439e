"""The criteria that runs are judged by, and the judge."""

from collections.abc import Callable, Sequence

from camel_core.log.criteria import Rubric
from camel_core.log.events import Criterion
from camel_core.log.specs import Spec
from pages.shell.form import Form
from pages.shell.model_picker import ModelPicker, build_models

_DEFAULTS = {"lines": "", "own_judge": False, "test_judge": True}
_EXAMPLE = "The assistant gives a concrete example.\nThe assistant never promises a refund.\nmax words: 150"
_HELP = (
    "A model judges each sentence. Plain code checks a line that starts with `contains:`, `avoids:`, "
    "`pattern:`, `max words:`, `min words:`, `tests:`, `calls:` or `never calls:`, "
    "and a sheet's `expected` column."
)


def criteria_fields(judged_id: str = "", criteria: Sequence[Criterion] = ()) -> Callable[[Spec], Rubric]:
    """Draws the fields for judging, and returns a function that builds their rubric or raises InputError.

    `judged_id` is the run or batch to judge, or "" for a new batch. The fields start from `criteria`.
    """
    known = {" ".join(criterion.text.split()): criterion for criterion in criteria}
    form = Form("judging" if judged_id else "criteria", _DEFAULTS | {"for": ""}, persistent=True)
    last_judged_id = form.get("for")
    if last_judged_id != judged_id:
        form.fill(_DEFAULTS | {"for": judged_id, "lines": "\n".join(known)})
    lines = form.text("lines", "Criteria, one a line", height=110, placeholder=_EXAMPLE, help=_HELP)
    judge = None
    hint = "Otherwise the conversation's own model judges. One of under a billion parameters cannot."
    if form.toggle("own_judge", "Another model judges", help=hint):
        judge = ModelPicker().pick("criteria")
    hint = "The verdicts of a judge that fails this test count as unchecked. Each model takes it once."
    test_judge = form.toggle("test_judge", "Try the judge on known answers first", help=hint)

    def build_rubric(spec: Spec) -> Rubric:
        from camel_core.checks.criteria_files import typed_criteria

        typed = typed_criteria(lines, known=known) if lines.strip() else []
        models = build_models({"default": judge}) if judge else spec.models
        return Rubric(criteria=typed, test_judge=test_judge).judged_by(models, spec.prompts)

    return build_rubric
