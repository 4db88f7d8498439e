"""Shared mode, with the app still listening on 127.0.0.1."""

import threading
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    ends_as,
    press,
    start,
    toggle_fold,
)
from tests.support.app import free_port, running_app
from tests.support.identity import IdentityProvider
from tests.support.proxy import BareProxy


@pytest.fixture
def team(tmp_path, server, browser):
    port = free_port()
    with IdentityProvider() as provider:
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit" / "secrets.toml").write_text(provider.secrets(f"http://127.0.0.1:{port}"))
        settings = {
            "CAMEL_ALLOWED_USERS": "@team.example",
            "CAMEL_TOKENS_PER_DAY": "600",
        }
        app, contexts = ExitStack(), []

        def restart():
            app.close()
            app.enter_context(
                running_app(tmp_path, port, CAMEL_MODEL="openai:main", OPENAI_BASE_URL=server.url, **settings)
            )

        def sign_in(email, path="/"):
            contexts.append(browser.new_context(base_url=f"http://127.0.0.1:{port}"))
            page, provider.email = contexts[-1].new_page(), email
            page.goto(path)
            is_signed_out(page)
            press(page, "Sign in")
            expect(page.get_by_role("button", name="Sign out")).to_be_attached()
            return page

        sign_in.provider, sign_in.restart = provider, restart
        with app:
            restart()
            yield sign_in
            for context in contexts:
                context.close()
        provider.shutdown()


def test_each_person_has_only_their_own(team, server):
    first = team("first@team.example", "/history")  # a deep link on a cold server
    expect(first.get_by_text("No runs yet")).to_be_visible()
    first.goto("/")
    expect(first.get_by_label("Turn limit", exact=True)).to_be_visible()
    expect(first.get_by_label("Server address")).to_have_count(0)
    start(first, 1)
    ends_as(first, "Turn limit")
    link = first.url
    press(first, "Continue")
    ends_as(first, "today's 600 tokens")
    assert len(server.requests) == 6

    second = team("second@team.example")
    second.goto(link)
    expect(second.get_by_text("There is no run")).to_be_visible()
    second.goto("/history")
    expect(second.get_by_text("No runs yet")).to_be_visible()

    stranger = team("third@elsewhere.example")
    expect(stranger.get_by_text("is not on this app's list")).to_be_visible()
    expect(stranger.get_by_role("textbox")).to_have_count(0)


def test_a_batch_is_its_owners_and_keeps_to_their_allowance(team, server):
    first = team("first@team.example")
    first.goto("/datasets")
    toggle_fold(first, "Pace and total budget")
    expect(first.get_by_label("Requests a minute")).to_be_visible()
    expect(first.get_by_label("Dask scheduler")).to_have_count(0)
    press(first, "Start")
    expect(first.get_by_text("today's 600 tokens")).to_be_visible()
    assert 6 <= len(server.requests) <= 7  # two conversations go at a time

    second = team("second@team.example")
    second.goto(first.url)
    expect(second.get_by_text("There is no batch")).to_be_visible()
    expect(second.get_by_role("button", name="Open", exact=True)).to_have_count(0)


def test_a_download_is_only_for_the_person_who_asked_for_it(team, server, browser):
    first, second = team("first@team.example"), team("second@team.example")
    start(first, 1)
    ends_as(first, "Turn limit")
    press(first, "Download")
    with first.expect_download() as waiting:
        press(first, "Plain text")
    assert "comes to plenty" in waiting.value.path().read_text(encoding="utf-8")
    stranger = browser.new_page()
    assert [page.request.get(waiting.value.url).status for page in (second, stranger)] == [403, 403]
    stranger.close()


def test_an_address_counts_only_if_the_provider_vouches_for_it(team):
    for claims, comes_in in (({}, False), ({"xms_edov": False}, False), ({"xms_edov": True}, True)):
        team.provider.claims = claims
        page = team("first@team.example", "/history")
        expect(page.get_by_text("No runs yet" if comes_in else "does not say that")).to_be_visible()


def test_someone_behind_a_proxy_that_adds_no_headers_is_not_the_owner(app, page, browser, server):
    page.goto("/")
    start(page, 1)
    ends_as(page, "Turn limit")
    with BareProxy(int(app.rpartition(":")[2])) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        stranger = browser.new_page()
        stranger.goto(page.url.replace(app, proxy.url))
        expect(stranger.get_by_text("will not serve beyond this computer")).to_be_visible()
        expect(stranger.get_by_text("comes to plenty")).to_have_count(0)
        stranger.close()
        proxy.shutdown()


def is_signed_out(page):
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    expect(page.get_by_role("textbox")).to_have_count(0)


def test_sign_out_ends_the_persons_other_tabs_and_browsers_and_nobody_elses(team, server):
    first, elsewhere = team("first@team.example"), team("first@team.example")
    colleague = team("second@team.example")
    start(first, 1)
    ends_as(first, "Turn limit")
    tab = first.context.new_page()
    link = first.url
    tab.goto(link)
    ends_as(tab, "Turn limit")
    elsewhere.goto("/history")
    expect(elsewhere.get_by_label("Search")).to_be_visible()
    press(first, "Sign out")
    for page in (first, tab, elsewhere):
        is_signed_out(page)
    colleague.goto("/history")
    expect(colleague.get_by_text("No runs yet")).to_be_visible()

    team.provider.email = "first@team.example"
    press(tab, "Sign in")
    ends_as(tab, "Turn limit")
    assert tab.url == link
    elsewhere.reload()
    is_signed_out(elsewhere)


def test_the_tab_that_signs_out_reaches_the_providers_own_sign_out(team):
    team.provider.signs_out = True
    page = team("first@team.example")
    press(page, "Sign out")
    expect(page.get_by_text("signed out here too")).to_be_visible()


def test_sign_out_holds_over_a_restart(team):
    first, closed = team("first@team.example"), team("first@team.example")
    browser = closed.context
    closed.close()
    press(first, "Sign out")
    is_signed_out(first)
    again = team("first@team.example")
    team.restart()
    page = browser.new_page()
    page.goto("/history")
    is_signed_out(page)
    again.goto("/history")
    expect(again.get_by_text("No runs yet")).to_be_visible()


def test_sign_in_keeps_the_page_and_its_query(team):
    page = team("first@team.example", "/history?note=caf%C3%A9%3B+1&note=2")
    expect(page.get_by_text("No runs yet")).to_be_visible()
    assert page.url.endswith("/history?note=caf%C3%A9%3B+1&note=2")
