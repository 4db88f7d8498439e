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
    return json.dumps(
        {"items": items, "rules": list(rules), "assumptions": list(assumptions)}, ensure_ascii=False
    )


def function(name, file="sums.py"):
    return {"kind": "code", "text": name, "file": file, "function": name.partition("(")[0]}


def texts_of(request):
    """Of a request to a scripted model or to the scripted server."""
    if isinstance(request, dict):
        return [message["content"] for message in request["messages"]]
    return [message.text for message in request]


def reviewer(*reviews, queries=()):
    """An AI user that passes the test of known cases. Its last review repeats, and so does its last query."""
    left = {False: list(reviews or [MET]), True: list(queries or ["I cannot."])}

    def reply(request):
        texts = texts_of(request)
        for passage, _, answer, is_right in KNOWN_CASES:
            if passage in texts[-1] and answer in texts[-1]:
                return MET if is_right else unmet()
        script = left["SQLite" in texts[0]]
        return script.pop(0) if script[1:] else script[0]

    return [reply]


def wish(wants, version="new"):
    """What a small planner says of a message that it is asked to sort."""
    return json.dumps({"wants": wants, "version": version})


def planner(*plans, sorted_as="I cannot."):
    """Answers each request for items with the next plan. The rules are those that the message has."""
    left = list(plans)
    rules = [rule for planned in plans if '"rules"' in planned for rule in json.loads(planned)["rules"]]

    def reply(request):
        system, *_, message = texts_of(request)
        if "You sort" in system:
            return sorted_as
        if "every demand" in system:
            said = message.partition("Message: ")[2].lower()
            return json.dumps({"rules": [rule for rule in rules if rule["text"].lower() in said]})
        return left.pop(0) if left[1:] else left[0]

    return [reply]


def cast_for(planned, *answers, user=None, **options):
    plans = [planned] if isinstance(planned, str) else planned
    return Cast(planner=planner(*plans), assistant=list(answers), user=user or reviewer(), **options)


def guided(task, *files, **fields):
    return role_play(**{"task": task, "files": list(files), "style": "guided", "turns": 8, **fields})


def statuses(run):
    return [check.status for check in run.checks]


def code(text, language="python"):
    return f"```{language}\n{text}\n```"


def calling(tool, **arguments):
    return json.dumps({"action": tool, "action_input": arguments})
