"""A BERT sentence encoder with mean pooling, in NumPy, so that embeddings need no PyTorch."""

import json
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from safetensors import safe_open
from scipy.special import erf, softmax
from tokenizers import Tokenizer

from trustgraph import progress
from trustgraph.errors import InputError

_FILES = ["config.json", "tokenizer.json", "model.safetensors"]
_WORDS = "embeddings.word_embeddings.weight"
_MOST_TOKENS = 32
_TEXTS_AT_ONCE = 128


@dataclass(frozen=True)
class Encoder:
    tokenizer: Tokenizer
    words: Any
    """The word vectors, left in their file: they are most of a multilingual model."""
    weights: dict[str, np.ndarray]
    layers: int
    heads: int
    epsilon: float
    known: dict[str, np.ndarray] = field(default_factory=dict)
    """A run asks for the same tags more than once, and so does each fold of an evaluation."""

    def encode(self, texts: list[str]) -> np.ndarray:
        """A unit vector for each text."""
        new = sorted(set(texts) - self.known.keys())
        tokens = {text: self.tokenizer.encode(text).ids for text in new}
        with progress.step("Embedding the tags", len(new)) as advance:
            # Texts with equally many tokens need no padding, and so no attention mask.
            new.sort(key=lambda text: len(tokens[text]))
            for _, group in groupby(new, key=lambda text: len(tokens[text])):
                alike = list(group)
                for start in range(0, len(alike), _TEXTS_AT_ONCE):
                    batch = alike[start : start + _TEXTS_AT_ONCE]
                    vectors = self._forward(np.array([tokens[text] for text in batch]))
                    self.known.update(zip(batch, vectors, strict=True))
                    advance(len(batch))
        return np.array([self.known[text] for text in texts])

    def _forward(self, tokens: np.ndarray) -> np.ndarray:
        count, length = tokens.shape
        states = (
            np.array([[self.words[token] for token in row] for row in tokens.tolist()], np.float32)
            + self.weights["embeddings.position_embeddings.weight"][:length]
            + self.weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._normalised(states.reshape(count * length, -1), "embeddings")
        for number in range(self.layers):
            layer = f"encoder.layer.{number}"
            attended = self._attention(states, f"{layer}.attention.self", count)
            states = self._added(states, attended, f"{layer}.attention.output")
            inner = self._linear(states, f"{layer}.intermediate.dense")
            states = self._added(states, inner * (1 + erf(inner / 2**0.5)) / 2, f"{layer}.output")
        pooled: np.ndarray = states.reshape(count, length, -1).mean(1)
        pooled /= np.linalg.norm(pooled, axis=1, keepdims=True)
        return pooled

    def _attention(self, states: np.ndarray, name: str, count: int) -> np.ndarray:
        width = states.shape[1] // self.heads
        query, key, value = (
            self._linear(states, f"{name}.{role}").reshape(count, -1, self.heads, width)
            for role in ("query", "key", "value")
        )
        scores = query.transpose(0, 2, 1, 3) @ key.transpose(0, 2, 3, 1) / width**0.5
        mixed: np.ndarray = softmax(scores, axis=-1) @ value.transpose(0, 2, 1, 3)
        return mixed.transpose(0, 2, 1, 3).reshape(states.shape)

    def _added(self, states: np.ndarray, update: np.ndarray, name: str) -> np.ndarray:
        return self._normalised(states + self._linear(update, f"{name}.dense"), name)

    def _linear(self, states: np.ndarray, name: str) -> np.ndarray:
        return np.asarray(states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"])

    def _normalised(self, states: np.ndarray, name: str) -> np.ndarray:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        spread = np.sqrt(states.var(1, keepdims=True) + self.epsilon)
        return np.asarray((states - states.mean(1, keepdims=True)) / spread * scale + shift)


@lru_cache(maxsize=1)
def load_encoder(model: str) -> Encoder:
    """`model` is a folder, or a name on the Hugging Face hub, which is downloaded once."""
    try:
        folder = Path(model).expanduser()
        if not folder.is_dir():
            folder = Path(snapshot_download(model, allow_patterns=_FILES))
        config = json.loads((folder / "config.json").read_bytes())
        if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
            raise ValueError("it is no BERT model")
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        file: Any = safe_open(folder / "model.safetensors", "numpy")
        weights = {name: file.get_tensor(name) for name in set(file.keys()) - {_WORDS}}
        shape = config["num_hidden_layers"], config["num_attention_heads"]
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        encoder = Encoder(
            tokenizer, file.get_slice(_WORDS), weights, *shape, config["layer_norm_eps"]
        )
        encoder.encode([""])
    except Exception as error:  # these libraries' errors have no narrower common root
        raise InputError(
            f"Cannot load the model {model}: {error}. Give --model the name or folder of a BERT "
            f"sentence-transformers model, with the files {', '.join(_FILES)}."
        ) from error
    return encoder
