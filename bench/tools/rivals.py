"""Drives two other code-graph tools from npm, with their telemetry and update checks off.

Both write into the repository, so give them a copy.
"""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from bench.folders import cache_folder
from bench.tools.mcp import Question
from bench.tools.tool import Tool


class Rival(Tool):
    version: str
    script: str
    database: str
    # Selects the caller's file, the target's file and the target's name of each call edge.
    calls_query: str

    def __init__(self, root: Path, scratch: Path) -> None:
        super().__init__(root, scratch)
        self.env |= {
            "CI": "1",
            "CODEGRAPH_NO_DOWNLOAD": "1",
            "CODEGRAPH_NO_UPDATE_CHECK": "1",
            "CODEGRAPH_TELEMETRY": "0",
            "DO_NOT_TRACK": "1",
            "NO_UPDATE_CHECK": "1",
        }
        self.prefix = cache_folder(f"rivals/{self.name}@{self.version}")
        if not (self.prefix / "package-lock.json").exists():
            self.install()

    def install(self) -> None:
        # Native modules must compile against the Node that will load them.
        node = Path(shutil.which("node") or "node").resolve().parent.parent
        subprocess.run(
            ["npm", "install", "--silent", "--prefix", self.prefix, f"{self.name}@{self.version}"],
            env={**os.environ, "npm_config_nodedir": str(node), "DO_NOT_TRACK": "1"},
            check=True,
        )

    def command(self) -> list[str | Path]:
        return ["node", self.prefix / "node_modules" / self.name / self.script]

    def data_folder(self) -> Path:
        return self.root / ".codegraph"

    def call_edges(self) -> set[tuple[str, str, str]]:
        with closing(sqlite3.connect(self.data_folder() / self.database)) as database:
            rows = database.execute(self.calls_query).fetchall()
        return {(caller, target, name.rsplit(".", 1)[-1]) for caller, target, name in rows}


class Optave(Rival):
    name = "@optave/codegraph"
    version = "3.11.2"
    script = "dist/cli.js"
    database = "graph.db"
    calls_query = """
        SELECT caller.file, target.file, target.name FROM edges
        JOIN nodes caller ON caller.id = source_id JOIN nodes target ON target.id = target_id
        WHERE edges.kind = 'calls'"""

    def mcp_arguments(self) -> list[str]:
        return ["mcp"]

    def index(self) -> None:
        self.run("build", ".")

    def callers(self, symbol: str) -> Question:
        return "query", {"name": symbol, "depth": 1}

    def search(self, name: str) -> Question:
        return "where", {"target": name}

    def context(self, task: str) -> None:
        return None


class ColbyMcHenry(Rival):
    name = "@colbymchenry/codegraph"
    version = "1.6.1"
    script = "npm-shim.js"
    database = "codegraph.db"
    calls_query = """
        SELECT caller.file_path, target.file_path, target.name FROM edges
        JOIN nodes caller ON caller.id = source JOIN nodes target ON target.id = target
        WHERE edges.kind IN ('calls', 'instantiates')"""

    def __init__(self, root: Path, scratch: Path) -> None:
        super().__init__(root, scratch)
        self.env |= {
            "CODEGRAPH_MCP_TOOLS": "explore,search,callers",
            # Its shared process would otherwise outlive the benchmark.
            "CODEGRAPH_DAEMON_IDLE_TIMEOUT_MS": "1000",
        }

    def mcp_arguments(self) -> list[str]:
        return ["serve", "--mcp"]

    def index(self) -> None:
        self.run("init", ".")

    def callers(self, symbol: str) -> Question:
        return "codegraph_callers", {"symbol": symbol}

    def search(self, name: str) -> Question:
        return "codegraph_search", {"query": name}

    def context(self, task: str) -> Question:
        return "codegraph_explore", {"query": task}


RIVALS: list[type[Rival]] = [Optave, ColbyMcHenry]
