"""Event loops for async code that is called from ordinary threads."""

import asyncio
import threading
from functools import cache


@cache
def background_loop(name: str) -> asyncio.AbstractEventLoop:
    """Returns the one loop of this name, on a thread of its own. A client is tied to its first loop."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name=name, daemon=True).start()
    return loop
