"""Starts the web app."""

import os
import runpy
import sys
from argparse import Namespace
from pathlib import Path

from camel_core.errors import InputError
from camel_core.models.local.install import installer
from camel_core.settings import app_folder, load_app_settings


def ui(arguments: Namespace) -> int:
    """Runs Streamlit in this process. The options reach the app as environment variables."""
    flags = []
    if arguments.port is not None:
        if not 1 <= arguments.port <= 65535:
            raise InputError("The port must be between 1 and 65535.")
        flags.append(f"--server.port={arguments.port}")
    if arguments.address:
        flags.append(f"--server.address={arguments.address}")
    if arguments.tools_from:
        from camel_core.tools.catalog import load_tools

        os.environ["CAMEL_TOOLS_FROM"] = file = str(Path(arguments.tools_from).resolve())
        load_tools(names=[], file=file)  # so that a faulty file is reported before the app starts
    if arguments.mcp:
        from camel_core.tools.mcp.config import read_servers

        read_servers(arguments.mcp)
        os.environ["CAMEL_MCP"] = str(Path(arguments.mcp).absolute())
    if arguments.allow:
        os.environ["CAMEL_MCP_ALLOW"] = ",".join(arguments.allow)
    if arguments.bot:
        os.environ["CAMEL_BOT"] = "\n".join(map(_checked_bot, arguments.bot))
    load_app_settings()
    installer.begin()  # installs llama.cpp in the background, if that is needed
    sys.argv = ["streamlit", "run", str(app_folder() / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")
    return 0


def _checked_bot(bot: str) -> str:
    """Loads a bot, so that a fault in it shows now, and returns FILE.py:FUNCTION with the whole path."""
    from camel_core.cast.bots import function_of
    from camel_core.log.members import Member
    from camel_core.patterns.scene.cast_files import played_by

    member = Member(name="A seat", **played_by(bot, folder=Path()))
    if not member.function:
        raise InputError("Give --bot as FILE.py:FUNCTION. An address can be typed in the page.")
    function_of(member)
    return member.function
