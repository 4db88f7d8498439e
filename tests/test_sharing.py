import subprocess

import pytest

from camel_core.engine import allowances, runs
from camel_core.errors import InputError
from camel_core.log.model_choice import ModelChoice, Models, SpeakerSettings
from camel_core.store.runs import Store
from pages.shell import access
from tests.support.app import free_port
from tests.support.command import spawn
from tests.support.scripted import role_play

OFFERED = ModelChoice(name="openai:main")


@pytest.fixture(autouse=True)
def host(isolated, monkeypatch):
    monkeypatch.setenv("CAMEL_MODEL", OFFERED.name)
    monkeypatch.setenv("CAMEL_ALLOWED_USERS", "One@a.example, @b.example")


@pytest.mark.parametrize(
    ("email", "verified", "allowed"),
    [
        ("one@A.example", True, True),
        ("any@b.example", "true", True),
        ("any@b.example", None, False),
        ("any@b.example", False, False),
        ("two@a.example", True, False),
        ("any@notb.example", True, False),
        ("b.example", True, False),
    ],
)
def test_the_allow_list(email, verified, allowed):
    assert (access.is_allowed(email) and access.is_verified({"email_verified": verified})) == allowed


def test_an_allow_list_or_an_outside_address_makes_everyone_sign_in(monkeypatch):
    assert access.is_set_up_for_others("127.0.0.1")
    monkeypatch.delenv("CAMEL_ALLOWED_USERS")
    addresses = "127.0.0.1", "::1", "localhost", "0.0.0.0", None, "box"
    assert list(map(access.is_set_up_for_others, addresses)) == [False] * 3 + [True] * 3


@pytest.mark.parametrize(
    ("headers", "is_foreign"),
    [
        ({"Host": "localhost:8501", "Origin": "http://localhost:8501"}, False),
        ({"Host": "[::1]:8501"}, False),
        ({"Host": "localhost:8501", "X-Forwarded-For": "x"}, True),
        ({"Host": "127.0.0.1:8501", "Origin": "https://studio.example"}, True),
        ({"Host": "studio.example", "Origin": "https://studio.example"}, True),
        ({"Host": "localhost:8501", "Origin": "null"}, True),
        ({"Host": "studio.example"}, True),
    ],
)
def test_what_comes_from_elsewhere(headers, is_foreign):
    assert access.comes_from_elsewhere(headers) == is_foreign


@pytest.mark.parametrize(
    "fields",
    [
        {"models": Models()},
        {"models": Models(default=ModelChoice(name="openai:main", base_url="http://127.0.0.1:1/v1"))},
        {
            "models": Models(
                default=OFFERED, speakers={"user": SpeakerSettings(model=ModelChoice(name="local:/a.gguf"))}
            )
        },
        {"models": Models(default=OFFERED), "tools_from": "/a.py"},
    ],
)
def test_visitors_cannot_name_addresses_paths_or_downloads(fields):
    allowances.check_settings(role_play(models=Models(default=OFFERED)))
    with pytest.raises(InputError, match="host"):
        allowances.check_settings(role_play(**fields))


def test_runs_at_once_are_bounded_for_each_person():
    busy = Store(owner="one")
    for _ in range(2):
        allowances.check_room(busy)
        runs.start(busy, role_play(models=Models(default=OFFERED)))
    allowances.check_room(Store(owner="two"))
    with pytest.raises(InputError, match="2 runs"):
        allowances.check_room(busy)


def test_it_refuses_to_serve_others_without_sign_in():
    settings = {"CAMEL_SHARED": "1", "STREAMLIT_SERVER_HEADLESS": "true"}
    with spawn(
        "ui",
        "--port",
        str(free_port()),
        environment=settings,
        stderr=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        text=True,
    ) as process:
        try:
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode != 0, "without sign-in" in errors, "Traceback" in errors) == (
        True,
        True,
        False,
    )
