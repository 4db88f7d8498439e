"""Settings from a file do nothing outside the app until the person agrees to them."""

from camel_core.log.model_choice import ModelChoice
from camel_core.log.specs import Spec
from camel_core.models.local.catalog import CATALOG

HOW_TO_CONSENT = (
    "Open Needs your consent, under the run, or choose your own model in its Settings. "
    "The command has --trust and --model."
)


def from_a_file(spec: Spec) -> Spec:
    """Marks a spec as read from a file, so that it awaits the person's consent."""
    return spec.with_origin("file").but(imported=True)


def with_consent(spec: Spec) -> Spec:
    """Returns a spec that the person has allowed.

    Its addresses then count as typed in the page, and so never get a key from the environment.
    """
    return spec.with_origin("page", only_from="file").but(imported=False)


def awaiting_consent(spec: Spec) -> list[str]:
    """Lists the actions in an imported spec that the person has yet to allow, such as "call http://…"."""
    risks = [risk_of(choice) for choice in spec.models.choices() + spec.servers if choice.origin == "file"]
    if spec.imported:
        risks += spec.powers
    return list(dict.fromkeys(filter(None, risks)))


def risk_of(choice: ModelChoice) -> str:
    """Says what using this model would do. It is empty for a local model from the catalog."""
    if choice.provider != "local":
        return f"call {choice.base_url}" if choice.base_url else f"call {choice.name} with your key"
    is_in_catalog = not choice.model or any(choice.model == model.name for model in CATALOG)
    return "" if is_in_catalog else f"load the model {choice.model}"
