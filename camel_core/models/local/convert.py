"""Turns a Llama or SmolLM3 safetensors folder into one quantised GGUF file."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from camel_core.errors import StudioError
from camel_core.models.connection import Progress

Json = dict[str, Any]
_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
# Smaller models lose too much at 4 bits, and are fast enough at 8: see benchmarks/precision.py.
FOUR_BITS_MIN_PARAMETERS = 1e9
# llama.cpp knows them by the same names, and their tensors are laid out alike.
_ARCHITECTURES = ("llama", "smollm3")
_USE_GGUF = "Name a GGUF version of the model instead."


def check_config(config: Json) -> None:
    """Raises StudioError for a model that cannot be converted."""
    kind, scaling = config.get("model_type"), _rope(config)["rope_type"]
    if kind not in _ARCHITECTURES:
        raise StudioError(f"Only Llama and SmolLM3 models convert, and this is {kind}. {_USE_GGUF}")
    if scaling not in (None, "default", "llama3"):
        raise StudioError(f"This model's position scaling ({scaling}) does not convert. {_USE_GGUF}")


def convert(folder: Path, target: Path, progress: Progress, bits: int | None = None) -> None:
    """Writes the folder's model to `target` at 4 or 8 `bits`. Without that, the model's size decides."""
    try:
        config = _json(folder / "config.json")
        check_config(config)
        with closing(gguf.GGUFWriter(target, config["model_type"], use_temp_file=True)) as writer:
            _write_shape(writer, config)
            _write_tokenizer(writer, folder, config)
            _write_tensors(writer, folder, config, progress, bits)
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_tensors_to_file()
    except (KeyError, ValueError, TypeError, OverflowError, FileNotFoundError) as error:
        raise StudioError(
            f"The model in {folder} is damaged or incomplete ({error}). "
            "Delete that folder and download it again."
        ) from error


def _json(file: Path) -> Json:
    return dict(json.loads(file.read_bytes()))


def _rope(config: Json) -> Json:
    """Returns the settings of the rotary position embedding, from wherever this config has them."""
    scaling = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return {"rope_theta": config.get("rope_theta", 10_000), "rope_type": scaling.get("type"), **scaling}


def _write_shape(writer: gguf.GGUFWriter, config: Json) -> None:
    """Writes the model's dimensions and its RoPE settings from its Hugging Face config."""
    heads = config["num_attention_heads"]
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads") or heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    rope = _rope(config)
    writer.add_rope_freq_base(rope["rope_theta"])
    if rope["rope_type"] == "llama3":
        # Llama 3 slows the long waves by a factor, leaves the short ones, and blends between.
        waves = 2 * np.pi * rope["rope_theta"] ** (np.arange(0, head_size, 2) / head_size)
        low, high = rope["low_freq_factor"], rope["high_freq_factor"]
        blend = np.clip((rope["original_max_position_embeddings"] / waves - low) / (high - low), 0, 1)
        factors = 1 / ((1 - blend) / rope["factor"] + blend)
        writer.add_tensor("rope_freqs.weight", factors.astype(np.float32))


def _write_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: Json) -> None:
    """Writes the vocabulary, the merges and the special tokens. Only byte-level BPE is supported."""
    tokenizer = _json(folder / "tokenizer.json")
    pre_tokenizer = json.dumps(tokenizer.get("pre_tokenizer"))
    if "ByteLevel" not in pre_tokenizer:
        raise StudioError(f"Only byte-level tokenizers convert, and this model has another kind. {_USE_GGUF}")
    tokens = [f"[PAD{index}]" for index in range(config["vocab_size"])]
    kinds = [gguf.TokenType.UNUSED] * len(tokens)
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index], kinds[index] = text, gguf.TokenType.NORMAL
    for added in tokenizer.get("added_tokens", []):
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_pre_tokenizer_name(pre_tokenizer))
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True, n_vocab=len(tokens)).add_to_gguf(writer, quiet=True)


def _pre_tokenizer_name(pre_tokenizer: str) -> str:
    """Returns llama.cpp's name for a pre-tokenizer, going by how its JSON splits numbers."""
    if '"Digits"' in pre_tokenizer:
        return "smollm"
    return "llama-bpe" if "{1,3}" in pre_tokenizer else "gpt-2"


def _write_tensors(
    writer: gguf.GGUFWriter, folder: Path, config: Json, progress: Progress, bits: int | None
) -> None:
    """Writes the folder's tensors under llama.cpp's names, with the matrices quantised to 4 or 8 bits."""
    layers = config["num_hidden_layers"]
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    stored = list(_tensors(folder))
    if not stored:
        raise ValueError("it has no safetensors file")
    bits = bits or (4 if sum(raw.size for _, raw in stored) >= FOUR_BITS_MIN_PARAMETERS else 8)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_Q{bits}_0"])
    for index, (source_name, raw) in enumerate(stored):
        progress("Converting the model (needed once)", index / len(stored))
        name = names.get_name(source_name, try_suffixes=(".weight", ".bias"))
        if name is None:
            continue
        values = _as_float32(raw)
        if "attn_q." in name:
            values = _interleaved(values, config["num_attention_heads"])
        elif "attn_k." in name:
            values = _interleaved(values, config.get("num_key_value_heads") or config["num_attention_heads"])
        if values.ndim == 2 and values.shape[1] % 32 == 0:
            gets_four_bits = bits == 4 and _bears_four_bits(name, layers)
            kind = gguf.GGMLQuantizationType.Q4_0 if gets_four_bits else gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(name, gguf.quants.quantize(values, kind), raw_dtype=kind)
        else:
            writer.add_tensor(name, values)


def _as_float32(raw: NDArray[Any]) -> NDArray[Any]:
    if raw.dtype == np.uint16:  # bfloat16, which is the upper half of a float32
        return (raw.astype(np.uint32) << 16).view(np.float32)
    return raw.astype(np.float32)


def _interleaved(values: NDArray[Any], heads: int) -> NDArray[Any]:
    """Reorders each head's rows: llama.cpp rotates neighbouring pairs, where the source pairs two halves."""
    return values.reshape(heads, 2, -1, *values.shape[1:]).swapaxes(1, 2).reshape(values.shape)


def _bears_four_bits(name: str, layers: int) -> bool:
    """Tells whether a tensor, named like blk.3.ffn_up.weight, can be quantised to 4 bits.

    Keeping the others at 8 makes a file a tenth larger, and saves most of what rounding loses.
    """
    if not name.startswith("blk."):
        return False
    _, layer, kind, *_ = name.split(".")
    in_first_or_last_eighth = not layers // 8 <= int(layer) < layers - layers // 8
    return kind != "attn_v" and not (kind == "ffn_down" and in_first_or_last_eighth)


def _tensors(folder: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    """Yields each stored tensor with its name. The safetensors package cannot hand bfloat16 to numpy."""
    for file in sorted(folder.glob("*.safetensors")):
        data = np.memmap(file, mode="r")
        header_end = 8 + int.from_bytes(data[:8].tobytes(), "little")
        for name, entry in json.loads(data[8:header_end].tobytes()).items():
            if name != "__metadata__":
                begin, end = entry["data_offsets"]
                raw = data[header_end + begin : header_end + end]
                yield name, raw.view(_STORED_AS[entry["dtype"]]).reshape(entry["shape"])
