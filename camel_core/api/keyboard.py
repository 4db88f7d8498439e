"""Puts a run's question to the person at the terminal."""

from camel_core.log.events import Answer, Question
from camel_core.log.transcript import Transcript
from camel_core.log.wording import brief_of
from camel_core.text import printable


def question_text(question: Question) -> str:
    """Writes a question out with its numbered options, each above its draft if it has one."""
    lines = [question.prompt]
    for number, option in enumerate(question.options, 1):
        lines.append(f"{number}. {option}")
        if number <= len(question.drafts):
            lines.append(question.drafts[number - 1])
    return printable("\n".join(lines))


def show_brief(run: Transcript) -> None:
    """Prints the brief of the person's seat in a scene, before their first turn in it."""
    if run.question and all(message.speaker != run.question.speaker for message in run.messages):
        for label, text in brief_of(run.spec, run.question.speaker):
            print(printable(f"{label}: {text}"))


def ask_at_keyboard(question: Question) -> Answer:
    """Prints a question, and reads lines until one is an option's number or a text that it takes."""
    print(f"\n{question_text(question)}")
    while True:
        typed = input("Press Enter to keep it, or type another: " if question.text else "> ").strip()
        if typed.isdecimal() and 1 <= int(typed) <= len(question.options):
            return Answer(picked=int(typed) - 1)
        if question.text is not None and (typed or question.text):
            return Answer(text=typed or question.text)
        print("Type an option's number." if question.text is None else "Type your answer.")
