"""Drives the Codelore binary that ./dev built."""

import json
import os
import subprocess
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

    def outline(self) -> dict[str, Any]:
        """The export's nodes in brief and one call of each target, for graphs of any size."""
        brief = ("id", "kind", "name", "filePath", "language", "loc", "isTest")
        nodes, called = [], set()
        command = [*self.command(), "export"]
        with subprocess.Popen(command, cwd=self.root, env=self.env, stdout=subprocess.PIPE) as run:
            for line in run.stdout or ():
                if line.startswith(b'{"id"'):
                    node = json.JSONDecoder().raw_decode(line.decode())[0]
                    nodes.append({key: node[key] for key in brief if key in node})
                elif line.startswith(b'{"kind":"CALLS"'):
                    called.add(line.split(b'"to":"')[1].split(b'"')[0].decode())
        if run.returncode != 0:
            raise RuntimeError("the export failed")
        return {"nodes": nodes, "edges": [{"kind": "CALLS", "to": target} for target in called]}
