"""The local models that the picker offers. Nothing here touches the network."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Listed:
    name: str
    title: str
    download: str
    memory_gb: float


RECOMMENDED = Listed(
    "unsloth/Qwen3-4B-Instruct-2507-GGUF/Qwen3-4B-Instruct-2507-Q4_K_M.gguf", "Qwen3 4B Instruct", "2.5 GB", 5
)
FALLBACK = Listed("HuggingFaceTB/SmolLM2-1.7B-Instruct", "SmolLM2 1.7B Instruct", "3.4 GB", 4)
LAST_RESORT = Listed("HuggingFaceTB/SmolLM2-360M-Instruct", "SmolLM2 360M Instruct", "720 MB", 1.5)
CATALOG = (
    RECOMMENDED,
    FALLBACK,
    LAST_RESORT,
    Listed("HuggingFaceTB/SmolLM2-135M-Instruct", "SmolLM2 135M Instruct", "270 MB", 1),
)
