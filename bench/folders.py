"""Where benchmarks find the project and keep their files."""

import os
import shutil
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent


def cache_folder(name: str) -> Path:
    """A folder beside the toolchain that ./dev installs. It outlives the run."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("CODELORE_BUILD_CACHE") or home / "codelore-build") / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def copy_sources(source: Path, destination: Path) -> Path:
    """Copies a repository, so that a tool may write into it."""
    ignore = shutil.ignore_patterns("node_modules", ".codegraph", "target")
    shutil.copytree(source, destination, symlinks=True, ignore=ignore)
    return destination


def disk_bytes(folder: Path) -> int:
    """The space that the folder's files take on disk."""
    return sum(file.lstat().st_blocks * 512 for file in folder.rglob("*"))
