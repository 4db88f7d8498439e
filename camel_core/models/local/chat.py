"""The LangChain chat model for a local GGUF file."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.exceptions import ContextOverflowError
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk, BaseMessage, HumanMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from pydantic import Field

from camel_core.models.connection import Sampling
from camel_core.models.local.parking import common_length
from camel_core.models.local.scheduler import Job, Scheduler
from camel_core.models.local.scoring import Scorer
from camel_core.models.local.writer import Writer

_ROLES = {"system": "system", "ai": "assistant", "AIMessageChunk": "assistant"}


class ChatLocal(BaseChatModel):
    """A local model that is safe to call from many threads. A call's keywords are those of `Sampling`."""

    model_name: str
    scheduler: Scheduler = Field(exclude=True, repr=False)
    temperature: float = 0.2
    max_tokens: int = 512

    @property
    def _llm_type(self) -> str:
        return "camel-local"

    def get_token_ids(self, text: str) -> list[int]:
        return self.scheduler.context.vocabulary.tokenize(text)

    def prompt_tokens(self, messages: list[BaseMessage], sampling: Sampling | None = None) -> list[int]:
        """Gives the tokens that the model reads for a request."""
        sampling = sampling or Sampling()
        turns = [(_ROLES.get(message.type, "user"), str(message.text)) for message in messages]
        return self.scheduler.context.vocabulary.prompt(turns, sampling.prefill, sampling.tools or ())

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        return generate_from_stream(self._stream(messages, stop, **kwargs))

    def _stream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> Iterator[ChatGenerationChunk]:
        """Streams a reply from the scheduler, up to any stop string. The last chunk has the usage."""
        job = self._job(messages, **kwargs)
        stops = [text for text in stop or [] if text]
        held, finish = "", None
        # A stop string counts only in what the model writes.
        if (prefill := kwargs.get("prefill")) and isinstance(job.writer, Writer):
            yield ChatGenerationChunk(message=AIMessageChunk(content=prefill))
        for piece in self.scheduler.stream(job):
            held += piece
            if found := [held.index(text) for text in stops if text in held]:
                held, finish = held[: min(found)], "stop"
                break
            # The end of the text may be the start of a stop string.
            safe = max(0, len(held) - max(map(len, stops), default=1) + 1)
            yield ChatGenerationChunk(message=AIMessageChunk(content=held[:safe]))
            held = held[safe:]
        usage: Any = {
            "input_tokens": len(job.prompt),
            "output_tokens": job.writer.count,
            "total_tokens": len(job.prompt) + job.writer.count,
            "input_token_details": {"cache_read": job.reused},
        }
        details = {"finish_reason": finish or job.writer.finish, "model_name": self.model_name}
        yield ChatGenerationChunk(
            message=AIMessageChunk(content=held, usage_metadata=usage, response_metadata=details)
        )

    def _job(
        self,
        messages: list[BaseMessage],
        cancelled: Callable[[], bool] = lambda: False,
        on_read: Callable[[float], None] = lambda share: None,
        **options: Any,
    ) -> Job:
        """Makes the scheduler's job for a request. Raises ContextOverflowError if it is too long."""
        context = self.scheduler.context
        sampling = Sampling(**options)
        if sampling.temperature is None:
            sampling = replace(sampling, temperature=self.temperature)
        prompt = self.prompt_tokens(messages, sampling)
        if len(prompt) >= context.window:
            raise ContextOverflowError(
                f"The request has {len(prompt)} tokens, and the context size is {context.window}."
            )
        cap = min(sampling.max_tokens or self.max_tokens, context.window - len(prompt))
        writer = Scorer(context, sampling) if sampling.odds_of else Writer(context, prompt, sampling, cap)
        job = Job(prompt, writer, sampling.background, cancelled, on_read)
        if sampling.cacheable_messages:  # the app's own opening messages, whose cache may be kept on disk
            stock = self.prompt_tokens([*messages[: sampling.cacheable_messages], HumanMessage("")], sampling)
            job.opening = prompt[: common_length(stock, prompt[:-1])]
        return job
