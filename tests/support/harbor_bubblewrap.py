"""A Harbor environment that needs no Docker engine. It runs the steps of a task's Dockerfile in bubblewrap.

    harbor run --env harbor_bubblewrap:Bubblewrap --ek images=FOLDER ...

This machine's /usr and /etc, read-only, stand in for the base image. Every other folder belongs to the trial.
Commands have no network, except while the image is built. CPU and memory limits are not applied.
"""

from __future__ import annotations

import asyncio
import contextlib
import json
import os
import shlex
import shutil
import signal
import tempfile
from pathlib import Path
from string import Template
from typing import Any

from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities

OWN_FOLDERS = ("usr/local", "etc/profile.d")
BASE_PATH = "/usr/local/bin:/usr/local/sbin:/usr/sbin:/usr/bin:/sbin:/bin"


class Bubblewrap(BaseEnvironment):
    def __init__(self, *args: Any, images: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.images = Path(images)
        self.root: Path | None = None
        self.variables = {"PATH": BASE_PATH, "HOME": "/root"}
        self.workdir = "/"

    @staticmethod
    def type() -> str:
        return "bubblewrap"

    @property
    def capabilities(self) -> EnvironmentCapabilities:
        return EnvironmentCapabilities(disable_internet=True)

    def _validate_definition(self) -> None:
        (self.environment_dir / "Dockerfile").stat()

    def _outside(self, path: str) -> Path:
        assert self.root
        return self.root / path.lstrip("/")

    async def _run(self, words: list[str], cwd: str, env: dict[str, str], online: bool = False) -> ExecResult:
        mounts = ["--bind", str(self.root), "/", "--dev", "/dev", "--proc", "/proc"]
        mounts += ["--ro-bind", "/usr", "/usr", "--ro-bind", "/etc", "/etc"]
        for folder in OWN_FOLDERS:
            mounts += ["--bind", str(self._outside(folder)), f"/{folder}"]
        process = await asyncio.create_subprocess_exec(
            shutil.which("bwrap") or "bwrap",
            *mounts,
            *([] if online else ["--unshare-net"]),
            *("--unshare-user", "--uid", "0", "--gid", "0", "--chdir", cwd, *words),
            env={**self.variables, **env},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            output, _ = await process.communicate()
        except asyncio.CancelledError:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
        return ExecResult(stdout=output.decode(errors="replace"), return_code=await process.wait())

    def _make_base(self, image: str) -> None:
        for folder in (*OWN_FOLDERS, "usr/local/bin", "root", "tmp", "logs/agent", "logs/verifier"):
            self._outside(folder).mkdir(parents=True, exist_ok=True)
        for name in ("bin", "sbin", "lib", "lib64"):
            self._outside(name).symlink_to(f"usr/{name}")
        python = Path("/usr/bin", image.replace(":", "")).resolve(strict=True)
        self._outside("usr/local/bin/python").symlink_to(python)

    async def _build_step(self, word: str, rest: str) -> None:
        if word == "FROM":
            self._make_base(rest)
        elif word == "WORKDIR":
            self._outside(rest).mkdir(parents=True, exist_ok=True)
        elif word == "COPY":
            name, target = rest.split()
            source = self.environment_dir / name
            await (self.upload_dir if source.is_dir() else self.upload_file)(source, target)
        elif word == "RUN":
            words = json.loads(rest) if rest.startswith("[") else ["/bin/sh", "-c", rest]
            index = {name: value for name, value in os.environ.items() if name.startswith(("PIP_", "SSL_"))}
            done = await self._run(words, self.workdir, index, online=True)
            if done.return_code:
                raise RuntimeError(f"RUN {rest} failed:\n{done.stdout}")
        elif word != "ENV":
            raise NotImplementedError(word)

    async def start(self, force_build: bool) -> None:
        self.images.mkdir(parents=True, exist_ok=True)
        self.root = Path(tempfile.mkdtemp(dir=self.images))
        image = self.images / self.environment_id
        is_built = image.exists()
        for line in (self.environment_dir / "Dockerfile").read_text().splitlines():
            word, _, rest = line.partition(" ")
            if not is_built:
                await self._build_step(word, rest)
            if word == "WORKDIR":
                self.workdir = rest
            elif word == "ENV":
                for pair in shlex.split(Template(rest).substitute(self.variables)):
                    name, _, value = pair.partition("=")
                    self.variables[name] = value
        source, target = (image, self.root) if is_built else (self.root, image)
        shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)

    async def stop(self, delete: bool) -> None:
        if self.root:
            # Terminus leaves a tmux server behind. Its socket is in the trial's own /tmp.
            await self.exec("tmux kill-server")
            shutil.rmtree(self.root, ignore_errors=True)
            self.root = None

    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        running = self._run(["bash", "-c", command], cwd or self.workdir, self._merge_env(env) or {})
        return await asyncio.wait_for(running, timeout_sec)

    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        self._outside(target_path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source_path, self._outside(target_path))

    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        shutil.copytree(source_dir, self._outside(target_dir), symlinks=True, dirs_exist_ok=True)

    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        shutil.copy(self._outside(source_path), target_path)

    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        shutil.copytree(self._outside(source_dir), target_dir, symlinks=True, dirs_exist_ok=True)
