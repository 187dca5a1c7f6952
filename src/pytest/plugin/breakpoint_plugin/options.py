"""Undoes the repository's own options where they would change the tests' order or outcome."""

from __future__ import annotations

import os
import re

import pytest

# These belong to plugins that may not be installed, so they leave the arguments before pytest parses them.
_WITH_VALUE = re.compile(
    r"-n|--(numprocesses|maxprocesses|dist|tx|max-worker-restart|reruns|reruns-delay|only-rerun|html"
    r"|cov|cov-(report|config|fail-under|context|precision)"
    r"|randomly-seed|random-order-(bucket|seed))"
)
_ALONE = re.compile(
    r"-n\w+|-d|--(no-cov.*|cov-.*|randomly-.*|random-order|reverse|testmon.*|self-contained-html"
    r"|mypy|flake8|black|ruff|ruff-format|pylint|isort|pycodestyle)"
)
_BLOCKED_PLUGINS = (
    "randomly",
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
}


def strip_arguments(config: pytest.Config, args: list[str]) -> None:
    kept: list[str] = []
    values: list[str] = []
    wants_value = False
    for arg in args:
        name, equals, _ = arg.partition("=")
        if wants_value and not arg.startswith("-"):
            values.append(arg)
        elif not _WITH_VALUE.fullmatch(name) and not _ALONE.fullmatch(name):
            kept.append(arg)
        wants_value = not equals and _WITH_VALUE.fullmatch(name) is not None
    args[:] = kept
    early = config.known_args_namespace
    early.file_or_dir = [path for path in early.file_or_dir if path not in values or path in kept]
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
    if hasattr(config.option, "hypothesis_seed"):
        config.option.hypothesis_seed = os.environ.get("PYTHONHASHSEED", "0")
