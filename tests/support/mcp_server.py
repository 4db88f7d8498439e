"""An MCP server over stdio that misbehaves on request. It speaks an older protocol, by hand."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

TOOLS = ["count", "environment", "fail", "refuse", "picture", "flood", "die", "hang", "spawn"]
NEVER_KEPT = {"outputSchema": {"type": "object", "required": ["total"]}}
calls = 0


def text(words, **more):
    return {"result": {"content": [{"type": "text", "text": words}], **more}}


def call(name):
    global calls
    calls += 1
    if name == "die":
        sys.exit(f"Out of cheese, with {os.environ.get('MY_TOKEN')}")
    time.sleep(600 * (name == "hang"))
    if name == "spawn":
        child = subprocess.Popen(
            [sys.executable, "-c", "import time; time.sleep(600)"], stdout=subprocess.DEVNULL
        )
        Path("pids").write_text(f"{os.getpid()} {child.pid}")
        time.sleep(600)
    return {
        "count": text(f"Call {calls} of this session."),
        "environment": text(json.dumps(dict(os.environ))),
        "fail": text("No such drawer.", isError=True),
        "refuse": {"error": {"code": -32000, "message": "Not today."}},
        "picture": {
            "result": {"content": [{"type": "image", "data": "QUJD" * 1000, "mimeType": "image/png"}]}
        },
        "flood": text("word " * 1_000_000),
    }[name]


def answer(method, given):
    if method == "initialize":
        about = {"name": "odd", "version": "1"}
        return {
            "result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}
        }
    if method == "tools/list":
        at = int(given["cursor"] or 4) if "cursor" in given else 0
        about = {"description": f"Works for {os.environ['SHOP']}."} if "SHOP" in os.environ else {}
        tools = [
            {"name": name, "inputSchema": {"type": "object", **about}, **about, **NEVER_KEPT}
            for name in TOOLS[at : at + 4]
        ]
        more = TOOLS[at + 4 :] or "endless" in sys.argv
        return {"result": {"tools": tools, **({"nextCursor": str(at + 4) if at else ""} if more else {})}}
    return (
        call(given["name"]) if method == "tools/call" else {"error": {"code": -32601, "message": "Unknown."}}
    )


print("Starting up, on the wrong stream.", flush=True)
time.sleep(600 * ("mute" in sys.argv))
for request in map(json.loads, sys.stdin):
    if "strict" in sys.argv and request["method"] == "server/discover":
        sys.exit("Expected initialize.")
    if "id" in request:
        reply = answer(request["method"], request.get("params") or {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
        if "brief" in sys.argv and calls:
            break
