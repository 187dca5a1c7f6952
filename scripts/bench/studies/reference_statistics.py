"""The statistics of one table of attempts, by scipy and statsmodels.

Where neither has a method (CR2, the item response models), this writes the textbook formula with dense
matrices and a general optimiser, which shares no shortcut with the product. A line of JSON in, and one out.
"""

# These libraries ship no types, or only in packages of their own.
# mypy: disable-error-code="import-untyped"

from __future__ import annotations

import json
import math
import sys
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize, special, stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

Row = dict[str, Any]
Z = stats.norm.ppf(0.975)


def cr2(x: Any, residuals: Any, groups: Any) -> tuple[Any, Any]:
    """Bell and McCaffrey's errors and degrees of freedom, for a design that already carries its weights."""
    bread = np.linalg.inv(x.T @ x)
    annihilator = np.eye(len(x)) - x @ bread @ x.T
    scores, loadings = [], []
    for group in np.unique(groups):
        rows = groups == group
        values, vectors = np.linalg.eigh(annihilator[np.ix_(rows, rows)])
        adjusted = (vectors / np.sqrt(values)) @ vectors.T @ x[rows] @ bread
        scores.append(adjusted.T @ residuals[rows])
        loadings.append(annihilator[:, rows] @ adjusted)
    spectra = [np.linalg.eigvalsh(g @ g.T) for g in np.moveaxis(np.array(loadings), 2, 0)]
    return np.sqrt((np.array(scores) ** 2).sum(axis=0)), np.array(
        [s.sum() ** 2 / (s**2).sum() for s in spectra]
    )


def clustered_mean(values: Any, groups: Any) -> tuple[float, float]:
    [error], [df] = cr2(np.ones((len(values), 1)), values - values.mean(), groups)
    return error, stats.t.ppf(0.975, df)


def rates(table: Any, _: Row) -> list[Row]:
    rows = []
    for _agent, own in table.groupby("agent"):
        n, rate = len(own), own.solved.mean()
        error, t = clustered_mean(own.solved.to_numpy(float), own.repo.to_numpy())
        size = min(n, rate * (1 - rate) / error**2 * (Z / t) ** 2)
        bounds = [
            *proportion_confint(rate * n, n, method="wilson"),
            *proportion_confint(rate * size, size, method="wilson"),
        ]
        rows.append({"rate": rate, **dict(zip(["low", "high", "clustered_low", "clustered_high"], bounds))})
    return rows


def pass_at(table: Any, ask: Row) -> list[Row]:
    cells = table.groupby(["agent", "problem_id"]).solved.agg(["size", "sum"])
    return [{"rate": stats.hypergeom.sf(0, cells["size"], cells["sum"], k).mean()} for k in ask["k"]]


def by_submission(table: Any, ask: Row) -> list[Row]:
    return [{"rate": (table.solved_at_submission <= n).mean()} for n in ask["n"]]


def compare(table: Any, ask: Row) -> Row:
    a, b = (table[table.agent == name].set_index("problem_id") for name in ask["agents"])
    change = b.solved.to_numpy(float) - a.solved.to_numpy(float)
    counts = pd.crosstab(a.solved, b.solved).to_numpy()
    p12, p21 = (counts[0, 1] + 0.5) / (len(a) + 2), (counts[1, 0] + 0.5) / (len(a) + 2)
    half = Z * math.sqrt((p12 + p21 - (p12 - p21) ** 2) / (len(a) + 2))
    error, t = clustered_mean(change, a.repo.to_numpy())
    gap, discordance = abs(change.mean()), (change**2).mean()

    def power(n: float) -> Any:
        return stats.norm.cdf(
            (gap * math.sqrt(n) - Z * math.sqrt(discordance)) / math.sqrt(discordance - gap**2)
        )

    gains = []
    for first, second in [(a.solved, b.solved), (a.solved & ~b.solved, b.solved & ~a.solved)]:
        groups = [(b[metric][second], a[metric][first]) for metric in ask["metrics"]]
        tests = [stats.mannwhitneyu(*pair) for pair in groups]
        adjusted = multipletests([test.pvalue for test in tests], method="holm")[1]
        for (x, y), test, holm in zip(groups, tests, adjusted):
            d = stats.ttest_ind(x, y).statistic * math.sqrt(1 / len(x) + 1 / len(y))
            gains.append(
                {"u": test.statistic, "p": test.pvalue, "p_holm": holm, "cohens_d": d, "median_b": x.median()}
            )
    return {
        "p": mcnemar(counts, exact=True).pvalue,
        "difference": {
            "estimate": change.mean(),
            "low": p12 - p21 - half,
            "high": p12 - p21 + half,
            "clustered_low": min(p12 - p21 - half, change.mean() - t * error),
            "clustered_high": max(p12 - p21 + half, change.mean() + t * error),
        },
        "pairs_needed": math.ceil(optimize.brentq(lambda n: power(n) - 0.8, 1, 1e9)),
        "a": {"cost_per_solve": a.cost.sum() / a.solved.sum()},
        "output_token_inflation": b.output_tokens.sum() / a.output_tokens.sum(),
        "gains": gains,
    }


