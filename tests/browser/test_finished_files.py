"""The buttons beside a run's files."""

import io
import json

from docx import Document
from playwright.sync_api import expect

from camel_core.log.attachments import Attachment
from camel_core.log.events import Ended, FileWritten, Required, Requirement
from camel_core.log.specs import RolePlaySpec

CHART = {"data": {"url": "sales"}, "mark": "bar", "encoding": {"x": {"field": "shop"}}}
THEIRS = [Attachment.of("sales.csv", b"Shop,Takings\nYork,120\n"), Attachment.of("a.py", b"A = 1\n")]


def test_each_file_is_shown_and_handed_over_by_its_button(page, store):
    report = "# Sales\n\n![Shops](a.vl.json)"
    files = {"a.vl.json": json.dumps(CHART), "report.md": report, "a.py": "A = 2\n"}
    events = [Required(items=[Requirement(text="Report.", kind="work")])]
    events += [FileWritten(path=path, text=text) for path, text in files.items()]
    spec = RolePlaySpec(assistant="A", user="B", task="Report.", files=THEIRS)
    page.goto(f"/?run={store.create(spec, [*events, Ended(reason='done', detail='Done.', result=report)])}")
    expect(page.locator("#result").get_by_role("img", name="Shops")).to_be_visible()

    def downloaded(name):
        expect(page.locator(".st-key-convert-patch button").first).to_be_attached()
        with page.expect_download() as waiting:
            page.get_by_role("button", name=name).click()
        return waiting.value.path().read_bytes()

    document = Document(io.BytesIO(downloaded("Download report.md as DOCX")))
    assert (document.paragraphs[0].text, len(document.inline_shapes)) == ("Sales", 1)
    assert b"-A = 1\n+A = 2\n" in downloaded("Download the patch")
    page.get_by_role("tab", name="Files").click()
    assert downloaded("Download a.vl.json as PNG").startswith(b"\x89PNG")
