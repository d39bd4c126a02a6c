#!/usr/bin/env python3
"""Writes the parts of the manual that follow from the product, so that they cannot fall behind.

manual.py man OXOCTL TEMPLATE   oxoctl's man page, with each verb and flag from its --help
manual.py dbus FOLDER           the D-Bus reference, as Markdown
"""
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree


def ask(*command: str) -> str:
    return subprocess.check_output(command, encoding="utf-8")


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("…", "...")


def man_page(oxoctl: str, template: str) -> str:
    lines = []
    for verb, summary in re.findall(r"^  ([a-z]+) +(.*)", ask(oxoctl, "--help"), re.M):
        usage, *rest = ask(oxoctl, verb, "--help").splitlines()[1:]
        lines += [".SS " + roff(usage.strip().replace(" [OPTION…]", "")), roff(summary) + "."]
        for flag, text in re.findall(r"^  (-.*?)  +(.*)", "\n".join(rest), re.M):
            if "--help" not in flag:
                lines += [".TP", ".B " + roff(flag), roff(text)]
    return Path(template).read_text(encoding="utf-8").replace("@VERBS@", "\n".join(lines))


def signature(member: ElementTree.Element) -> str:
    def arguments(direction: str) -> str:
        return ", ".join(f"{arg.get('type')} {arg.get('name')}" for arg in member.findall("arg")
                         if arg.get("direction", "in") == direction)

    results = f" → {arguments('out')}" if arguments("out") else ""
    kind = "signal " if member.tag == "signal" else ""
    return f"{kind}`{member.get('name')}({arguments('in')}){results}`"


def describe(member: ElementTree.Element, comment: str) -> str:
    if member.tag == "property":
        return f"- `{member.get('name')}` ({member.get('type')}):{comment.split(':', 1)[1]}"
    head, _, body = textwrap.dedent(comment).strip().partition("\n\n")
    if member.tag == "interface":
        return f"## {member.get('name')}\n\n{body}\n"
    notes = "".join(f"- `{name}`: {text}\n" for name, text in re.findall(r"@(\w+): (.*)", head)
                    if text != "See below.")
    return f"### {signature(member)}\n\n" + (notes + "\n" if notes else "") + body + "\n"


def nodes(folder: str) -> Iterator[ElementTree.Element]:
    for name in "Manager", "Game", "Seat", "Match", "Scoreboard":
        parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
        yield from ElementTree.parse(f"{folder}/org.oxod.Oxo1.{name}.xml", parser).iter()


def reference(folder: str) -> str:
    parts = ["# D-Bus reference\n\nWritten from the interface XML by `data/manual.py`.\n"]
    comment = last = ""
    for node in nodes(folder):
        if callable(node.tag):
            comment = node.text or ""
        elif node.tag not in ("node", "arg", "annotation"):
            if node.tag == "property" and last != "property":
                parts.append("### Properties\n")
            gap = "\n" if last == "property" and node.tag != "property" else ""
            parts.append(gap + describe(node, comment).rstrip(" "))
            last = node.tag
    return "\n".join(parts)


sys.stdout.buffer.write(
    (man_page(*sys.argv[2:4]) if sys.argv[1] == "man" else reference(sys.argv[2])).encode())
