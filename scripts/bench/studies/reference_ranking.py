"""Ranks agents with scipy and statsmodels, from each agent's mean on each problem. JSON in, and JSON out."""

# These libraries ship no types, or only in packages of their own.
# mypy: disable-error-code="import-untyped"

from __future__ import annotations

import itertools
import json
import sys

import numpy as np
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests


def p_value(a: list[float], b: list[float]) -> float:
    differences = np.array(b) - np.array(a)
    if set(a + b) <= {0, 1}:
        return float(mcnemar([[0, (differences < 0).sum()], [(differences > 0).sum(), 0]], exact=True).pvalue)
    test = stats.permutation_test((differences,), np.sum, permutation_type="samples", n_resamples=np.inf)
    return float(test.pvalue)


def ranking(scores: dict[str, list[float]]) -> dict[str, object]:
    totals = {name: sum(own) for name, own in scores.items()}
    pairs = list(itertools.combinations(sorted(scores), 2))
    plain = [p_value(scores[a], scores[b]) for a, b in pairs]
    rejected, adjusted, _, _ = multipletests(plain, method="holm")
    decided = [sorted(pair, key=totals.__getitem__) for pair in itertools.compress(pairs, rejected)]
    ranks = stats.rankdata([-total for total in totals.values()], method="min")
    return {
        "pairs": {" ".join(pair): [plain[at], float(adjusted[at])] for at, pair in enumerate(pairs)},
        "ranks": {
            name: [
                int(ranks[at]),
                1 + sum(lower == name for lower, _ in decided),
                len(scores) - sum(higher == name for _, higher in decided),
            ]
            for at, name in enumerate(totals)
        },
    }


if __name__ == "__main__":
    json.dump([ranking(scores) for scores in json.load(sys.stdin)], sys.stdout)