def sign_flip(table: Any, ask: Row) -> Row:
    a, b = (table[table.agent == name].groupby("problem_id").solved.sum() for name in ask["agents"])
    return {
        "p": stats.permutation_test((b - a,), np.sum, permutation_type="samples", n_resamples=np.inf).pvalue
    }


def regression(table: Any, ask: Row) -> Row:
    features = pd.DataFrame({"size": np.log(table.code_line_count), "harmonic": table.harmonic})
    features = (features - features.mean()) / features.std()
    agents = pd.get_dummies(table.agent, dtype=float)
    if ask["interactions"] == "features":
        features["both"] = features["size"] * features.harmonic
    slopes = (
        [features.mul(agents[name], axis=0) for name in agents]
        if ask["interactions"] == "agent"
        else [features]
    )
    x, y = pd.concat([agents, *slopes], axis=1).to_numpy(), table.solved.to_numpy(float)
    groups = pd.factorize(table[ask["cluster"]])[0]
    fit = sm.Logit(y, x).fit(disp=0, tol=1e-12, cov_type="cluster", cov_kwds={"groups": groups})
    errors, dfs = fit.bse, np.full(x.shape[1], groups.max())
    if ask["cluster"] == "repo":
        root = np.sqrt(fit.predict() * (1 - fit.predict()))
        errors, dfs = cr2(x * root[:, None], (y - fit.predict()) / root, groups)
    rows = [
        {
            "odds_ratio": math.exp(estimate),
            "se": error,
            "df": df,
            "p": 2 * stats.t.sf(abs(estimate / error), df),
            "high": math.exp(estimate + stats.t.ppf(0.975, df) * error),
        }
        for estimate, error, df in zip(fit.params, errors, dfs)
    ]
    return {"rows": rows, "fit": {"log_likelihood": fit.llf, "bic": fit.bic}}


def curve(table: Any, ask: Row) -> list[Row]:
    """The fit, and the band that clustered errors give it, which a bootstrap should come near."""
    groups = {"groups": pd.factorize(table.problem_id)[0]}
    fit = sm.Logit(table.solved.astype(float), sm.add_constant(table.harmonic)).fit(
        disp=0, cov_type="cluster", cov_kwds=groups
    )
    frame = fit.get_prediction(sm.add_constant(np.array(ask["x"]))).summary_frame()
    return [{"rate": row.predicted, "low": row.ci_lower, "high": row.ci_upper} for row in frame.itertuples()]


def horizons(table: Any, ask: Row) -> Row:
    """Centres x at a value, so that the intercept's t test says whether the rate there is the level."""
    x, y = np.log(table.code_line_count.to_numpy(float)), table.solved.to_numpy(float)
    groups = pd.factorize(table[ask["cluster"]])[0]
    fit = sm.Logit(y, sm.add_constant(x)).fit(
        disp=0, tol=1e-12, cov_type="cluster", cov_kwds={"groups": groups}
    )
    (a, b), root = fit.params, np.sqrt(fit.predict() * (1 - fit.predict()))

    def errors(at: float) -> Any:
        if ask["cluster"] == "repo":
            return cr2(sm.add_constant(x - at) * root[:, None], (y - fit.predict()) / root, groups)
        return fit.t_test([[1, at], [0, 1]]).sd, [groups.max()] * 2

    def horizon(level: float) -> Row:
        value = (special.logit(level) - a) / b
        t = stats.t.ppf(0.975, errors(value)[1][0])

        def gap(at: float) -> Any:
            return abs(b * (at - value)) - t * errors(at)[0][0]

        ends = [
            math.exp(optimize.brentq(gap, value, end)) if gap(end) > 0 else None for end in [x.min(), x.max()]
        ]
        return dict(zip(["value", "low", "high"], [math.exp(value), *ends]))

    (_, error), (_, df) = errors(0)
    half = stats.t.ppf(0.975, df) * error
    slope = {"odds_ratio": 2**b, "low": (b - half) * math.log(2), "p": 2 * stats.t.sf(abs(b / error), df)}
    return {"slopes": [slope], "horizons": [horizon(0.5), horizon(0.8)]}


def corpus(table: Any, ask: Row) -> Row:
    distributions = [
        {"n": own.count(), "mean": own.mean(), "sd": own.std(), "q1": own.quantile(0.25), "max": own.max()}
        for name in ask["metrics"]
        for own in [table[name], *(table[name][table.repo == repo] for repo in ask["repos"])]
    ]
    rows = []
    for scope in ["all", "within", "between"]:
        for first, second in ((x, y) for x in ask["metrics"] for y in ask["metrics"] if x != y):
            both = table.set_index("repo")[[first, second]]
            both = (both.groupby("repo").mean() if scope == "between" else both).dropna()
            ranks = both.rank()
            if scope == "within":
                repos = both.groupby("repo")
                both = both - repos.transform("mean")
                ranks = (repos.rank() - 0.5) / repos.transform("count")
            rows.append(
                {"n": len(both), "pearson": both.corr().iat[0, 1], "spearman": ranks.corr().iat[0, 1]}
            )
    return {"distributions": distributions, "correlations": rows}


