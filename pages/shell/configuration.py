"""Makes the person's settings take effect over ours, however the app was started."""

import os
import sys

import click
from streamlit import config

from camel_core.errors import InputError
from camel_core.settings import load_app_settings

# Light and dark. In our config.toml they would hide the colours of a person's own theme.
_COLOURS = {
    "primaryColor": ("#8f4d0e", "#e39a4a"),
    "backgroundColor": ("#ffffff", "#14161a"),
    "secondaryBackgroundColor": ("#f5f2ec", "#22252b"),
}


def configure() -> None:
    """Loads the settings, and restarts `streamlit run` if any is new, since it has already read its own."""
    try:
        has_new_settings = load_app_settings()
    except InputError as error:
        raise SystemExit(str(error)) from None
    is_run_by_streamlit = click.get_current_context(silent=True)  # and not merely imported
    if has_new_settings and is_run_by_streamlit:
        print("  Starting again with your settings.", flush=True)
        os.closerange(3, 1024)  # or the new process would inherit the socket that holds the port
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
    config.on_config_parsed(_add_colours, force_connect=True)
    _add_colours()


def _add_colours() -> None:
    """Sets each of our theme's colours that the person's own theme leaves open."""
    for name, colours in _COLOURS.items():
        for mode, colour in zip(("light", "dark"), colours, strict=True):
            key = f"theme.{mode}.{name}"
            if not any(map(config.get_option, [key, f"theme.{name}", "theme.base"])):
                config.set_option(key, colour)
