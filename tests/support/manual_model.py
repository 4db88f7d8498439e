"""A script that can play every speaker in the manual's examples, for the scripted server."""

import json
import re

from camel_core.cast.prompts import stock_prompts
from tests.support.guided import calling, code, function, plan, reviewer, texts_of
from tests.support.judges import finding, looking_for
from tests.support.rehearsals import COUNTERPART, MEETING, points
from tests.support.scripted import INSTRUCTION, SOLUTION

VOWELS = code('def count_vowels(text):\n    return sum(letter in "aeiou" for letter in text.lower())')
AREA = code("def area(length: float, width: float) -> float:\n    return length * width")
REVENUE = "SELECT market, SUM(revenue) FROM market_sales GROUP BY market"
FEES = "SELECT SUM(fee) FROM cleaned"
# By words of the message. Any other is one question if there are files, and else one piece of writing.
PLANS = {
    "What does a pitch cost?": plan(
        ("question", "What does a pitch cost?"),
        ("question", "Can I bring my car?"),
        ("question", "Is there a pharmacy on the island?"),
    ),
    "total revenue": plan({"kind": "query"}),
    "total of the fees": plan(("query", "What is the total of the fees?")),
    "Write a report": plan(
        ("query", "What is the revenue by market?"),
        {"kind": "chart", "text": "A bar chart of revenue by market.", "file": "revenue.vl.json"},
        {"kind": "work", "text": "Write the report.", "file": "report.md"},
    ),
    "Use at most": plan(),
    "Do not say": plan(),
    "Clean this": plan({"kind": "clean"}),
    "Summarise": plan({"kind": "summary"}),
    "Write a letter": plan({"kind": "work", "file": "letter.md"}),
    "watering package": plan({"kind": "code", "file": "garden/watering.py"}),
    "vowels": plan(function("count_vowels(text)", "vowels.py")),
}
# By words of the question.
ANSWERS = {
    "last boat": "The last boat leaves Skerrow Island at 18:30.",
    "adult ticket": "An adult return ticket costs 14 euros.",
    "crossing": "The crossing takes 45 minutes.",
    "pitch cost": "A pitch costs 18 euros a night.",
    "my car": "No, cars are not carried at all.",
    "dogs": "Dogs are welcome if they are kept on a lead.",
    "staff": "The bookshop has nine staff.",
}
TOOL_CALLS = {
    "42 kilometres": calling("convert_units", value=42, from_unit="kilometres", to_unit="miles"),
    "17 * 23": calling("calculator", expression="17 * 23"),
    "primes": calling("run_python", code="print('Counted.')"),
    "summary.md": calling("write_file", path="summary.md", text="Harbourside sold most."),
    "nails": calling("stock", item="nails"),
    "screws": calling("order", item="screws", count=50),
    "Tokyo": calling("get_current_time", timezone="Asia/Tokyo"),
}
CHOICE = json.dumps({"reason": "It is the clearest.", "choice": 1})
LIST = "1. Plan part {n}.\n2. Check part {n}."
CUSTOMER = {"name": "Customer", "background": "Your bell {n} is rusty.", "aim": "Get a new bell."}
JUDGE = looking_for(apologises="sorry", refund="promise you a full refund", distance="miles", insults="fool")


def by_words(table, text, otherwise):
    return next((value for words, value in table.items() if words in text), otherwise)


def last_message(request):
    return texts_of(request)[-1]


def planner(request):
    context, _, message = last_message(request).rpartition("Message from")
    return by_words(PLANS, message, plan({"kind": "work" if "Files: none" in context else "question"}))


def rules(request):
    limits = re.finditer(r"Use at most (\d+) words\.", last_message(request))
    found = [{"text": limit[0], "check": "max_words", "number": int(limit[1])} for limit in limits]
    return json.dumps({"rules": found})


def reader(request):
    return by_words(ANSWERS, last_message(request).rpartition("Question:")[2], "NOT FOUND")


def judge(request):
    try:
        return JUDGE(request)
    except StopIteration:  # a criterion that it has no words for
        return finding("unmet", kind="action")


def tool_user(request):
    if last_message(request).startswith("The tool convert_units"):
        return "42 kilometres is equal to 26.097590074 miles."
    if last_message(request).startswith("The tool "):
        return "That is done."
    return by_words(TOOL_CALLS, last_message(request), "No tool is needed.")


def role(request):
    if '"choice"' in last_message(request):
        return CHOICE
    if "Use exactly these headings" in last_message(request):
        return re.sub(r"(?m)^(#+ .*)", r"\1\n- One point.", last_message(request).partition("points:\n")[2])
    return VOWELS if "vowels" in last_message(request) else "The library is closed on day {n}."


def doctor(request):
    return '{"loaves_baked": 10}' if "loaves" in last_message(request) else "One, two, three, four, five."


# By the name of the system prompt. A reply may be a function of the request.
REPLIES = {
    "guided/plan_system": planner,
    "guided/rules_system": rules,
    "guided/reader_system": reader,
    "guided/review_system": reviewer()[0],
    "guided/query_system": lambda request: FEES if "fees" in last_message(request) else REVENUE,
    "guided/figures_question_system": "What is the revenue of each market?",
    "guided/chart_system": '{"form": "bar", "title": "Revenue by market"}',
    "guided/clean_system": '{"columns": {"Name": {"same_case": true}}}',
    "guided/coder_system": lambda request: AREA if "def area" in last_message(request) else VOWELS,
    "role_play/planner_system": LIST,
    "role_play/user": INSTRUCTION,
    "role_play/assistant": SOLUTION,
    "role_play/critic": CHOICE,
    "compare/judge": CHOICE,
    "queue/planner": LIST,
    "queue/ranker": '{"order": [2, 1]}',
    "suggest/meeting": json.dumps(MEETING),
    "suggest/counterpart": json.dumps(COUNTERPART),
    "suggest/customer": json.dumps(CUSTOMER),
    "scene/member": "I want a refund, for reason {n}.",
    "scene/coach": points(""),
    "scene/views": '{"positions": [], "disagreements": []}',
    "judge/system": judge,
    "datasets/system": "1. Cook {n}\n2. Waiter {n}",
    "datasets/customer": json.dumps({**CUSTOMER, "first_message": "My bell is rusty."}),
    "tools/assistant": tool_user,
    "act/role": role,
    "reflect/author": lambda request: VOWELS if "vowels" in last_message(request) else "6 * 12 = 72",
    "reflect/critic": '{"review": "It is right.", "acceptable": true}',
    "reflect/corrector": '{"answer": "6 * 12 = 72, so there are 72 eggs."}',
    "reflect/fact_checker": finding("supported", "The crossing takes 45 minutes."),
    "reflect/tone": '{"tone": "polite"}',
}


def reply(request):
    """Answers as the speaker whose system prompt the request has."""
    system = texts_of(request)[0]
    if system == "Answer briefly.":
        return doctor(request)
    for name, answer in REPLIES.items():
        longest_fixed_part = max(re.split(r"\{\w+\}", stock_prompts()[name]), key=len)
        if longest_fixed_part in system:
            return answer(request) if callable(answer) else answer
    return "That is plain enough, and here is the text for it. It has no fault that I know of, in try {n}."
