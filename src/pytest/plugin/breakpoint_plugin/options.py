"""Undoes the repository's own options where they would change the tests' order or outcome."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

import pytest

from .channel import REQUEST

# Plugins that add a check of each file's style or types. Each has an option of the same name.
LINTERS = frozenset(
    (
        "bandit",
        "black",
        "codestyle",
        "docstyle",
        "flake8",
        "flakes",
        "isort",
        "mccabe",
        "mypy",
        "pep257",
        "pep8",
    )
) | {"pycodestyle", "pydocstyle", "pylama", "pylint", "pyright", "ruff", "ruff-format", "vulture", "yapf"}

# The plugins for these options may not be installed, so the options are removed before pytest parses them.
_WITH_VALUE = re.compile(
    r"-n|--(numprocesses|maxprocesses|dist|tx|max-worker-restart|reruns|reruns-delay|only-rerun|html"
    r"|cov|cov-(report|config|fail-under|context|precision)"
    rf"|({'|'.join(LINTERS)})-(\S*file|config|jobs|error-types|ignore|ignore-patterns)"
    r"|randomly-seed|random-order-(bucket|seed))"
)
_ALONE = re.compile(
    r"-n\w+|-d|--(no-cov.*|cov-.*|randomly-.*|random-order|reverse|testmon.*|self-contained-html"
    rf"|({'|'.join(LINTERS)})(-.+)?)"
)
_BLOCKED_PLUGINS = (
    "random_order",
    "random-order",
    "reverse",
    "sugar",
    "pytest-testmon",
    "enabler",
)

_SETTINGS = {
    "maxfail": 0,
    "continue_on_collection_errors": True,
    "lf": False,
    "failedfirst": False,
    "newfirst": False,
    "stepwise": False,
    "stepwise_skip": False,
    "usepdb": False,
    "trace": False,
    "xmlpath": None,
    "pastebin": None,
    "showlocals": False,
    "fulltrace": False,
    "tbstyle": "short",
    "color": "no",
    "benchmark_disable": True,
    "randomly_reorganize": False,
}


def _strip(config: pytest.Config, args: list[str], is_spared: Callable[[str], bool]) -> None:
    kept: list[str] = []
    values: list[str] = []
    wants_value = False
    for arg in args:
        name, equals, _ = arg.partition("=")
        takes_value = _WITH_VALUE.fullmatch(name) is not None
        is_stripped = (takes_value or _ALONE.fullmatch(name) is not None) and not is_spared(arg)
        if wants_value and not arg.startswith("-"):
            values.append(arg)
        elif not is_stripped:
            kept.append(arg)
        wants_value = is_stripped and takes_value and not equals
    args[:] = kept
    early = config.known_args_namespace
    early.file_or_dir = [path for path in early.file_or_dir if path not in values or path in kept]


def strip_unknown_arguments(config: pytest.Config, args: list[str]) -> None:
    """Takes out only the options whose plugin is not installed."""
    _, unknown = config._parser.parse_known_and_unknown_args(args)
    _strip(config, args, lambda arg: arg not in unknown)


def _is_in_baseline(arg: str) -> bool:
    """Whether a stored baseline counted this linter's checks, such as `a.py::flake-8`, as tests."""
    checks = (test_id.rpartition("::")[2].lower() for test_id in REQUEST["tests"])
    return arg[2:] in LINTERS and any(check.startswith(arg[2:7]) for check in checks)


def strip_arguments(config: pytest.Config, args: list[str]) -> None:
    early = config.known_args_namespace
    # pytest-randomly also seeds `random` before each test, and tests may depend on the project's seed.
    has_seed = hasattr(early, "randomly_seed")
    _strip(config, args, lambda arg: (has_seed and arg.startswith("--randomly-")) or _is_in_baseline(arg))
    # pytest-cov starts from this first parse.
    if getattr(early, "cov_source", None):
        early.cov_source = []
    for plugin in _BLOCKED_PLUGINS:
        config.pluginmanager.set_blocked(plugin)


def override_settings(config: pytest.Config) -> None:
    for name, value in _SETTINGS.items():
        if hasattr(config.option, name):
            setattr(config.option, name, value)
    # Baselines vary the seed to find flaky tests. Every later run uses the same one.
    seed = os.environ.get("PYTHONHASHSEED", "0")
    if hasattr(config.option, "hypothesis_seed"):
        config.option.hypothesis_seed = seed
    if getattr(config.option, "randomly_seed", None) in ("default", "last"):
        config.option.randomly_seed = int(seed)
