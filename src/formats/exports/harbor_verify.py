"""Grades an exported task: the agent's source, under the original tests and configuration, by test id."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
# Files that pytest or Python obey without being asked, and tests of the agent's own.
NOT_SOURCE = re.compile(r"conftest\.py|(site|user)customize\.py|test_.*\.py|.*_test\.py")


def lay_source(app: Path, tree: Path, sources: list[str]) -> None:
    """The source files, and what the build or the agent added to their packages."""
    packages = {Path(path).parent for path in sources if path.endswith("/__init__.py")}
    added = [
        file.relative_to(app)
        for package in packages
        for file in (app / package).rglob("*")
        if file.suffix in (".py", ".so") and not NOT_SOURCE.fullmatch(file.name)
    ]
    for path in [*map(Path, sources), *added]:
        if (app / path).is_file() and not (tree / path).exists():
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(app / path, tree / path)


def run_tests(scratch: Path, check: dict[str, Any]) -> None:
    tree = scratch / "repo"
    shutil.copytree(HERE / "plugin", scratch / "plugin")
    (scratch / "io").mkdir()
    (scratch / "io" / "roots").write_text("\n".join(check["roots"]), encoding="utf-8")
    (scratch / "io" / "request.json").write_text(json.dumps(check["request"]), encoding="utf-8")
    (scratch / "io" / "events.jsonl").touch()
    for name in set(re.findall(r"\.?\bvenv(?=/bin/)", check["command"])):
        if not (tree / name).exists():
            (tree / name).symlink_to(sys.prefix)
    paths = [scratch / "plugin", *(tree / root for root in check["roots"])]
    env = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(map(str, paths)),
        "PYTHONHASHSEED": "0",
        "PYTEST_ADDOPTS": "-p breakpoint_plugin.hooks",
    }
    command = ["bash", "-c", check["command"]]
    with subprocess.Popen(command, cwd=tree, env=env, start_new_session=True) as tests:
        with contextlib.suppress(subprocess.TimeoutExpired):
            tests.wait(check["timeout"])
        with contextlib.suppress(ProcessLookupError):
            os.killpg(tests.pid, signal.SIGKILL)


def passed_ids(events: Path) -> set[str]:
    """A test that runs twice passes only if both runs pass."""
    passed: dict[str, bool] = {}
    for line in events.read_text(encoding="utf-8").splitlines():
        with contextlib.suppress(ValueError):
            event = json.loads(line)
            if event["event"] == "test":
                passed[event["id"]] = passed.get(event["id"], True) and event["outcome"] == "passed"
    return {test for test, has_passed in passed.items() if has_passed}


def main(app: Path, logs: Path) -> None:
    check = json.loads((HERE / "check.json").read_text(encoding="utf-8"))
    request = check["request"]
    logs.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        if (HERE / "tree").exists():
            shutil.copytree(HERE / "tree", scratch / "repo", symlinks=True)
        lay_source(app, scratch / "repo", request["sources"])
        run_tests(scratch, check)
        passed = passed_ids(scratch / "io" / "events.jsonl")
    graded = [request["tests"][position] for position in request["graded"]]
    failing = [test for test in graded if test not in passed]
    print(f"{len(graded) - len(failing)} of {len(graded)} graded tests pass.", *failing[:30], sep="\n")
    (logs / "reward.txt").write_text("0\n" if failing else "1\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
