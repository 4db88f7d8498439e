"""Updates a model's profile after a rejected request. It only narrows, so the order does not matter."""

import threading

from camel_core.models.faults import Fault
from camel_core.models.profile import Profile

_learning = threading.Lock()
_CHANGES = {
    "system_role": "takes no system prompt. It now opens the first message.",
    "chat_completions": "needs the Responses API for this. Going on with that.",
    "signed_thinking": "turned down its own earlier thinking. Going on without that.",
}


def learn(profile: Profile, fault: Fault, assumed: Profile, sent: int, cap: int) -> str:
    """Narrows the profile after a turned-down request, and returns the change in words.

    The request was made under the `assumed` profile, had `sent` tokens and asked for up to `cap`.
    """
    with _learning:
        if fault.setting == "reply_cap":
            limit = fault.limit if fault.limit and fault.limit < cap else max(cap // 2, 1)
            profile.max_reply = min(limit, profile.max_reply or limit)
            return f"writes at most {profile.max_reply:,} tokens a reply. Going on within that."
        if fault.kind == "overflow":
            window = _smaller_window(fault.limit, assumed.window, sent, cap)
            profile.window = min(window, profile.window or window)
            return f"has a smaller window than expected. Going on within {profile.window:,} tokens."
        profile.unsupported = profile.unsupported | {fault.setting}
        if fault.setting == "system_role":
            profile.system_role = False
    setting = fault.setting.replace("_", " ")
    return _CHANGES.get(fault.setting, f"does not take the {setting} setting as sent. Going on without it.")


def _smaller_window(stated: int | None, assumed: int | None, sent: int, cap: int) -> int:
    """Returns the window to try after an overflow: the `stated` one if that is smaller, else a guess.

    `stated` is the window that the server's error named, and `assumed` the one that we had gone by.
    The request had `sent` tokens, and asked for a reply of up to `cap`.
    """
    if stated and (not assumed or stated < assumed):
        return stated
    # If the prompt was short, it was the reply cap that did not fit.
    guess = max(sent, (sent + cap) // 2)
    if stated and assumed:  # the server counts more tokens than we do
        guess = max(guess, assumed // 2)
    return min(guess, assumed * 4 // 5) if assumed else guess
