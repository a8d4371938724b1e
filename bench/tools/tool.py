"""What the benchmarks need of a code-graph tool, Codelore or a rival."""

import os
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Self

from bench.tools.mcp import McpClient, Question


class Tool(ABC):
    """One tool on one repository, with a home folder of its own under `scratch`."""

    name: str

    def __init__(self, root: Path, scratch: Path) -> None:
        self.root = root
        self.home = scratch / f"home-{type(self).__name__}-{root.name}"
        self.home.mkdir(exist_ok=True)
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "LANG": "C.UTF-8"}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def run(self, *arguments: str | Path) -> str:
        done = subprocess.run(
            [*self.command(), *arguments],
            cwd=self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if done.returncode != 0:
            raise RuntimeError(f"{self.name} {arguments} failed: {done.stderr}")
        return done.stdout

    def connect(self) -> McpClient:
        return McpClient([*self.command(), *self.mcp_arguments()], self.root, self.env)

    def stop(self) -> None:  # noqa: B027
        """Ends whatever the tool left running."""

    @abstractmethod
    def command(self) -> list[str | Path]: ...

    @abstractmethod
    def mcp_arguments(self) -> list[str]: ...

    @abstractmethod
    def index(self) -> None: ...

    @abstractmethod
    def data_folder(self) -> Path: ...

    @abstractmethod
    def callers(self, symbol: str) -> Question: ...

    @abstractmethod
    def search(self, name: str) -> Question: ...

    @abstractmethod
    def context(self, task: str) -> Question | None:
        """None if the tool takes no task in plain words."""
