"""Scripts for the planner and the AI user of a guided role-play."""

import json

from camel_core.checks.review import KNOWN_CASES
from tests.support.scripted import Cast, role_play

MET = json.dumps({"reason": "It is right.", "verdict": "met"})


def unmet(reason="That is not it."):
    return json.dumps({"reason": reason, "verdict": "unmet"})


def plan(*items, rules=(), assumptions=()):
    """An item is a dictionary, or its kind and its text."""
    items = [item if isinstance(item, dict) else {"kind": item[0], "text": item[1]} for item in items]
    return json.dumps({"items": items, "rules": list(rules), "assumptions": list(assumptions)})


def function(name, file="sums.py"):
    return {"kind": "code", "text": name, "file": file, "function": name.partition("(")[0]}


def reviewer(*reviews, queries=()):
    """An AI user that passes the test of known cases. Its last review repeats, and so does its last query."""
    left = {False: list(reviews or [MET]), True: list(queries or ["I cannot."])}

    def reply(request):
        messages = request["messages"] if isinstance(request, dict) else request
        texts = [message["content"] if isinstance(message, dict) else message.text for message in messages]
        for passage, _, answer, is_right in KNOWN_CASES:
            if passage in texts[-1] and answer in texts[-1]:
                return MET if is_right else unmet()
        script = left["SQLite" in texts[0]]
        return script.pop(0) if script[1:] else script[0]

    return [reply]


def cast_for(planned, *answers, user=None, **options):
    plans = [planned] if isinstance(planned, str) else planned
    return Cast(planner=plans, assistant=list(answers), user=user or reviewer(), **options)


def guided(task, *files, **fields):
    return role_play(**{"task": task, "files": list(files), "style": "guided", "turns": 8, **fields})


def statuses(run):
    return [check.status for check in run.checks]


def code(text, language="python"):
    return f"```{language}\n{text}\n```"


def calling(tool, **arguments):
    return json.dumps({"action": tool, "action_input": arguments})
