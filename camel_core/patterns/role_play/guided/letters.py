"""Has a small model write a letter: it picks out the two addresses, and code makes the heading from them."""

from datetime import date

from pydantic import BaseModel

from camel_core.cast.agent import agent_from
from camel_core.cast.material import under_material
from camel_core.cast.steps import Steps
from camel_core.checks.quotes import find_quote
from camel_core.log.events import Call
from camel_core.models.connection import Sampling
from camel_core.models.local.encoder_files import reader
from camel_core.models.profile import Profile
from camel_core.patterns.role_play.guided.item import Item
from camel_core.patterns.role_play.guided.material import Asking
from camel_core.patterns.schemas import TEXT, json_sampling, one_of, record
from camel_core.replies.loose_json import structured
from camel_core.text import paragraphs
from camel_core.workspace.search import Passage, format_passages
from camel_core.workspace.words import is_english, language_of

LONGEST_NOTES = 300
# In the reader's logits.
SURELY_NAMED = 10
# In characters, of each earlier answer.
LONGEST_ANSWER = 400
# Asked for the sender's name at once, a small model gives the first name in the files.
_PARTY = record({"part": TEXT, "name": TEXT, "address": TEXT})
_PARTIES = {"recipient": _PARTY, "sender": _PARTY}
_NOTES = json_sampling(
    {"anyOf": [record({"form": one_of(["letter"])} | _PARTIES), record({"form": one_of(["other"])})]},
    LONGEST_NOTES,
    record({"form": one_of(["letter", "other"])}, _PARTIES),
)


class Party(BaseModel):
    # Such as "the tenant".
    part: str = ""
    name: str = ""
    address: str = ""


class Notes(BaseModel):
    form: str
    sender: Party = Party()
    recipient: Party = Party()


def letter_request(item: Item, passages: list[Passage], profile: Profile) -> Steps[Asking | None]:
    """Sets up the request for a letter. None if the model says that the item is no letter."""
    prompts, role, guided = item.prompts, item.spec.assistant, item.guided
    material = paragraphs(format_passages(passages), *guided.earlier_answers(LONGEST_ANSWER))
    asked = item.cue if guided.request == item.text else paragraphs(guided.request, item.cue)
    agent = agent_from(
        prompts, "guided/letter_notes_system", "assistant", role, "guided/letter_notes_examples"
    )
    request = prompts("guided/letter_notes_request", request=asked)
    call: Call = yield agent.ask(under_material(material, request, prompts), _NOTES, unseen=True)
    notes = structured(call.text, Notes)
    if not notes or notes.form != "letter":
        return None
    known = paragraphs(asked, material)
    sender = _address_block(_with_name_from_files(notes.sender, passages), known)
    recipient = _address_block(notes.recipient, known)
    heading = paragraphs(sender, _today(item), recipient)
    opening = "" if profile.prefill else prompts("guided/letter_heading", heading=heading)
    writer = agent_from(prompts, "guided/letter_system", "assistant", role, "guided/letter_examples")
    cue = paragraphs(material, prompts("guided/letter_request", request=asked), opening)
    return Asking(writer, cue, Sampling(0, prefill=f"{heading}\n\n"), tools=None)


def _with_name_from_files(party: Party, passages: list[Passage]) -> Party:
    """Corrects a party's name, if the reader model is sure that the files give its role to someone else."""
    text = paragraphs(*(passage.text for passage in passages))
    if not (party.part and is_english(text) and (model := reader()[0])):
        return party
    score, name = max(model.answer(f"Who is {party.part}?", passage.text) for passage in passages)
    is_the_same = find_quote(name, party.name) or find_quote(party.name, name)
    return party if is_the_same or score < SURELY_NAMED else Party(part=party.part, name=name)


def _address_block(party: Party, known: str) -> str:
    """Sets out a name and an address, with only the parts that the person or their files give."""
    parts = [part.strip() for part in [party.name, *party.address.replace("\n", ",").split(",")]]
    return "\n".join(dict.fromkeys(part for part in parts if part and find_quote(part, known)))


def _today(item: Item) -> str:
    today = date.today()
    is_in_english = not item.spec.language and language_of(item.text).name == "english"
    return f"{today.day} {today:%B %Y}" if is_in_english else today.isoformat()
