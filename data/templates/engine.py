#!/usr/bin/env python3
"""@NAME@: an engine for oxod. It plays any game of k in a row, on any board.

  1. Check it:  oxoctl plugin check ./@NAME@.py
  2. Try it:    oxoctl match ./@NAME@.py random --rules connect4
  3. Make it stronger: start with choose().

It speaks the Gomocup protocol, so other programs can run it too. A cell is (column, row), from 0.
"""
import random
import sys

Cell = tuple[int, int]
ME, OPPONENT = 1, 2
DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]
GOMOCUP_RULES = {1: "exact", 4: "renju", 8: "caro"}  # the bits of INFO rule


class Board:
    def __init__(self) -> None:
        self.width = self.height = 15
        self.k = 5
        self.modifiers: set[str] = set()  # exact, gravity, misere, renju, caro
        self.stones: dict[Cell, int] = {}

    def is_free(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height and cell not in self.stones

    def open_cells(self) -> list[Cell]:
        cells = [(x, y) for x in range(self.width) for y in range(self.height)]
        falls = "gravity" in self.modifiers
        return [(x, y) for x, y in cells
                if self.is_free((x, y)) and not (falls and self.is_free((x, y + 1)))]

    def runs(self, cell: Cell, side: int) -> list[int]:
        """How long a run a stone there would be part of, in each direction."""
        def count(dx: int, dy: int) -> int:
            n = 1
            while self.stones.get((cell[0] + n * dx, cell[1] + n * dy)) == side:
                n += 1
            return n - 1

        return [1 + count(dx, dy) + count(-dx, -dy) for dx, dy in DIRECTIONS]

    def makes_line(self, cell: Cell, side: int) -> bool:
        exact = "exact" in self.modifiers or self.must_avoid_fouls(side)
        return any(run == self.k or (run > self.k and not exact) for run in self.runs(cell, side))

    def must_avoid_fouls(self, side: int) -> bool:
        """Renju binds whoever moved first. It is my turn, so that is me after an even number."""
        return "renju" in self.modifiers and (side == ME) == (len(self.stones) % 2 == 0)

    def may_be_foul(self, cell: Cell) -> bool:
        """True of every foul, and of some good moves too: the full rule is recursive."""
        if not self.must_avoid_fouls(ME) or self.makes_line(cell, ME):
            return False
        near = [sum(self.stones.get((cell[0] + n * dx, cell[1] + n * dy)) == ME
                    for n in range(-4, 5)) for dx, dy in DIRECTIONS]
        return max(near) >= 4 or sum(n >= 2 for n in near) >= 2


def choose(board: Board) -> Cell:
    """Wins if it can and blocks if it must. Else it makes its own runs long, and cuts others."""
    def merit(cell: Cell) -> tuple[bool, bool, bool, float]:
        is_safe = not board.may_be_foul(cell)
        if "misere" in board.modifiers:
            return is_safe, not board.makes_line(cell, ME), False, random.random()
        lengths = sum(n * n for side in (ME, OPPONENT) for n in board.runs(cell, side))
        return (is_safe, board.makes_line(cell, ME), board.makes_line(cell, OPPONENT),
                lengths + random.random())

    return max(board.open_cells(), key=merit)


def say(line: str) -> None:
    print(line, flush=True)  # stdout is for answers; stderr is yours to print on


def move(board: Board) -> None:
    cell = choose(board)
    board.stones[cell] = ME
    say(f"{cell[0]},{cell[1]}")


def main() -> None:
    board = Board()
    has_oxo_rules = False
    for line in sys.stdin:
        word, _, rest = line.strip().partition(" ")
        key, _, value = rest.partition(" ")
        if word == "ABOUT":
            say('name="@NAME@", oxo="1"')  # oxo="1" asks for INFO oxo_rules
        elif word == "INFO" and key == "oxo_rules":  # such as 7x6,k=4,gravity
            has_oxo_rules = True
            board.modifiers = set(value.split(","))
            board.k = next((int(part[2:]) for part in board.modifiers if part[:2] == "k="), 0)
        elif word == "INFO" and key == "rule" and not has_oxo_rules:
            board.modifiers = {name for bit, name in GOMOCUP_RULES.items() if int(value) & bit}
        elif word in ("START", "RECTSTART", "RESTART"):
            if rest:
                board.width, board.height = int(rest.split(",")[0]), int(rest.split(",")[-1])
            board.stones.clear()
            say("OK" if board.k > 0 else "ERROR it plays only k in a row")
        elif word == "BOARD":  # its stones follow, and then DONE
            board.stones.clear()
        elif word[:1].isdigit():
            x, y, side = map(int, word.split(","))
            board.stones[x, y] = side
        elif word == "TURN":
            x, y = map(int, rest.split(","))
            board.stones[x, y] = OPPONENT
            move(board)
        elif word in ("BEGIN", "DONE"):
            move(board)
        elif word == "END":
            break
        elif word not in ("INFO", ""):
            say(f"UNKNOWN {word}")


if __name__ == "__main__":
    main()
