/* Fills the tables that turn the cells around an empty cell into what a stone there would make.
 *
 * Along one line, only the cells within `reach` on each side can matter. That is k - 1, or k where
 * the rules also look at what lies just beyond a five. Each is empty, own or blocked, so together
 * they are a number in base 3, whose lowest digit is the cell farthest back. The middle cell is
 * taken to hold the side's stone, and has no digit. That number is the line's index.
 *
 * No shape is listed by hand. A line is a FIVE if the rules say so, and any other pattern is
 * defined by the best that one more stone can turn it into. Each step of that recursion fills a
 * cell, so it ends, and the table that is being filled is also its memory. One definition thus
 * serves every k, and exact, renju and caro. In renju the sides differ, so each has its own table.
 *
 * A cell's four patterns make its code. The code gives its flags, which say what threats a stone
 * there makes, and its worth. That is a sum of weights for each two of its directions, since
 * shapes that cross are worth more than they are apart.
 *
 * Renju's fouls are known only nearly: two free threes are taken to be a foul without asking
 * whether both are true ones, which would need a search. */
#include "patterns.h"

#include <assert.h>
#include <string.h>

#define MIN_K 4
#define MAX_LINE_CELLS (2 * MAX_REACH + 1)
#define UNSEEN 0xff           /* in the table: not classified yet */
#define UNFINISHED N_PATTERNS /* from classify_finished() */

/* One side's view along a line, with its stone in the middle, at `cells[reach]`. */
typedef struct {
  int k, reach;
  bool exact, caro, fouls;
  uint8_t cells[MAX_LINE_CELLS];
  uint8_t *known; /* the table */
} Line;

static int reach_of(const OxoRules *rules)
{
  return rules->flags == 0 ? (int) rules->k - 1 : (int) rules->k;
}

bool tables_take(const OxoRules *rules)
{
  return (rules->flags & ~(OXO_RULE_EXACT | OXO_RULE_RENJU | OXO_RULE_CARO)) == 0 &&
         rules->k >= MIN_K && reach_of(rules) <= MAX_REACH;
}

static int index_of(const Line *line)
{
  int index = 0;

  for (int i = 2 * line->reach; i >= 0; i--)
    if (i != line->reach)
      index = LINE_BASE * index + line->cells[i];
  return index;
}

static void set_cells(Line *line, int index)
{
  for (int i = 0; i < MAX_LINE_CELLS; i++) {
    if (i == line->reach) {
      line->cells[i] = LINE_OWN;
    } else {
      line->cells[i] = (uint8_t) (index % LINE_BASE);
      index /= LINE_BASE;
    }
  }
}

/* The pattern of a line whose middle stone is in a run of k or more; else UNFINISHED. */
static Pattern classify_finished(const Line *line)
{
  int first = line->reach, last = line->reach;
  int length;

  while (first > 0 && line->cells[first - 1] == LINE_OWN)
    first--;
  while (last < 2 * line->reach && line->cells[last + 1] == LINE_OWN)
    last++;
  length = last - first + 1;
  if (length < line->k)
    return UNFINISHED;
  if (length > line->k && line->fouls)
    return FOUL_LINE;
  if (length > line->k)
    return line->exact ? DEAD : FIVE;
  if (line->caro && line->cells[first - 1] == LINE_BLOCKED && line->cells[last + 1] == LINE_BLOCKED)
    return DEAD;
  return FIVE;
}

static Pattern classify(Line *line);

/* What the line would be with `content` on this empty cell. */
static Pattern classify_with(Line *line, int cell, uint8_t content)
{
  Pattern pattern;

  line->cells[cell] = content;
  pattern = classify(line);
  line->cells[cell] = LINE_EMPTY;
  return pattern;
}

/* For a line with several cells that make a five, the outermost of them `span` apart. It is free if
 * no one stone stops it. They are k apart at the ends of one four in a row; at any other distance
 * there are two fours, which in renju is a foul. */
static Pattern classify_four(Line *line, int span)
{
  for (int i = 0; i <= 2 * line->reach; i++) {
    Pattern blocked;

    if (line->cells[i] != LINE_EMPTY)
      continue;
    blocked = classify_with(line, i, LINE_BLOCKED);
    if (blocked < FOUR && blocked != FOUL_LINE)
      return FOUR;
  }
  return line->fouls && span != line->k ? FOUL_LINE : FREE_FOUR;
}

/* For a line that is more than one stone from a five. `next` is as in classify_unfinished(). */
static Pattern classify_below_four(const int next[N_PATTERNS])
{
  int free_threes = next[FREE_THREE] + next[WIDE_THREE];

  if (next[FREE_FOUR] > 0)
    return next[FREE_FOUR] > 1 ? WIDE_THREE : FREE_THREE;
  if (next[FOUR] > 0)
    return THREE;
  if (free_threes > 3)
    return WIDEST_TWO;
  if (free_threes > 0)
    return free_threes == 3 ? WIDE_TWO : FREE_TWO;
  if (next[THREE] > 0)
    return TWO;
  if (next[FREE_TWO] + next[WIDE_TWO] + next[WIDEST_TWO] > 0)
    return FREE_ONE;
  return next[TWO] + next[ONE] + next[FREE_ONE] > 0 ? ONE : DEAD;
}