def correlations(table: Any, ask: Row) -> list[Row]:
    problems = table.rename(columns={"solved": "solve_rate"}).groupby("problem_id")
    columns = {
        **{name: problems[name].first() for name in ask["metrics"]},
        "solve_rate": problems.solve_rate.mean(),
    }
    rows = []
    for first, second in ((x, y) for x in columns for y in columns if x != y):
        both = pd.DataFrame({"x": columns[first], "y": columns[second]}).dropna()
        linear, ranked = stats.pearsonr(both.x, both.y), stats.spearmanr(both.x, both.y)
        rows.append(
            {
                "n": len(both),
                "pearson": linear[0],
                "pearson_p": linear[1],
                "spearman": ranked[0],
                "spearman_p": ranked[1],
            }
        )
    return rows


def irt(table: Any, ask: Row) -> Row:
    (agent, agents), (problem, problems) = (
        pd.factorize(table[name], sort=True) for name in ["agent", "problem_id"]
    )
    a, p, y = len(agents), len(problems), table.solved.to_numpy(float)
    precision = np.array([1 / 9] * (a + p) + [4.0] * (p if ask["two"] else 0))

    def linear(v: Any) -> tuple[Any, Any]:
        slope = np.exp(v[a + p :])[problem] if ask["two"] else np.ones(len(y))
        eta = slope * (v[agent] - v[a + problem])
        jacobian, rows = np.zeros((len(y), len(v))), np.arange(len(y))
        jacobian[rows, agent], jacobian[rows, a + problem] = slope, -slope
        if ask["two"]:
            jacobian[rows, a + p + problem] = eta
        return eta, jacobian

    def loss(v: Any) -> tuple[Any, Any]:
        eta, jacobian = linear(v)
        value = np.sum(np.logaddexp(0, eta) - y * eta) + precision @ v**2 / 2
        return value, jacobian.T @ (special.expit(eta) - y) + precision * v

    mode = optimize.minimize(
        loss, np.zeros(len(precision)), jac=True, method="BFGS", options={"gtol": 1e-8}
    ).x
    eta, jacobian = linear(mode)
    weights = special.expit(eta) * special.expit(-eta)
    errors = np.sqrt(np.diag(np.linalg.inv(jacobian.T * weights @ jacobian + np.diag(precision))))
    slopes = np.exp(mode[a + p :])
    return {"values": [*mode[: a + p], *slopes], "errors": [*errors[: a + p], *(slopes * errors[a + p :])]}


def ridge(_: Any, ask: Row) -> Row:
    """Refits without each row in turn, for each penalty."""
    x, y = sm.add_constant(np.array(ask["columns"]).T), np.array(ask["target"])

    def weights(rows: Any, penalty: float) -> Any:
        alpha = np.array([0] + [penalty / rows.sum()] * (x.shape[1] - 1))
        return sm.OLS(y[rows], x[rows]).fit_regularized(alpha=alpha, L1_wt=0).params

    def error(penalty: float) -> Any:
        return sum(
            (y[row] - x[row] @ weights(np.arange(len(y)) != row, penalty)) ** 2 for row in range(len(y))
        )

    best = min(ask["penalties"], key=error)
    intercept, *rest = weights(np.ones(len(y), bool), best)
    return {"penalty": best, "intercept": intercept, "weights": rest}


def two_samples(_: Any, ask: Row) -> list[Row]:
    tests = [stats.mannwhitneyu(a, b) for a, b in ask["pairs"]]
    return [{"u": test.statistic, "p": test.pvalue} for test in tests]


def scoring(table: Any, ask: Row) -> Row:
    chance, y = np.array(ask["chances"]), table.solved.to_numpy()
    gaps = pd.Series(chance - y).groupby(np.floor(chance * 10)).sum()
    area = stats.mannwhitneyu(chance[y], chance[~y]).statistic / y.sum() / (~y).sum()
    return {"auc": area, "brier": np.mean((chance - y) ** 2), "error": gaps.abs().sum() / len(y)}


def tails(_: Any, ask: Row) -> Row:
    return {
        "normal": [stats.norm.sf(z) for z in ask["z"]],
        "t": [2 * stats.t.sf(t, df) for t, df in ask["t"]],
        "t95": [stats.t.ppf(0.975, df) for _t, df in ask["t"]],
        "mcnemar": [mcnemar([[0, a], [b, 0]], exact=True).pvalue for a, b in ask["discordant"]],
    }


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        answer = globals()[request["method"]](pd.DataFrame(request["rows"]), request)
        print(json.dumps(answer, default=float), flush=True)
