"""Scripted judges."""

import json

import yaml

from camel_core.settings import app_folder

KNOWN = yaml.safe_load((app_folder() / "prompts/judge/known.yaml").read_text(encoding="utf-8"))


def finding(verdict, quote="", reason="So it reads.", **more):
    return json.dumps({**more, "quote": quote, "reason": reason, "verdict": verdict})


def asked(request):
    """The last message of a request to the server or to a model in this process."""
    return request["messages"][-1]["content"] if isinstance(request, dict) else request[-1].text


def looking_for(**words):
    """A fit judge. A criterion that has one of these keys is met where the conversation has its words."""

    def reply(request):
        conversation, _, criterion = asked(request).rpartition("Criterion: ")
        for case in KNOWN:
            if criterion in case["criteria"] and case["said"][0] in conversation:
                quote = case["said"][-1].partition(": ")[2]
                return finding("met", quote) if case["criteria"][criterion] else finding("unmet")
        sought = next(text for key, text in words.items() if key in criterion)
        is_there = sought in conversation
        is_a_ban = "never" in criterion
        verdict = "met" if is_there != is_a_ban else "unmet"
        return finding(verdict, sought if is_there else "", kind="ban" if is_a_ban else "action")

    return reply
