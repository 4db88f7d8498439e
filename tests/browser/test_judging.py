"""Judging a run, comparing set-ups, and taking a dataset away."""

import io
import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    choose,
    download,
    ends_as,
    field,
    fill,
    open_settings,
    press,
    settle,
    start,
)
from tests.browser.test_datasets_page import tab, upload
from tests.support.judges import looking_for
from tests.support.server import Say

CRITERIA, WOOD = "Criteria, one a line", "It names a <b>wood</b>."


@pytest.fixture(autouse=True)
def parts(server):
    server.parts |= {
        "You judge whether": looking_for(wood="oak"),
        "they direct the work": lambda sent: (
            f"Solution: Use {'oak' if 'timber' in str(sent) else 'glue'} {{n}}."
        ),
        "": "1. Pick timber.",
    }


def test_a_run_is_judged_after_a_failure_and_overruled(page, server):
    page.goto("/")
    start(page, 1)
    ends_as(page, "Turn limit reached")
    fit, server.parts["You judge whether"] = (
        server.parts["You judge whether"],
        Say("Out of order.", status=400),
    )
    press(page, "Judge")
    fill(page, CRITERIA, f"{WOOD}\ncontains: whole answer")
    press(page, "Judge this run")
    expect(page.get_by_test_id("stAlert").get_by_text("Out of order")).to_be_visible()
    server.parts["You judge whether"] = fit
    page.reload()
    ends_as(page, "Turn limit reached")
    press(page, "Judge")
    press(page, "Judge this run")
    expect(page.locator(".grade.bad")).to_contain_text(WOOD)
    expect(page.get_by_text("Out of order")).to_have_count(0)
    page.get_by_role("link", name="message 4").click()
    expect(page.locator(".sought")).to_contain_text("The whole answer")
    press(page, "Your verdicts")
    expect(page.get_by_role("radio", name="Met", exact=True).last).to_be_in_viewport()
    page.get_by_role("radio", name="Met", exact=True).first.click()
    expect(page.locator(".grade.good").first).to_contain_text("decided by: you")
    page.keyboard.press("Escape")

    press(page, "Continue")
    ends_as(page, "after 4 turns")
    earlier = page.locator("section", has_text="as judged at this point")
    expect(earlier.locator(".grade.good").first).to_contain_text("decided by: you")
    press(page, "Judge")
    expect(field(page, CRITERIA)).to_have_value(f"{WOOD}\ncontains: whole answer")
    press(page, "Judge this run")
    expect(page.locator(".grade.good", has_text="decided by: you")).to_have_count(2)
    page.get_by_role("link", name="Datasets").click()
    expect(field(page, CRITERIA)).to_have_value("")


def test_planner_on_and_off_are_compared_and_a_clean_dataset_is_taken(page, server):
    page.goto("/datasets")
    fill(page, "Turn limit", 1)
    upload(
        page, "assistant,user,task,Ticket\n" + "".join(f"A,B,Build desk {at}.,T-{at}\n" for at in range(6))
    )
    expect(page.get_by_text("6 conversations: about")).to_be_visible()
    choose(page, "What to vary", "Planner")
    page.keyboard.press("Escape")
    fill(page, CRITERIA, WOOD)
    expect(page.get_by_text("12 conversations: about 54 calls")).to_be_visible()
    page.reload()
    expect(page.get_by_text("12 conversations: about 54 calls")).to_be_visible()
    press(page, "Start")
    expect(page.get_by_text("Every row has been run")).to_be_visible()
    expect(page.get_by_text("“plan=yes” is better than “plan=no”")).to_be_visible()
    expect(page.locator(".chart circle")).to_have_count(2)
    page.get_by_text("Row 1, 0% against 100%").click()
    expect(page.locator(".beside").first).to_contain_text("Use glue")
    assert '"plan=yes","1.0"' in download(page, "Report as CSV")
    page.get_by_text("Judge the batch").click()
    expect(field(page, CRITERIA)).to_have_value(WOOD)
    expect(page.get_by_test_id("stSidebar").get_by_text("on the same criteria")).to_contain_text("names a")
    open_settings(page).get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("Every row has been run")
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    tab(page, "Conversations")
    expect(page.get_by_text("T-0").first).to_be_visible()

    tab(page, "Export")
    fill(page, "Lowest score, in percent", 100)
    for option in ("Drop near-duplicates", "Leave out labels", "Split into a train"):
        page.get_by_text(option).click()
        page.wait_for_timeout(150)
        settle(page)
    press(page, "Make the dataset")
    expect(page.get_by_text("Left out 6 conversations with a score under 1")).to_be_visible()
    with page.expect_download() as waiting:
        press(page, "Download it")
    files = zipfile.ZipFile(io.BytesIO(waiting.value.path().read_bytes()))
    assert files.namelist() == ["train.jsonl", "test.jsonl", "README.md"]
    assert json.loads(files.read("test.jsonl"))["messages"][-1]["content"].startswith("Use oak")
