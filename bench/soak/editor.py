"""Changes a working tree as a developer does, and keeps its size steady."""

import random
from pathlib import Path

from bench.git import git

FILES_IN_WORK = 60
MOST_NEW_FILES = 10
BRANCHES = ["soak-a", "soak-b", "soak-c"]
MARKER = "\n\ndef soak_"


class Editor:
    """Each change returns the name of a function that must now be found, if there is one."""

    def __init__(self, root: Path, chance: random.Random) -> None:
        self.root = root
        self.chance = chance
        self.serial = 0
        sources = [file for file in sorted(root.rglob("*.py")) if b"\ndef " in file.read_bytes()]
        self.files = chance.sample(sources, min(FILES_IN_WORK, len(sources)))
        git(root, "checkout", "--quiet", "-B", BRANCHES[0])
        for branch in BRANCHES[1:]:
            git(root, "branch", "--force", branch)

    def new_files(self) -> list[Path]:
        return sorted(self.root.glob("soak_folder_*/*.py"))

    def new_path(self) -> Path:
        self.serial += 1
        folder = self.root / f"soak_folder_{self.serial}"
        folder.mkdir()
        return folder / f"module_{self.serial}.py"

    def write_function(self, file: Path, before: str) -> str:
        self.serial += 1
        name = f"soak_{self.serial}"
        file.write_text(f"{before}{MARKER}{self.serial}(marker_of_{name}):\n    return 1\n")
        return name

    def edit(self) -> str:
        file = self.chance.choice(self.files)
        return self.write_function(file, file.read_text().split(MARKER)[0])

    def create(self) -> str | None:
        if len(self.new_files()) >= MOST_NEW_FILES:
            self.delete()
        return self.write_function(self.new_path(), "import os\n")

    def delete(self) -> None:
        for file in self.new_files()[:1]:
            file.unlink()
            file.parent.rmdir()

    def rename(self) -> None:
        for file in self.new_files()[-1:]:
            file.rename(self.new_path())
            file.parent.rmdir()

    def commit(self) -> None:
        git(self.root, "add", "--all")
        git(self.root, "commit", "--quiet", "--allow-empty", "--message", f"Change {self.serial}")

    def switch_branch(self) -> None:
        self.commit()
        git(self.root, "checkout", "--quiet", self.chance.choice(BRANCHES))

    def change(self) -> str | None:
        weights = {
            self.edit: 80,
            self.create: 6,
            self.delete: 3,
            self.rename: 5,
            self.commit: 4,
            self.switch_branch: 2,
        }
        return self.chance.choices(list(weights), list(weights.values()))[0]()
