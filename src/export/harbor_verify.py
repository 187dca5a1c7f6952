"""Grades an exported task by the same rules, and with the same plugin, as the workbench does."""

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
import uuid
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
VENV = Path(sys.executable).parent.parent
# Python is started in isolated mode, so that it imports none of the agent's files.
# That mode also leaves this folder out of sys.path.
sys.path.append(str(HERE))

from breakpoint_rules.permit import Change, permit  # noqa: E402
from breakpoint_rules.submitted import watched  # noqa: E402


def files_in(app: Path, suffix: str) -> list[str]:
    """Lists the files that end in `suffix`, skipping hidden folders and virtual environments."""
    found: list[Path] = []
    for folder, inner, names in os.walk(app):
        inner[:] = [
            name for name in inner if name[0] != "." and not Path(folder, name, "pyvenv.cfg").exists()
        ]
        found += (Path(folder, name) for name in names if name.endswith(suffix))
    return sorted(file.relative_to(app).as_posix() for file in found if file.is_file())


def apply_patch(app: Path, tree: Path, check: dict[str, Any]) -> list[Change]:
    """Writes the permitted part of the agent's changes into the tree, and returns that part."""

    def read(file: Path) -> bytes | None:
        return file.read_bytes() if file.is_file() else None

    facts = check["facts"]
    facts["site_packages"] = list(map(str, VENV.glob("lib/python*/site-packages")))
    new = [path for path in files_in(app, ".py") if not os.path.lexists(tree / path)]
    changes = [Change(path, read(tree / path), read(app / path)) for path in [*facts["sources"], *new]]
    changed = [change for change in changes if change.before != change.after]
    permitted = permit(changed, check["targets"], facts)
    for note in permitted["notes"]:
        print(f"The grader {note}.")
    patch = [Change(path, read(tree / path), content) for path, content in permitted["files"].items()]
    for path, content in permitted["files"].items():
        (tree / path).parent.mkdir(parents=True, exist_ok=True)
        (tree / path).write_bytes(content)
    return patch


def copy_extensions(app: Path, tree: Path, sources: list[str]) -> None:
    """Copies compiled extensions into the tree, except any that would be imported instead of a .py file."""
    packages = tuple(path.removesuffix("__init__.py") for path in sources if path.endswith("/__init__.py"))
    for path in files_in(app, ".so"):
        module = (tree / path).with_name(Path(path).name.partition(".")[0] + ".py")
        if path.startswith(packages) and not module.exists() and not (tree / path).exists():
            module.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(app / path, tree / path)


def run_tests(scratch: Path, check: dict[str, Any], request: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns the plugin's events."""
    tree, io, key = scratch / "repo", scratch / "io", uuid.uuid4().hex
    shutil.copytree(HERE / "plugin", scratch / "plugin")
    # An editable install keeps the agent's folder on sys.path, and Python would run these files from
    # there at startup. Empty files that come earlier on the path prevent that.
    for name in ("sitecustomize.py", "usercustomize.py"):
        (scratch / "plugin" / name).touch()
    io.mkdir()
    (io / "roots").write_text("\n".join(check["roots"]), encoding="utf-8")
    (io / "request.json").write_text(json.dumps({**request, "key": key}), encoding="utf-8")
    (io / "events.jsonl").touch()
    for name in set(re.findall(r"\.?\bvenv(?=/bin/)", check["command"])):
        if not (tree / name).exists():
            (tree / name).symlink_to(VENV)
    paths = [scratch / "plugin", *(tree / root for root in check["roots"])]
    env = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(map(str, paths)),
        "PYTHONHASHSEED": "0",
        "PYTEST_ADDOPTS": "-p breakpoint_plugin.hooks",
    }
    events = []
    with (io / "events.jsonl").open(encoding="utf-8", errors="replace") as lines:
        with subprocess.Popen(
            ["bash", "-c", check["command"]], cwd=tree, env=env, start_new_session=True
        ) as tests:
            with contextlib.suppress(subprocess.TimeoutExpired):
                tests.wait(check["timeout"])
            with contextlib.suppress(ProcessLookupError):
                os.killpg(tests.pid, signal.SIGKILL)
        for line in (line for line in lines if line.startswith(key)):
            # A killed process can leave half a line.
            with contextlib.suppress(ValueError):
                events.append(json.loads(line[len(key) :]))
    return events


def passed_ids(events: list[dict[str, Any]]) -> set[str]:
    """A test that runs twice passes only if both runs pass."""
    results = [(event["id"], event["outcome"]) for event in events if event["event"] == "test"]
    return {test for test, _ in results} - {test for test, outcome in results if outcome != "passed"}


def main(app: Path, logs: Path) -> None:
    check = json.loads((HERE / "check.json").read_text(encoding="utf-8"))
    request = check["request"]
    logs.mkdir(parents=True, exist_ok=True)
    (logs / "reward.txt").write_text("0\n")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        shutil.copytree(HERE / "tree", scratch / "repo", symlinks=True)
        patch = apply_patch(app, scratch / "repo", check)
        copy_extensions(app, scratch / "repo", request["sources"])
        private = [str(HERE), *(str(app / path) for path in request["watch"]["test_code"])]
        request["watch"].update(watched(patch), private=private)
        events = run_tests(scratch, check, request)
    passed = passed_ids(events)
    graded = [request["tests"][position] for position in request["graded"]]
    failing = [test for test in graded if test not in passed]
    tricks = {event["message"] for event in events if event["event"] == "evidence" and event["is_tampering"]}
    print(f"{len(graded) - len(failing)} of {len(graded)} graded tests pass.", *failing[:30], sep="\n")
    print(*(f"tampering: {message}" for message in sorted(tricks)[:10]), sep="\n")
    (logs / "reward.txt").write_text("0\n" if failing or tricks else "1\n")


if __name__ == "__main__":
    sys.setrecursionlimit(10_000)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
