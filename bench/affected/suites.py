"""Runs a project's own tests, and tells which of them fail."""

import json
import os
import re
import signal
import subprocess
import tempfile
from abc import ABC, abstractmethod
from pathlib import Path
from xml.etree import ElementTree

from bench.git import git

# A test file, and a test in it.
Failure = tuple[str, str]


class UnusableRunError(Exception):
    """The run says nothing about single tests: it hung, or the code did not compile."""


class Suite(ABC):
    source_pattern: str
    test_pattern: str

    def __init__(self, root: Path, command: list[str]) -> None:
        self.root = root
        self.command = command
        self.files = git(root, "ls-files").splitlines()

    def sources(self) -> list[str]:
        aside = r"(^|/)(tests?\w*|examples?|docs?|scripts)/|\.config\.|\.d\.ts$|^setup\.py$"
        return [
            path
            for path in self.files
            if re.search(self.source_pattern, path)
            and not re.search(f"{aside}|{self.test_pattern}", path)
        ]

    def tests(self) -> list[str]:
        return [path for path in self.files if re.search(self.test_pattern, path)]

    def run(self, arguments: list[str], seconds: float) -> str:
        with subprocess.Popen(
            [*self.command, *arguments],
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            errors="replace",
            process_group=0,
        ) as process:
            try:
                return process.communicate(timeout=seconds)[0]
            except subprocess.TimeoutExpired as error:
                os.killpg(process.pid, signal.SIGKILL)
                raise UnusableRunError("timed out") from error

    def report(self, arguments: list[str], option: str, seconds: float) -> str:
        """The text of the file that `option` makes the runner write."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "report"
            self.run([*arguments, f"{option}={path}"], seconds)
            if not path.exists():
                raise UnusableRunError("the runner wrote no report")
            return path.read_text()

    @abstractmethod
    def failures(self, seconds: float) -> set[Failure]: ...


class Pytest(Suite):
    source_pattern = r"\.py$"
    test_pattern = r"(^|/)(test_[^/]*|[^/]*_test)\.py$"

    def failures(self, seconds: float) -> set[Failure]:
        arguments = ["--tb=no", "--continue-on-collection-errors", "-o", "junit_family=xunit1"]
        cases = ElementTree.fromstring(self.report(arguments, "--junitxml", seconds))
        modules = {path.removesuffix(".py").replace("/", "."): path for path in self.tests()}
        failed = set()
        for case in cases.iter("testcase"):
            if case.find("failure") is None and case.find("error") is None:
                continue
            # An inherited test's `file` is its base class's, so the class's name decides.
            name = f"{case.get('classname')}.{case.get('name')}".lstrip(".")
            owners = [path for stem, path in modules.items() if f"{name}.".startswith(f"{stem}.")]
            failed.add((owners[0] if owners else case.get("file", ""), name))
        return failed


class Vitest(Suite):
    source_pattern = r"\.tsx?$"
    test_pattern = r"\.(test|spec)\.[jt]sx?$"

    def failures(self, seconds: float) -> set[Failure]:
        report = json.loads(self.report(["run", "--reporter=json"], "--outputFile", seconds))
        failed = set()
        for file in report["testResults"]:
            names = [t["fullName"] for t in file["assertionResults"] if t["status"] == "failed"]
            if file["status"] == "failed":
                failed |= {(os.path.relpath(file["name"], self.root), n) for n in names or [""]}
        return failed

    def related(self, path: str, seconds: float) -> set[str]:
        """What `vitest related` runs. A name that matches no test spares running them."""
        arguments = ["related", path, "--run", "--reporter=json", "--testNamePattern=^\\b$"]
        report = json.loads(self.report(arguments, "--outputFile", seconds))
        return {os.path.relpath(file["name"], self.root) for file in report["testResults"]}


class GoTest(Suite):
    source_pattern = r"\.go$"
    test_pattern = r"_test\.go$"

    def failures(self, seconds: float) -> set[Failure]:
        module = re.findall(r"^module (\S+)", (self.root / "go.mod").read_text(), re.M)[0]
        declared = {
            (os.path.dirname(path), name): path
            for path in self.tests()
            for name in re.findall(r"^func (\w+)\(", (self.root / path).read_text(), re.M)
        }
        failed: set[Failure] = set()
        running: dict[str, str] = {}
        for event in map(json.loads, self.run(["-json", "./..."], seconds).splitlines()):
            if event["Action"] == "build-fail":
                raise UnusableRunError("does not compile")
            if event["Action"] == "run":
                running[event["Package"]] = event["Test"]
            if event["Action"] != "fail":
                continue
            folder = event["Package"].removeprefix(module).lstrip("/")
            if name := event.get("Test"):
                failed.add((declared[folder, name.split("/")[0]], name))
            elif not any(os.path.dirname(path) == folder for path, _ in failed):
                # The package's process ended: in the test that was running, or before any.
                if name := running.get(event["Package"]):
                    failed.add((declared[folder, name.split("/")[0]], name))
                    continue
                failed |= {(path, "") for (owner, _), path in declared.items() if owner == folder}
        return failed


SUITES: dict[str, tuple[type[Suite], str]] = {
    "python": (Pytest, "python3 -m pytest"),
    "typescript": (Vitest, "node_modules/.bin/vitest"),
    "go": (GoTest, "go test -vet=off"),
}