static Pattern classify_unfinished(Line *line)
{
  int next[N_PATTERNS] = {0}; /* on how many cells one more stone makes each pattern */
  int first_five = 0, last_five = 0;

  for (int i = 0; i <= 2 * line->reach; i++) {
    Pattern pattern;

    if (line->cells[i] != LINE_EMPTY)
      continue;
    pattern = classify_with(line, i, LINE_OWN);
    if (pattern == FIVE) {
      first_five = next[FIVE] == 0 ? i : first_five;
      last_five = i;
    }
    next[pattern]++;
  }
  if (next[FIVE] == 0)
    return classify_below_four(next);
  if (next[FIVE] == 1)
    return FOUR;
  return classify_four(line, last_five - first_five);
}

static Pattern classify(Line *line)
{
  uint8_t *known = &line->known[index_of(line)];

  if (*known == UNSEEN) {
    Pattern pattern = classify_finished(line);

    if (pattern == UNFINISHED)
      pattern = classify_unfinished(line);
    *known = (uint8_t) pattern;
  }
  return *known;
}

static void fill_lines(uint8_t *known, const OxoRules *rules, bool fouls)
{
  Line line = {.k = (int) rules->k,
               .reach = reach_of(rules),
               .exact = (rules->flags & OXO_RULE_EXACT) != 0,
               .caro = (rules->flags & OXO_RULE_CARO) != 0,
               .fouls = fouls,
               .known = known};
  int n_lines = 1;

  for (int digit = 0; digit < 2 * line.reach; digit++)
    n_lines *= LINE_BASE;
  memset(known, UNSEEN, MAX_LINES);
  for (int index = 0; index < n_lines; index++) {
    set_cells(&line, index);
    classify(&line);
  }
}

/* The weakest pattern that takes a second stone. Patterns are named for what they lack, so that
 * depends on k. With k = 6 a lone stone is a ONE too, so any cell with room for a line is near. */
static Pattern weakest_near_pattern(const OxoRules *rules)
{
  if (rules->k == 4)
    return THREE;
  return rules->k == 5 ? TWO : ONE;
}

static uint8_t flags_of(unsigned code, bool fouls, Pattern near)
{
  int count[1 << PATTERN_BITS] = {0};
  int threes, fours, flags = 0;

  for (int d = 0; d < N_DIRECTIONS; d++) {
    count[pattern_in(code, d)]++;
    flags |= pattern_in(code, d) >= near ? IS_NEAR : 0;
  }
  threes = count[FREE_THREE] + count[WIDE_THREE];
  fours = count[FOUR] + count[FREE_FOUR];
  if (count[FIVE] > 0)
    return IS_NEAR | MAKES_FIVE;
  if (fouls && (count[FOUL_LINE] > 0 || fours > 1 || threes > 1))
    return IS_NEAR | IS_FOUL;
  flags |= count[FREE_FOUR] > 0 || fours > 1 ? MAKES_FREE_FOUR : 0;
  flags |= fours > 0 ? MAKES_FOUR : 0;
  flags |= fours > 0 && threes > 0 ? MAKES_FOUR_THREE : 0;
  flags |= threes > 1 ? MAKES_TWO_THREES : 0;
  flags |= threes > 0 ? MAKES_THREE : 0;
  return (uint8_t) flags;
}

void pairs_in(unsigned code, int pairs[PAIRS_IN_CODE])
{
  int n = 0;

  for (int a = 0; a < N_DIRECTIONS; a++) {
    for (int b = a + 1; b < N_DIRECTIONS; b++) {
      /* The tables also cover codes that no cell has, with numbers that are not patterns. */
      int first = (int) (pattern_in(code, a) % N_PATTERNS);
      int second = (int) (pattern_in(code, b) % N_PATTERNS);

      pairs[n++] = first > second ? pair_of(first, second) : pair_of(second, first);
    }
  }
}

static Worth worth_of(unsigned code, const Weights *weights)
{
  Worth worth = {0};
  int pairs[PAIRS_IN_CODE];

  pairs_in(code, pairs);
  for (int who = MOVER; who <= WAITER; who++) {
    for (int i = 0; i < PAIRS_IN_CODE; i++) {
      worth.value[who] = (int16_t) (worth.value[who] + weights->value[who][pairs[i]]);
      worth.order[who] = (int16_t) (worth.order[who] + weights->order[who][pairs[i]]);
    }
  }
  return worth;
}

void tables_fill(Tables *tables, const OxoRules *rules, const Weights *weights)
{
  const bool fouls[2] = {(rules->flags & OXO_RULE_RENJU) != 0, false}; /* by side */
  Pattern near = weakest_near_pattern(rules);

  assert(tables_take(rules));

  tables->reach = reach_of(rules);
  tables->weights = weights;
  for (int side = 0; side < 2; side++)
    fill_lines(tables->lines[side], rules, fouls[side]);
  for (unsigned code = 0; code < N_CODES; code++) {
    tables->worth[code] = worth_of(code, weights);
    for (int side = 0; side < 2; side++)
      tables->flags[side][code] = flags_of(code, fouls[side], near);
  }
}
