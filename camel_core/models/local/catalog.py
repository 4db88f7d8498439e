"""The local models that the picker offers. Nothing here touches the network."""

from dataclasses import dataclass

from camel_core.models.local.memory import Shape


@dataclass(frozen=True)
class Listed:
    name: str
    title: str
    download: str
    # Known in advance, so that a model too large for the memory is not downloaded.
    shape: Shape


RECOMMENDED = Listed(
    "unsloth/Qwen3-4B-Instruct-2507-GGUF/Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
    "Qwen3 4B Instruct",
    "2.5 GB",
    Shape(2.5e9, 147_456),
)
# The default is the first of these that can be had and fits the memory.
DEFAULTS = (
    RECOMMENDED,
    Listed("HuggingFaceTB/SmolLM3-3B", "SmolLM3 3B", "6.2 GB", Shape(2.0e9, 73_728)),
    Listed("HuggingFaceTB/SmolLM2-1.7B-Instruct", "SmolLM2 1.7B Instruct", "3.4 GB", Shape(1.12e9, 196_608)),
)
LAST_RESORT = Listed(
    "HuggingFaceTB/SmolLM2-360M-Instruct", "SmolLM2 360M Instruct", "720 MB", Shape(0.39e9, 40_960)
)
CATALOG = (
    *DEFAULTS,
    LAST_RESORT,
    Listed("HuggingFaceTB/SmolLM2-135M-Instruct", "SmolLM2 135M Instruct", "270 MB", Shape(0.145e9, 23_040)),
)
