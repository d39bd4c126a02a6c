/* An arm is one half of a shape. As a number it is a 1, followed by a bit for each cell outward up
 * to the first that is blocked. The bit is set for a stone. */
#include "network.h"

static const union {
  _Alignas(64) int16_t numbers[NETWORK_SIZE];
  Network network;
} trained = {{
#include "network.inc"
}};

const Network *network_trained(void)
{
  return &trained.network;
}

bool network_takes(const OxoRules *rules)
{
  return rules->k == 5 && (rules->flags & OXO_RULE_CARO) == 0;
}

static int arm_of(const uint8_t *cells, int first, int step)
{
  int arm = 1;

  for (int i = 0, at = first; i < ARM_CELLS && cells[at] != LINE_BLOCKED; i++, at += step)
    arm = 2 * arm + (cells[at] == LINE_OWN);
  return arm;
}

void network_list_shapes(uint16_t shapes[MAX_LINES], int reach)
{
  for (int index = 0; index < MAX_LINES; index++) {
    uint8_t cells[2 * MAX_REACH]; /* without the middle one */
    int back, forth;

    for (int i = 0, rest = index; i < 2 * MAX_REACH; i++, rest /= LINE_BASE)
      cells[i] = (uint8_t) (rest % LINE_BASE);
    back = arm_of(cells, reach - 1, -1) - 1;
    forth = arm_of(cells, reach, 1) - 1;
    shapes[index] = (uint16_t) (back > forth ? pair_of(back, forth) : pair_of(forth, back));
  }
}

bool network_shape_has_stone(int shape)
{
  int greater = 0;

  while (pair_of(greater + 1, 0) <= shape)
    greater++;
  return __builtin_popcount((unsigned) (greater + 1)) > 1 ||
         __builtin_popcount((unsigned) (shape - pair_of(greater, 0) + 1)) > 1;
}

int network_count_lines(int columns, int rows)
{
  return 3 * (columns + rows);
}

int network_line(int columns, int rows, OxoMove move, int direction)
{
  int column = move % columns, row = move / columns, both = columns + rows;
  const int lines[N_DIRECTIONS] = {row, rows + column, both + rows + column - row,
                                   2 * both + column + row};

  return lines[direction];
}
