"""On real sets, it ranks better than the best other method."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.accuracy import held_out
from benchmarks.reviewed import SETS
from tests.support import shared


@pytest.mark.parametrize("name", ["bible", "caterpillars", "ms", "zc_us", "web"])
def test_ranking_error_is_at_most_three_quarters_of_the_best_peers(name):
    shared(f"reviewed/{name}.csv")
    runs = held_out(SETS[name].read())
    auroc = np.mean([roc_auc_score(run["right"], run["trust"]) for run in runs])
    assert 1 - auroc <= 0.75 * (1 - SETS[name].peer_auroc)
