"""On a model of one random layer."""

import json
from pathlib import Path

import gguf
import numpy as np
import pytest

from camel_core.errors import Stopped
from camel_core.models.local import convert, hub
from camel_core.models.local.files import gguf_file

NAME = "someone/model"
WEIGHTS = np.random.default_rng(1).normal(size=(2, 32, 32)).astype("<f4")


@pytest.fixture(autouse=True)
def downloads(monkeypatch):
    def download(repository, file, folder, progress):
        sizes = "max_position_embeddings hidden_size intermediate_size vocab_size".split()
        config = dict.fromkeys(sizes, 32) | {"num_hidden_layers": 1, "num_attention_heads": 2}
        names = ["model.embed_tokens.weight", "model.layers.0.mlp.up_proj.weight"]
        places = {
            name: {"dtype": "F32", "shape": [32, 32], "data_offsets": [4096 * at, 4096 * (at + 1)]}
            for at, name in enumerate(names)
        }
        header = json.dumps(places).encode().ljust(512)
        tokenizer = {"pre_tokenizer": "ByteLevel", "model": {"vocab": {"a": 0}, "merges": ["a a"]}}
        folder.mkdir(exist_ok=True)
        (folder / "config.json").write_text(json.dumps(config | {"model_type": "llama", "rms_norm_eps": 0.1}))
        (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
        (folder / "model.safetensors").write_bytes((512).to_bytes(8, "little") + header + WEIGHTS.tobytes())
        return list(folder.iterdir())

    monkeypatch.setenv("CAMEL_CACHE", str(Path("cache").resolve()))
    monkeypatch.setattr(hub, "download", download)


def cached():
    return {file.name for file in Path("cache").rglob("*") if file.is_file()} - {"lock"}


@pytest.mark.parametrize(
    ("limit", "kind", "error"), [(WEIGHTS.size + 1, "Q8_0", 0.02), (WEIGHTS.size, "Q4_0", 0.4)]
)
def test_a_large_model_gets_four_bits_but_for_its_embeddings(monkeypatch, limit, kind, error):
    monkeypatch.setattr(convert, "FOUR_BITS_MIN_PARAMETERS", limit)
    embeddings, layer = gguf.GGUFReader(gguf_file(NAME, print)).tensors
    assert (embeddings.tensor_type.name, layer.tensor_type.name, cached()) == ("Q8_0", kind, {"model.gguf"})
    assert np.abs(gguf.dequantize(layer.data, layer.tensor_type) - WEIGHTS[1]).max() < error


def test_the_weights_that_round_worst_keep_eight_bits():
    names = [f"blk.{layer}.{part}.weight" for layer in (2, 3, 20, 21) for part in ("ffn_down", "attn_v")]
    assert [name for name in names if convert._bears_four_bits(name, 24)] == [names[2], names[4]]


def test_a_stopped_conversion_leaves_only_its_download():
    def stop(_, fraction):
        if fraction:
            raise Stopped

    with pytest.raises(Stopped):
        gguf_file(NAME, stop)
    assert cached() == {"config.json", "tokenizer.json", "model.safetensors"}
    gguf_file(NAME, print)
    assert cached() == {"model.gguf"}


def test_a_model_that_was_converted_to_eight_bits_stays_in_use(monkeypatch):
    earlier = gguf_file(NAME, print).read_bytes()
    monkeypatch.setattr(convert, "FOUR_BITS_MIN_PARAMETERS", 1)
    assert gguf_file(NAME, print).read_bytes() == earlier


@pytest.mark.parametrize("key", ["rope_type", "type"])
def test_llama_3s_position_scaling_is_written_under_either_key(key):
    folder = Path("source")
    hub.download(NAME, None, folder, print)
    factors = {"factor": 8, "low_freq_factor": 1, "high_freq_factor": 4}
    scaling = {key: "llama3", "original_max_position_embeddings": 16, **factors}
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"rope_scaling": scaling}))
    tensors = gguf.GGUFReader(gguf_file(str(folder), print)).tensors
    assert "rope_freqs.weight" in [tensor.name for tensor in tensors]
