import numpy as np
import pytest

from tests.semantics.support import measure, value
from trustgraph.errors import InputError
from trustgraph.semantics.embedding import Embedding
from trustgraph.semantics.similarity import Similarity

pytest.importorskip("tokenizers")


def test_a_real_model_relates_translations():
    try:
        found = measure(
            "embedding", ["horse", "paard", "лошадь", "church", "kerk", "a stone church"]
        )
    except InputError as error:
        if "Cannot load the model" in str(error) and not _downloaded():
            pytest.skip("the model cannot be downloaded")
        raise
    assert value(found, "horse", "paard") > 0.9
    assert value(found, "horse", "лошадь") > 0.9
    assert value(found, "kerk", "a stone church") > 0.6 > value(found, "paard", "church")


def _downloaded():
    from huggingface_hub import try_to_load_from_cache

    from trustgraph.semantics.embedding import DEFAULT_MODEL

    return isinstance(try_to_load_from_cache(DEFAULT_MODEL, "model.safetensors"), str)


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"config\.json.*--model"):
        measure("embedding", ["horse"], model=str(tmp_path))


def test_among_many_vectors_close_ones_are_found():
    random = np.random.default_rng(0)
    vectors = np.tile(random.normal(size=(300, 32)), (2, 1)) + random.normal(0, 0.1, (600, 32))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    terms = measure("exact", [f"{number:03}" for number in range(600)]).terms
    found, neighbours, _ = Similarity(terms, Embedding(vectors)).related(most=1, least=0.9)
    assert len(found) == 600
    assert (abs(found - neighbours) == 300).all()
