/* An engine for five in a row whose best options are known: INFO stride 70, and INFO balance 0.3.
 *
 * X runs along the top row, and O along the bottom one. The farther its options are from those, the
 * likelier it is to waste a move. Its chances follow from the game's opening, so it has no memory
 * that could make one game depend on another. It exits if it is told a stride of 13. */
#include <oxo/game.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 15
#define BEST_STRIDE 70.0
#define BEST_BALANCE 0.3
#define STRIDE_WIDTH 40.0
#define BALANCE_WIDTH 0.4
#define TOP_CHANCE 0.8

static double stride, balance;
static bool taken[SIDE][SIDE];
static int n_stones, n_steps;
static OxoRandom chance;

static bool starts(const char *line, const char *word)
{
  return strncmp(line, word, strlen(word)) == 0;
}

static void take(const char *cell)
{
  char *rest;
  long x = strtol(cell, &rest, 10), y = strtol(rest + 1, NULL, 10);

  taken[y][x] = true;
  n_stones++;
  chance.state = oxo_random_next(&chance) + (uint64_t) (y * SIDE + x);
}

static bool stumbles(void)
{
  double miss = pow((stride - BEST_STRIDE) / STRIDE_WIDTH, 2) +
                pow((balance - BEST_BALANCE) / BALANCE_WIDTH, 2);

  return oxo_random_below(&chance, 1000) >= 1000 * TOP_CHANCE / (1 + miss);
}

/* A wasted move is on a cell that has no neighbour of its kind, and so makes no line. */
static void move(void)
{
  int x = n_steps, y = n_stones % 2 == 0 ? 0 : SIDE - 1;

  if (stumbles()) {
    for (int cell = 2 * SIDE; cell < (SIDE - 2) * SIDE; cell++) {
      if (cell % SIDE % 2 == 0 && cell / SIDE % 2 == 0 && !taken[cell / SIDE][cell % SIDE]) {
        x = cell % SIDE;
        y = cell / SIDE;
      }
    }
  }
  n_steps += y == 0 || y == SIDE - 1;
  taken[y][x] = true;
  n_stones++;
  printf("%d,%d\n", x, y);
}

static void obey(const char *line)
{
  if (starts(line, "START") || starts(line, "RESTART")) {
    memset(taken, 0, sizeof taken);
    n_stones = n_steps = 0;
    chance.state = 0;
    printf("OK\n");
  } else if (starts(line, "INFO stride")) {
    stride = strtod(line + strlen("INFO stride"), NULL);
  } else if (starts(line, "INFO balance")) {
    balance = strtod(line + strlen("INFO balance"), NULL);
  } else if (starts(line, "INFO unknown")) {
    printf("ERROR what is that?\n");
  } else if (*line >= '0' && *line <= '9') {
    take(line);
  } else if (starts(line, "TURN")) {
    take(line + strlen("TURN"));
    move();
  } else if (starts(line, "DONE") || starts(line, "BEGIN")) {
    if (stride == 13)
      exit(1);
    move();
  }
}

int main(void)
{
  char line[256];

  while (fgets(line, sizeof line, stdin) != NULL && !starts(line, "END")) {
    obey(line);
    (void) fflush(stdout);
  }
  return 0;
}
