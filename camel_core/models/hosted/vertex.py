"""Signing in to Vertex AI, and which project and address a request is for."""

import threading
from dataclasses import dataclass, field

import google.auth
from google.auth.credentials import Credentials
from google.auth.exceptions import GoogleAuthError
from google.auth.transport.requests import Request

from camel_core.errors import StudioError
from camel_core.log.model_choice import ModelChoice
from camel_core.models.addresses import address_from_settings
from camel_core.models.hosted.keys import NO_KEY, Key, choose_key, without_version
from camel_core.settings import setting

SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
KEY_FILE = "GOOGLE_APPLICATION_CREDENTIALS"
LOG_IN = "gcloud auth application-default login"
MULTI_REGIONS = ("us", "eu")

_refreshing = threading.Lock()


@dataclass(frozen=True)
class Account:
    """Either `credentials` or `key` signs a request. With a key there need be no project."""

    address: str
    project: str
    location: str
    key: Key
    credentials: Credentials | None = field(default=None, repr=False)

    def token(self) -> str:
        """Returns a valid bearer token. One lasts an hour, and a run may last longer."""
        if self.credentials is None:
            return self.key.secret or NO_KEY
        with _refreshing:
            if not self.credentials.valid:
                self.credentials.refresh(Request())
            return str(self.credentials.token)


def sign_in(choice: ModelChoice, entered_key: str, *, takes_api_key: bool) -> Account:
    """Finds the address, the project and the credentials or key, in the order of docs/providers.md."""
    if choice.base_url:
        key = choose_key(choice, entered_key)
        return Account(without_version(choice.base_url), choice.project, choice.location or "global", key)
    project = choice.project or setting("GOOGLE_CLOUD_PROJECT")
    location = choice.location or setting("GOOGLE_CLOUD_LOCATION") or "global"
    address = without_version(address_from_settings("vertex")) or own_address(location)
    key = choose_key(choice, entered_key, "GOOGLE_API_KEY")
    has_usable_key = takes_api_key and bool(key.secret)
    # GOOGLE_API_KEY may be there for the Gemini API, so a project or a key file means credentials first.
    if has_usable_key and (entered_key or not (project or setting(KEY_FILE))):
        return Account(address, project, location, key)
    try:
        credentials, found_project = google.auth.default(scopes=SCOPES)
    except (GoogleAuthError, OSError, ValueError, AttributeError):
        # The library's own words may quote the key file.
        if has_usable_key and not setting(KEY_FILE):
            return Account(address, project, location, key)
        raise StudioError(_no_credentials(takes_api_key)) from None
    project = project or found_project or credentials.quota_project_id or ""
    if not project:
        raise StudioError("Vertex AI needs a project. Set GOOGLE_CLOUD_PROJECT, or enter one under Model.")
    cure = f"Check the file that {KEY_FILE} names" if setting(KEY_FILE) else f"Run {LOG_IN}"
    return Account(address, project, location, Key("", cure), credentials)


def own_address(location: str) -> str:
    """Returns Google's address for a location."""
    if location == "global":
        return "https://aiplatform.googleapis.com"
    if location in MULTI_REGIONS:
        return f"https://aiplatform.{location}.rep.googleapis.com"
    return f"https://{location}-aiplatform.googleapis.com"


def _no_credentials(takes_api_key: bool) -> str:
    """Returns the error text for a sign-in that found no credentials."""
    if setting(KEY_FILE):
        return f"{KEY_FILE} does not name a usable key file. Set it to a service account's JSON key."
    variables = f"{KEY_FILE} or GOOGLE_API_KEY" if takes_api_key else KEY_FILE
    lack = "credentials" if takes_api_key else "credentials for this model, which takes no API key"
    return f"Vertex AI needs {lack}. Run {LOG_IN}, or set {variables}."
