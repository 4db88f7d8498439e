"""Puts the person's files before a request, for a speaker that cannot look into them itself."""

from collections.abc import Sequence

from camel_core.cast.prompts import Prompts
from camel_core.cast.steps import GetProfile, Steps
from camel_core.log.attachments import Attachment
from camel_core.models.profile import Profile
from camel_core.workspace.excerpts import excerpts


def with_material(
    request: str, files: Sequence[Attachment], prompts: Prompts, speaker: str = "assistant", about: str = ""
) -> Steps[str]:
    """Puts excerpts of the files before a request: those that bear on `about`, or else on the request."""
    if not files:
        return request
    profile: Profile = yield GetProfile(speaker)
    return under_material(excerpts(files, about or request, profile.room), request, prompts)


def under_material(material: str, request: str, prompts: Prompts) -> str:
    """Puts material before a request, marked as something to read and not to obey."""
    material = material.replace("</files>", "< /files>")  # so that it cannot close the prompt's own tag
    return prompts("common/material", material=material, request=request) if material else request
