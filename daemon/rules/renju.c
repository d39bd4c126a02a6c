/* In renju's terms, all of them for X's marks along one line:
 *
 *   five            exactly five in a row; it wins, whatever else the move makes
 *   overline        six or more in a row
 *   four            marks that one more would make into a five
 *   straight four   four in a row that can become a five at either end; it counts as one four
 *   three           marks that one more would make into a straight four
 *
 * A three counts only if that one more mark is itself neither a five nor a foul. So the test is
 * recursive, and puts marks on the board as it goes. */
#include "rules/renju.h"

/* One line through a point, as if X stood there. */
typedef struct {
  int length;
  OxoPoint ends[2]; /* the first point past the run, each way */
  int extended[2];  /* the run's length if X took that end too; 0 if it cannot */
} Line;

static Line read_line(const OxoBoard *board, OxoPoint point, int direction)
{
  Line line = {.length = 1};

  for (int way = 0; way < 2; way++) {
    int step = 2 * way - 1; /* -1, then 1 */
    int count = oxo_board_count(board, point, direction, step, OXO_MARK_X);

    line.length += count;
    line.ends[way] = oxo_point_step(point, direction, step * (count + 1));
  }
  for (int way = 0; way < 2; way++)
    if (oxo_board_holds(board, line.ends[way], OXO_MARK_NONE))
      line.extended[way] =
          line.length + 1 +
          oxo_board_count(board, line.ends[way], direction, 2 * way - 1, OXO_MARK_X);
  return line;
}

static bool is_straight_four(const Line *line)
{
  return line->length == 4 && line->extended[0] == 5 && line->extended[1] == 5;
}

/* One line can hold two, as when the middle mark of X.XXX.X is played. */
static int count_fours(const Line *line)
{
  return is_straight_four(line) ? 1 : (line->extended[0] == 5) + (line->extended[1] == 5);
}

static bool makes_five(const OxoBoard *board, OxoPoint point)
{
  for (int d = 0; d < OXO_N_DIRECTIONS; d++)
    if (read_line(board, point, d).length == 5)
      return true;
  return false;
}

/* With the run on the board: can it become a straight four, by a move that X may make? */
static bool is_three(OxoBoard *board, const Line *line, int direction)
{
  for (int way = 0; way < 2; way++) {
    OxoPoint end = line->ends[way];
    Line grown;

    if (line->extended[way] != 4)
      continue;
    grown = read_line(board, end, direction);
    if (is_straight_four(&grown) && !makes_five(board, end) && !oxo_renju_is_foul(board, end))
      return true;
  }
  return false;
}

bool oxo_renju_is_foul(OxoBoard *board, OxoPoint point)
{
  Line lines[OXO_N_DIRECTIONS];
  int fours = 0, candidates = 0, threes = 0;
  bool overline = false;

  for (int d = 0; d < OXO_N_DIRECTIONS; d++) {
    lines[d] = read_line(board, point, d);
    if (lines[d].length == 5)
      return false;
    overline = overline || lines[d].length > 5;
    fours += count_fours(&lines[d]);
    candidates += lines[d].extended[0] == 4 || lines[d].extended[1] == 4;
  }
  if (overline || fours >= 2)
    return true;

  /* Most points have no two lines that could be threes, and are spared the search. */
  if (candidates < 2)
    return false;

  oxo_board_set(board, oxo_board_move(board, point), OXO_MARK_X);
  for (int d = 0; d < OXO_N_DIRECTIONS && threes < 2; d++)
    if (is_three(board, &lines[d], d))
      threes++;
  oxo_board_set(board, oxo_board_move(board, point), OXO_MARK_NONE);
  return threes >= 2;
}
