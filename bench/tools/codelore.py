"""Drives the Codelore binary that ./dev built."""

import json
import os
from pathlib import Path
from typing import Any

from bench.tools.mcp import Question
from bench.tools.tool import Tool


class Codelore(Tool):
    name = "Codelore"

    def __init__(self, root: Path, scratch: Path) -> None:
        super().__init__(root, scratch)
        self.env["CODELORE_DATA_DIR"] = str(self.data_folder())

    def command(self) -> list[str | Path]:
        return [os.environ["CODELORE_BINARY"]]

    def mcp_arguments(self) -> list[str]:
        return ["mcp"]

    def index(self) -> None:
        self.run("index")

    def stop(self) -> None:
        self.run("stop")

    def data_folder(self) -> Path:
        return self.home / "data"

    def callers(self, symbol: str) -> Question:
        return "relations", {"symbol": symbol, "direction": "callers"}

    def search(self, name: str) -> Question:
        return "search", {"action": "find", "query": name}

    def context(self, task: str) -> Question:
        return "explore", {"task": task}

    def export(self, *arguments: str) -> dict[str, Any]:
        graph: dict[str, Any] = json.loads(self.run("export", *arguments))
        return graph
