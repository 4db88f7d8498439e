"""Choosing the cast that plays each row of a batch of scenes."""

from camel_core.batches.sheets.customers import with_a_customer
from camel_core.log.members import BOT, Member
from camel_core.log.specs import BaseSpec, SceneSpec, Spec
from pages.forms.cast_fields import BOT_FIELDS, bot_fields, member_of, offered_bots, seat_of
from pages.forms.samples import scene_presets
from pages.forms.scenarios import saved_scenarios
from pages.shell.form import Form
from pages.shell.notices import plain_errors

# No scenario's name starts with a space.
OPEN_BATCH, MY_BOT = " open batch", " my bot"


def scene_field(form: Form, open_batch: Spec | None) -> None:
    """Draws the choice of a scene, and adds its cast and settings to the form's values."""
    scenes = {"": scene_presets()["Panel on my idea"], MY_BOT: {}}
    titles = {"": "Panel on my idea", MY_BOT: "A customer and my bot"}
    if isinstance(open_batch, SceneSpec):
        scenes[OPEN_BATCH], titles[OPEN_BATCH] = dict(open_batch), f"The open batch's: {open_batch.title}"
    for name, spec in saved_scenarios(SceneSpec).items():
        if not spec.asks_the_person:
            scenes[name], titles[name] = dict(spec), name
    if form.get("scene") not in scenes:
        form.fill({"scene": ""})
    hint = "Save a scene as a scenario on the Role-play page, and it is offered here."
    chosen = form.select("scene", "Cast", titles, help=hint)
    scene = scenes[chosen]
    scene_fields = (SceneSpec.model_fields.keys() - BaseSpec.model_fields.keys()) | {"files"}
    form.values |= {name: scene[name] for name in scene_fields & scene.keys()}
    form.values["cast"] = with_a_customer([_my_bot()] if chosen == MY_BOT else scene["cast"])


def _my_bot() -> Member:
    """Draws the bot's fields and returns its member. With no address, the experiment's arms supply one."""
    # The bot's fields are keyed by the index of its seat, which is 0 here.
    form = Form("batch bot", {f"0 {field}": "" for field in BOT_FIELDS}, persistent=True)
    bot_fields(form, index=0)
    seat = seat_of(BOT) | {field: form.get(f"0 {field}") for field in BOT_FIELDS}
    with plain_errors():
        if seat["base_url"].strip() or offered_bots():
            return member_of(seat)
    return BOT
