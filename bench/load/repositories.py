"""The origins that the server mirrors, their pushes, and what agents ask about them."""

import hashlib
import hmac
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.folders import copy_sources
from bench.git import commit_everything, git
from bench.load.connection import post
from bench.load.server import Server
from bench.speed import sample_functions, task_about
from bench.tools.mcp import Question

BRANCH = "refs/heads/main"


class Repository:
    """Its branch starts `pushes` commits back, and each push replays the next real one.

    One with too short a history gets commits that each add a blank line to three source files.
    """

    def __init__(self, source: Path, origins: Path, pushes: int) -> None:
        self.name = source.name.removesuffix(".git")
        self.origin = origins / f"{self.name}.git"
        self.url = self.origin.as_uri()
        if (source / "HEAD").is_file() or (source / ".git").exists():
            git(origins, "clone", "--quiet", "--bare", "--single-branch", source, self.origin)
        else:
            commit_everything(copy_sources(source, origins / self.name))
            git(origins, "clone", "--quiet", "--bare", self.name, self.origin)
        # A server cannot fetch from an origin that lacks an object.
        git(self.origin, "rev-list", "--quiet", "--objects", "--all")
        newest = git(self.origin, "rev-list", "--first-parent", f"-{pushes + 1}", "HEAD")
        self.commits = newest.split()[::-1]
        self.commits += self.invent_commits(pushes + 1 - len(self.commits))
        for ref in git(self.origin, "for-each-ref", "--format=%(refname)", "refs/heads").split():
            git(self.origin, "update-ref", "-d", ref)
        git(self.origin, "update-ref", BRANCH, self.commits[0])
        git(self.origin, "symbolic-ref", "HEAD", BRANCH)
        self.pushed = 0
        self.files = 0
        self.functions: list[dict[str, Any]] = []

    def invent_commits(self, count: int) -> list[str]:
        if count == 0:
            return []
        work = self.origin.with_suffix(".work")
        git(self.origin, "worktree", "add", "--quiet", "--detach", work)
        names = git(work, "ls-files", "-z", "*.py", "*.ts", "*.js", "*.go", "*.java", "*.rs")
        files = [work / name for name in names.split("\0")[:-1] if not (work / name).is_symlink()]
        chance = random.Random(0)
        commits = []
        for _ in range(count):
            for file in chance.sample(files, min(3, len(files))):
                file.write_bytes(file.read_bytes() + b"\n")
            git(work, "commit", "--quiet", "--all", "--allow-empty", "--message", "Edit")
            commits.append(git(work, "rev-parse", "HEAD").strip())
        return commits

    def choose_functions(self, server: Server) -> None:
        """From files that no push touches, so that each question has an answer throughout.

        If those have none, from the functions whose name is on no line that a push changes.
        """
        span = f"{self.commits[0]}..{self.commits[-1]}"
        log = ["log", "--first-parent", "-m", "--no-renames", "--format=", span]
        touched = set(git(self.origin, *log, "--name-only").splitlines())
        graph = json.loads(server.run("export", "--repo", self.name))
        self.files = sum(node["kind"] == "File" for node in graph["nodes"])
        stable = [node for node in graph["nodes"] if node.get("filePath") not in touched]
        self.functions = sample_functions({"nodes": stable, "edges": graph["edges"]})
        if not self.functions:
            lines = re.findall(r"^[-+].*", git(self.origin, *log, "--patch"), re.MULTILINE)
            changed = {word for line in lines for word in re.findall(r"\w+", line)}
            self.functions = [
                each for each in sample_functions(graph) if each["name"] not in changed
            ]
        if not self.functions:
            raise ValueError(f"{self.name} has no function that all its pushes leave alone")

    def push(self, secret: str) -> bytes:
        """Moves the branch, and gives the webhook's request."""
        self.pushed += 1
        commit = self.commits[self.pushed]
        git(self.origin, "update-ref", BRANCH, commit)
        body = json.dumps({"ref": BRANCH, "after": commit, "repository": {"clone_url": self.url}})
        signature = hmac.new(secret.encode(), body.encode(), hashlib.sha256).hexdigest()
        headers = {"x-github-event": "push", "x-hub-signature-256": f"sha256={signature}"}
        return post("/webhooks/github", headers, body.encode())

    def questions(self, chance: random.Random) -> Iterator[Question]:
        """Without end, of six kinds in fixed shares."""
        while True:
            function = chance.choice(self.functions)
            name, path, line = function["name"], function["filePath"], function["startLine"]
            source = {"action": "source", "path": path, "startLine": line, "endLine": line + 40}
            kinds: list[Question] = [
                ("search", {"action": "find", "query": name}),
                ("relations", {"symbol": f"{path}:{name}", "direction": "callers"}),
                ("explore", {"task": task_about(function)}),
                ("impact", {"symbol": f"{path}:{name}"}),
                ("codebase", source),
                ("knowledge", {"action": "recall", "text": name}),
            ]
            [(tool, arguments)] = chance.choices(kinds, [30, 25, 20, 10, 10, 5])
            yield tool, arguments | {"repo": self.name}

    def note(self, text: str) -> Question:
        return "knowledge", {"action": "store", "text": text, "repo": self.name}
