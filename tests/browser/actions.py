from playwright.sync_api import Error, expect

from tests.support.command import wait_until


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def press(page, name):
    page.get_by_role("button", name=name).last.click()


def toggle_fold(page, title):
    """Opens or closes a fold of the sidebar by keyboard. A click misses if the fields above it move."""
    page.get_by_test_id("stSidebar").locator("summary", has_text=title).press("Enter")


def field(page, label):
    return page.get_by_label(label, exact=True).and_(page.locator("input, textarea")).last


def run_id(page):
    return page.url.partition("run=")[2]


def fill(page, label, value):
    field(page, label).fill(str(value))
    field(page, label).blur()
    page.wait_for_timeout(150)
    settle(page)


def choose(page, label, option, within=None):
    box = (within or page).get_by_role("combobox", name=label).first
    box.scroll_into_view_if_needed()
    for tries_left in reversed(range(5)):  # a scroll or a late rerun closes the list
        try:
            if box.get_attribute("aria-expanded") != "true":
                box.click()
            return page.get_by_role("option", name=option).click(timeout=3000)
        except Error:
            if not tries_left:
                raise
    return None


def start(page, turns):
    fill(page, "Turn limit", turns)
    page.get_by_test_id("stSidebar").get_by_role("button", name="Start").click()


def ends_as(page, words):
    expect(page.locator(".ending").last).to_contain_text(words)
    settle(page)


def download(page, title):
    with page.expect_download() as waiting:
        press(page, title)
    return waiting.value.path().read_text(encoding="utf-8")


def chat_box(page):
    return page.get_by_test_id("stChatInputTextArea")


def say(page, text, files=None):
    """Sends a message from the chat box, with files by name."""
    expect(chat_box(page)).to_be_visible()
    settle(page)
    if files:
        chosen = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
        page.get_by_test_id("stChatInput").locator("input[type=file]").set_input_files(chosen)
        expect(page.get_by_test_id("stChatInput")).to_contain_text(next(iter(files)))
    chat_box(page).fill(text)
    page.get_by_test_id("stChatInputSubmitButton").click()


def open_settings(page):
    page.locator(".st-key-open-settings, .st-key-open-batch").get_by_role("button").click()
    expect(page.get_by_role("dialog").get_by_role("button", name="Save")).to_be_visible()
    settle(page)
    return page.get_by_role("dialog")


def save_settings(page):
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)


def change_settings(page, values):
    open_settings(page)
    for label, value in values.items():
        fill(page, label, value)
    save_settings(page)


def started(page, store, earlier=""):
    """The spec of the run that the page has gone on to."""
    wait_until(lambda: page.wait_for_timeout(50) or run_id(page) not in ("", earlier))
    return store.load(run_id(page)).spec
