#!/usr/bin/env python3
"""run-page.py PAGE: runs the examples of a page of the manual, in order, in one shell.

An `sh` block must succeed. In a `console` block a line that starts with "$ " is a command, and the
lines after it are what that must print; "…" there stands for any text, or on a line of its own for
any lines. A `shell` block needs more than a test has, and is left out.
"""
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.M)


@dataclass
class Example:
    command: str
    output: str | None = None


def read_examples(page: str) -> list[Example]:
    examples = []
    for kind, text in BLOCK.findall(page):
        if kind == "sh":
            examples.append(Example(text))
        elif kind == "console":
            pieces = COMMAND.split(text)[1:]
            examples += [Example(*pair) for pair in zip(pieces[::2], pieces[1::2])]
    return examples


def fits(actual: str, shown: str) -> bool:
    pattern = "".join(
        r"(?:.*\n)*" if line == "…" else ".*".join(map(re.escape, line.split("…"))) + "\n"
        for line in shown.splitlines())
    return re.fullmatch(pattern, re.sub(r" +$", "", actual, flags=re.M)) is not None


def run(examples: list[Example], folder: Path) -> bool:
    script = "".join(f"{{\n{example.command}\n}} >'{folder}/{number}'\n"
                     for number, example in enumerate(examples))
    (folder / "script").write_text(script, encoding="utf-8")
    succeeded = subprocess.call(["bash", "-exo", "pipefail", folder / "script"]) == 0

    for number, example in enumerate(examples):
        file = folder / str(number)
        if example.output is None or not file.exists():
            continue
        actual = file.read_text(encoding="utf-8")
        if not fits(actual, example.output):
            print(f"The page says that `{example.command}` prints\n{example.output}"
                  f"but it printed\n{actual}")
            succeeded = False
    return succeeded


def main() -> int:
    examples = read_examples(Path(sys.argv[1]).read_text(encoding="utf-8"))
    if not examples:
        sys.exit(f"{sys.argv[1]} has no examples")
    with tempfile.TemporaryDirectory() as folder:
        return 0 if run(examples, Path(folder)) else 1


if __name__ == "__main__":
    sys.exit(main())
