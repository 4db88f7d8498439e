"""Work for the speed benchmark: text that is copied from the prompt, and steps written together."""

from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

from benchmarks.common import models, run
from camel_core.engine.calls import Caller
from camel_core.log.specs import SceneSpec, Spec
from camel_core.models.local.chat import ChatLocal
from camel_core.patterns.scene.cast_files import preset
from camel_core.settings import app_folder

Work = Callable[[], int]


def _sample(name: str) -> str:
    return (app_folder() / "samples" / name).read_text(encoding="utf-8")


def copying() -> dict[str, tuple[str, str]]:
    """Requests, each with the start of its reply."""
    code = (app_folder() / "camel_core/replies/fences.py").read_text(encoding="utf-8")
    return {
        "Revising a file": (
            f"```python\n{code}```\nRename the parameter text to reply, and give the whole file again.",
            "```python\n",
        ),
        "Quoting a passage": (
            f"{_sample('campsite-rules.md')}\nWhat do these rules say? Quote them word for word.",
            'They say: "',
        ),
        "Advice, where little is copied": ("Give me ten tips for filing a bakery's tax return.", ""),
    }


def reply(chat: ChatLocal, request: str, start: str, texts: set[str], looks_up: bool) -> int:
    with patch.object(chat.scheduler, "looks_up", looks_up):
        answer = chat.invoke(request, temperature=0, max_tokens=256, prefill=start)
    texts.add(str(answer.text))
    return answer.usage_metadata["output_tokens"] if answer.usage_metadata else 0


def independent(chat: ChatLocal) -> dict[str, tuple[Work, Work]]:
    """Each as the app does it, and with one call after another."""
    shared: dict[str, Any] = {"models": models(f"local:{chat.model_name}", seed=1)}
    panel: dict[str, Any] = preset("panel") | shared | {"turns": 1, "afterwards": "nothing"}
    specs: dict[str, Spec] = {
        "A panel's first views": SceneSpec(
            **{name: one for name, one in panel.items() if name != "speakers"}
        ),
    }
    return {title: (partial(_written, spec), partial(_in_turn, spec)) for title, spec in specs.items()}


def _written(spec: Spec) -> int:
    return run(spec, background=False).usage.output_tokens or 0


def _in_turn(spec: Spec) -> int:
    make = Caller.make

    def one_by_one(caller: Caller, requests: dict[int, Any], calls_before: int) -> dict[int, Any]:
        return {slot: make(caller, {slot: one}, calls_before)[slot] for slot, one in requests.items()}

    with patch.object(Caller, "make", one_by_one):
        return _written(spec)
