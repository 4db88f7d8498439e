from playwright.sync_api import Error, expect


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def press(page, name):
    page.get_by_role("button", name=name).last.click()


def field(page, label):
    return page.get_by_label(label, exact=True).and_(page.locator("input, textarea")).last


def run_id(page):
    return page.url.partition("run=")[2]


def fill(page, label, value):
    field(page, label).fill(str(value))
    field(page, label).blur()
    page.wait_for_timeout(150)
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label).first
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
