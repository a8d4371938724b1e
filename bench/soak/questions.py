"""Calls of every tool, about symbols and files that the repository has."""

import json
import random
import re

from bench.tools.codelore import Codelore
from bench.tools.mcp import Question

SUBJECTS = """MATCH (caller:Function)-[:CALLS]->(f:Function)
WHERE f.filePath ENDS WITH '.py' AND f.name <> '__init__'
RETURN DISTINCT f.name, f.filePath, f.startLine ORDER BY f.name LIMIT 2000"""


class Questions:
    def __init__(self, codelore: Codelore, chance: random.Random) -> None:
        self.chance = chance
        self.subjects = json.loads(codelore.run("query", SUBJECTS, "--json"))["rows"]
        self.waiting: list[Question] = []

    def next(self) -> Question:
        """Goes through all kinds of call in turn, so that equal times have an equal load."""
        if not self.waiting:
            self.waiting = self.about(*self.chance.choice(self.subjects))
            self.chance.shuffle(self.waiting)
        return self.waiting.pop()

    def about(self, name: str, path: str, line: int) -> list[Question]:
        symbol = f"{path}:{line}"
        words = " ".join(re.findall("[a-z]+", name)) or name
        task = f"how does {words} work"
        cypher = "MATCH (a)-[:CALLS]->(f:Function {name: $name}) RETURN a.name LIMIT 20"
        note = f"We keep `{name}` simple, as decided in meeting {self.chance.randrange(10**6)}"
        return [
            ("explore", {"task": task, "mode": self.chance.choice(["short", "deep"])}),
            ("relations", {"symbol": symbol, "direction": "both"}),
            ("relations", {"symbol": symbol, "direction": "references", "rev": "HEAD"}),
            ("impact", {"symbol": symbol}),
            ("search", {"action": "find", "query": words, "searchScope": "all"}),
            ("search", {"action": "context", "file": path}),
            ("search", {"action": "text", "query": name}),
            ("codebase", {"action": "status"}),
            ("codebase", {"action": "source", "path": path}),
            ("codebase", {"action": "diff"}),
            ("codebase", {"action": "mark", "name": f"soak-{self.chance.randrange(3)}"}),
            ("codebase", {"action": "log", "symbol": symbol}),
            ("query", {"cypher": cypher, "params": {"name": name}}),
            ("knowledge", {"action": "store", "text": note, "about": [symbol]}),
            ("knowledge", {"action": "recall", "text": words}),
            ("codelens_triage", {"task": task}),
            ("codelens_search", {"query": name}),
            ("codelens_context", {"task": task}),
            ("codelens_impact", {"symbol": symbol}),
            ("codelens_relations", {"symbol": symbol}),
            ("codelens_node", {"symbol": symbol, "with_snippet": True}),
            ("codelens_text_search", {"query": name, "fileFilter": path}),
            ("codelens_files", {}),
            ("codelens_dependencies", {}),
            ("codelens_affected", {"files": [path]}),
            ("codelens_status", {}),
            ("codelens_clear_config", {}),
            ("search_code", {"query": name}),
        ]
