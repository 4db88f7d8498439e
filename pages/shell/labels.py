"""What the page calls each kind of run's settings and speakers."""

from typing import Any

from camel_core.log.roles import RoleSpec
from camel_core.log.specs import ActSpec, RolePlaySpec, SceneSpec, Spec
from camel_core.log.wording import plain_name

_PAIR = {"user": "AI user", "assistant": "AI assistant", "planner": "Planner", "judge": "Judge"}
SPEAKERS = {
    "role_play": _PAIR | {"specifier": "Task specifier", "critic": "Critic", "summarizer": "Write-up"},
    "queue": _PAIR | {"ranker": "Ranker"},
    "scene": {
        "planner": "Cast planner",
        "moderator": "Moderator",
        "coach": "Coach",
        "summarizer": "Table of views",
    },
    "compare": {"assistant": "AI assistant", "judge": "Judge"},
    "tool_use": {"assistant": "Assistant"},
    "act": {"assistant": "The roles"},
    "reflect": {
        "assistant": "Author",
        "critic": "Critic",
        "corrector": "Corrector",
        "judge": "Toxicity judge",
    },
}
_PROMPT_FOLDERS = {
    "role_play": ("role_play", "guided", "talk"),
    "scene": ("scene", "suggest", "judge"),
    "tool_use": ("tools",),
}
_TURN_LABELS = {
    "tool_use": "Most tool calls for one answer",
    "reflect": "Most rounds of correction",
    "act": "",  # a role's own file sets its steps
    "compare": "",
}
ORDERS = {
    "round": "In turn, as listed",
    "moderated": "A moderator picks",
    "independent": "First views alone, then in turn",
}
DIFFICULTIES = {"easier": "Easier", "normal": "Normal", "harder": "Harder"}
AFTERWARDS = {
    "auto": "Automatic",
    "feedback": "A coach's feedback on my answers",
    "views": "A table of who holds what",
    "nothing": "Nothing",
}
PROTOCOLS = {
    "auto": "Automatic",
    "json": "In its reply, as any model can",
    "native": "The provider's own way",
}
STOPS = {"checks": "The checks pass", "critic": "The critic accepts it too"}
_TITLES = {"order": ORDERS, "afterwards": AFTERWARDS, "protocol": PROTOCOLS, "stop_when": STOPS}
# The settings that a run keeps to its end.
_FIXED = {
    "assistant": "Assistant role",
    "user": "User role",
    "task": "Task",
    "situation": "What the others are told",
    "style": "Style",
    "specify": "Make the task specific first",
    "word_limit": "Word limit",
    "plan": "Give both agents a plan",
    "review": "Let me review the task, plan or checklist",
    "summarize": "Write up one final answer",
    "drafts": "Drafts for a critic to choose from",
    "critic_for": "Of whose messages",
    "critic_role": "Critic role",
    "critic_criteria": "Critic's criteria",
    "task_type": "Kind of task",
    "programming_language": "Programming language",
    "domain": "Domain",
    "run_code": "Run each solution in the sandbox",
    "assistant_background": "What only the assistant knows",
    "user_background": "What only the AI user knows",
    "order": "Who speaks next",
    "goal": "End when",
    "agenda": "Agenda",
    "coach_criteria": "What the coach judges me by",
    "afterwards": "Afterwards",
    "protocol": "How it calls tools",
    "draft": "Your draft",
    "tests": "Tests",
    "max_toxicity": "Stop below a toxicity of",
    "min_words": "Fewest words",
    "max_words": "Most words",
    "required_terms": "Required terms",
    "valid_json": "It must be valid JSON",
    "stop_when": "Stop when",
    "draft_tools": "Tools for the first draft",
}


def prompt_folders(pattern: str) -> tuple[str, ...]:
    """Returns the folders under prompts/ that a pattern uses."""
    return _PROMPT_FOLDERS.get(pattern, (pattern,))


def turn_label(pattern: str) -> str:
    """Returns the label of a pattern's turn limit, or "" where the person sets none."""
    return _TURN_LABELS.get(pattern, "Turn limit")


def speakers_of(spec: Spec) -> dict[str, str]:
    """Returns the title of each speaker that can have model settings of its own, or has some."""
    seats = spec.note_recipients if isinstance(spec, SceneSpec) else {}
    return {name: plain_name(name) for name in spec.models.speakers} | seats | SPEAKERS[spec.pattern]


def fixed_settings(spec: Spec) -> list[tuple[str, str]]:
    """Lists the settings that a run cannot change, as labels and texts. Defaults are left out."""
    fields = type(spec).model_fields
    rows = []
    for name, label in _FIXED.items():
        if name not in fields or (name == "tests" and isinstance(spec, RolePlaySpec)):
            continue
        value = getattr(spec, name)
        if value not in (fields[name].default, "?"):  # "?" stands in for a task that is not typed yet
            rows.append((label, _TITLES[name][value] if name in _TITLES else _as_text(value)))
    if spec.pattern == "reflect":
        rows.append(("Checks", ", ".join(map(plain_name, spec.tools)) or "None"))
    elif isinstance(spec, SceneSpec):
        for member in spec.cast:
            details = filter(None, [member.background, member.aim, member.secret, *member.script])
            rows.append((member.name, "\n".join(details) or "No background."))
    elif isinstance(spec, ActSpec):
        rows += [(role.name, actions_of(role)) for role in spec.roles]
    return rows


def actions_of(role: RoleSpec) -> str:
    """Names a role's actions in their order."""
    return ", then ".join(plain_name(action.name) for action in role.actions)


def changeable_settings(spec: Spec) -> list[tuple[str, str]]:
    """Lists the settings that a run can change as it goes on, as labels and texts, if they are set."""
    values: dict[str, Any] = {"Files": ", ".join(file.name for file in spec.files)}
    if isinstance(spec, RolePlaySpec):
        values |= {"Requirements": spec.requirements, "Tests": spec.tests}
    if spec.pattern != "reflect":
        values["Tools"] = ", ".join(map(plain_name, getattr(spec, "tools", [])))
    if label := turn_label(spec.pattern):
        values[label] = spec.turns
    if isinstance(spec, SceneSpec) and spec.difficulty != "normal":
        values["Difficulty"] = spec.difficulty
    models = spec.models
    values |= {
        "Model": ", ".join(choice.model or "The local model" for choice in models.choices()),
        "With settings of their own": ", ".join(speakers_of(spec)[name] for name in models.speakers),
        "Longest reply, in tokens": models.max_tokens,
        "Seed": "" if models.seed is None else str(models.seed),  # 0 is a seed too
        "Output language": spec.language,
        "Token budget": spec.token_budget,
        "Cost budget, in US dollars": spec.cost_budget,
        "Changed prompts": len(spec.prompts),
    }
    return [(label, _as_text(value)) for label, value in values.items() if value]


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return "\n".join(value) if isinstance(value, list) else str(value)
