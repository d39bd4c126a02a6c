#!/usr/bin/env python3
"""A Gomocup engine that plays any rules, at random:  oxoctl match ./engine.py random"""
import random
import sys

rules: list[str] = []
free: set[tuple[int, int]] = set()
offered: list[str] = []  # in a plugin's game, oxod says which moves are legal
width = height = 0
swapping = False


def take_a_cell() -> str:
    legal = [(x, y) for x, y in free if "gravity" not in rules or (x, y + 1) not in free]
    x, y = random.choice(legal)
    free.discard((x, y))
    return f"{x},{y}"


for line in sys.stdin:
    word, _, rest = line.strip().partition(" ")
    if word == "ABOUT":
        print('name="example", oxo="1"', flush=True)  # oxo="1" asks for INFO oxo_rules
    elif word == "INFO" and rest.startswith("oxo_rules"):
        rules = rest.split()[1].split(",")
    elif word == "INFO" and rest.startswith("oxo_legal"):
        offered = rest.split()[1:]
    elif word in ("START", "RECTSTART", "RESTART"):
        if rest:
            width, height = int(rest.split(",")[0]), int(rest.split(",")[-1])
        free = {(x, y) for x in range(width) for y in range(height)}
        print("OK", flush=True)
    elif word in ("BOARD", "SWAP2BOARD"):
        swapping = word == "SWAP2BOARD"
    elif word == "END":
        break
    elif word == "TURN" or word[:1].isdigit():  # the opponent's move, or a line of BOARD
        x, y = map(int, (rest or word).split(",")[:2])
        free.discard((x, y))

    if word in ("BEGIN", "TURN", "DONE") and offered:
        print(random.choice(offered), flush=True)
    elif word == "DONE" and swapping:  # it sets three stones, or takes X
        is_empty = len(free) == width * height
        print(" ".join(take_a_cell() for _ in range(3)) if is_empty else "SWAP", flush=True)
    elif word in ("BEGIN", "TURN", "DONE"):
        print(take_a_cell(), flush=True)
