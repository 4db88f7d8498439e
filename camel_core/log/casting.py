"""How the planner's cast joins a scene's settings."""

from camel_core.log.events import Casting
from camel_core.log.fields import changed
from camel_core.log.members import Member
from camel_core.log.specs import SceneSpec, Spec


def with_casting(spec: Spec, casting: Casting) -> Spec:
    """Gives a scene the planner's cast, unless it has its cast already.

    The seat of the person or their bot keeps its settings, but gets the planner's name, aim and background.
    """
    if not (isinstance(spec, SceneSpec) and spec.needs_a_cast):
        return spec
    cast = [
        spec.cast[0].but(name=part.name, aim=part.aim, background=part.background)
        if part.is_taken and spec.cast
        else Member(**part.model_dump(exclude={"is_taken"}))
        for part in casting.parts
    ]
    criteria = spec.coach_criteria or casting.good_outcome
    return changed(spec, cast=cast, situation=casting.situation, coach_criteria=criteria)
