"""A loaded model's tokens and chat template."""

import ctypes
import json
import re
import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import llama_cpp as llama
from jinja2 import TemplateError
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter

# Marks a place where a prompt is tokenized in two pieces. Unicode reserves it for such inner use.
_SPLIT = "\ufdd0"
# Chat templates take these for commands wherever they stand, even in a path such as "notes/thinking".
_TEMPLATE_SWITCHES = ["/think", "/no_think", "/system_override"]


class Vocabulary:
    def __init__(self, model: Any) -> None:
        self.handle: Any = llama.llama_model_get_vocab(model)
        self.size: int = llama.llama_vocab_n_tokens(self.handle)
        controls = [token for token in range(self.size) if llama.llama_vocab_is_control(self.handle, token)]
        eos = llama.llama_vocab_eos(self.handle)
        self.endings = [token for token in controls if self.ends_reply(token)] or [eos]
        spelled = sorted(filter(None, map(self._spelling, controls)), key=len, reverse=True)
        self._control_text = re.compile("|".join(map(re.escape, spelled + _TEMPLATE_SWITCHES)))
        self._start = llama.llama_vocab_bos(self.handle)
        template = llama.llama_model_chat_template(model, None)
        formatter: Any = Jinja2ChatFormatter(
            template.decode() if template else CHATML_CHAT_TEMPLATE,
            eos_token=self._spelling(eos),
            bos_token=self._spelling(self._start),
        )
        # Some templates open with today's date, which would change a seed's replies and any cache every day.
        formatter.strftime_now = lambda layout: "unknown"
        self._format: Jinja2ChatFormatter = formatter

    def _spelling(self, token: int) -> str:
        return self.piece(token, special=True).decode(errors="replace") if token >= 0 else ""

    def piece(self, token: int, special: bool = False) -> bytes:
        """Returns the bytes that a token stands for. A control token is spelled out only with `special`."""
        buffer = ctypes.create_string_buffer(1024)
        size = llama.llama_token_to_piece(self.handle, token, buffer, len(buffer), 0, special)
        return buffer.raw[: max(size, 0)]

    def ends_reply(self, token: int) -> bool:
        return bool(llama.llama_vocab_is_eog(self.handle, token))

    def tokenize(self, text: str, special: bool = False) -> list[int]:
        data = text.encode(errors="replace")
        tokens = (llama.llama_token * (len(data) + 8))()
        count = llama.llama_tokenize(self.handle, data, len(data), tokens, len(tokens), False, special)
        return list(tokens[:count])

    def prompt(
        self, messages: list[tuple[str, str]], prefill: str = "", tools: Sequence[Any] = ()
    ) -> list[int]:
        """Gives the tokens of a chat. A control token spelled out inside a message or a tool stays text."""
        tools = json.loads(self._escaped(json.dumps(tools, ensure_ascii=False)))
        turns = [{"role": role, "content": self._escaped(text)} for role, text in messages]
        try:
            rendered = self._render(turns, tools)
        except (ValueError, TemplateError):
            if len(turns) < 2 or turns[0]["role"] != "system":
                raise
            # Some templates have no system role.
            opening = {"role": "user", "content": f"{turns[0]['content']}\n\n{turns[1]['content']}"}
            rendered = self._render([opening, *turns[2:]], tools)
        pieces = (rendered + self._escaped(prefill)).split(_SPLIT)
        tokens = [token for piece in pieces for token in self.tokenize(piece, special=True)]
        needs_start = llama.llama_vocab_get_add_bos(self.handle) and tokens[:1] != [self._start]
        return [self._start, *tokens] if needs_start else tokens

    def _render(self, turns: list[Any], tools: Any) -> str:
        return self._format(messages=turns, tools=tools or None, enable_thinking=False).prompt

    def _escaped(self, text: str) -> str:
        """Puts a split inside each control token or switch in the text, so that it is read as plain text."""
        return self._control_text.sub(lambda match: match[0][0] + _SPLIT + match[0][1:], text)

    @cached_property
    def for_grammars(self) -> Any:
        from llguidance.llamacpp import lltokenizer_from_vocab

        with warnings.catch_warnings(action="ignore"):  # it warns of a renamed function, once a token
            return lltokenizer_from_vocab(self.handle, eos_token=self.endings)
