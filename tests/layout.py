#!/usr/bin/env python3
"""layout.py ROOT: holds every #include to the table of folders in docs/architecture.md.

A folder may use those that its row names in backquotes, and whatever they may use. A path with a
`*` stands for several folders, which may not use each other.
"""
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from glob import glob
from pathlib import Path

TABLE = "docs/architecture.md"
SOURCE_FOLDERS = ["include", "daemon", "plugins", "clients"]
SEARCH_PATH = ["include", "daemon", "clients", "."]

ROW = re.compile(r"^\| `([^`]+)` \| [^|]+ \| ([^|]+) \|$", re.M)
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]')


@dataclass
class Part:
    path: str  # from the root; a folder's ends with a slash
    allowed: set[str]  # the paths of those that it may use, and its own


def read_parts() -> list[Part]:
    """A row may only name those above it, so there can be no circle."""
    section = Path(TABLE).read_text(encoding="utf-8").split("\n## Folders\n")[1].split("\n## ")[0]
    by_name: dict[str, Part] = {}
    parts = []
    for pattern, may_use in ROW.findall(section):
        allowed = set()
        for name in re.findall(r"`([^`]+)`", may_use):
            if name not in by_name:
                sys.exit(f"{TABLE}: {pattern} may use {name}, which is not above it")
            allowed |= by_name[name].allowed
        paths = sorted(glob(pattern))
        if not paths:
            sys.exit(f"{TABLE}: there is no {pattern}")
        for path in paths:
            part = Part(path, allowed | {path})
            by_name[Path(path).name] = part
            parts.append(part)
    return parts


def includes_of(file: Path) -> Iterator[tuple[int, str]]:
    """The project's own files that it includes, with their line numbers."""
    folders = [str(file.parent)] + SEARCH_PATH
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        if match is None:
            continue
        candidates = (os.path.normpath(f"{folder}/{match[1]}") for folder in folders)
        found = next(filter(os.path.isfile, candidates), None)
        if found is not None:
            yield number, found


def check_file(file: Path, parts: list[Part]) -> Iterator[str]:
    part = next((part for part in parts if str(file).startswith(part.path)), None)
    if part is None:
        yield f"{file}: its folder has no row in {TABLE}"
        return
    for number, included in includes_of(file):
        if not included.startswith(tuple(part.allowed)):
            yield f"{file}:{number}: {part.path.rstrip('/')} may not use {included}: see {TABLE}"


def main() -> int:
    os.chdir(sys.argv[1])
    parts = read_parts()
    files = sorted(file for folder in SOURCE_FOLDERS for file in Path(folder).rglob("*.[ch]"))
    problems = [problem for file in files for problem in check_file(file, parts)]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
