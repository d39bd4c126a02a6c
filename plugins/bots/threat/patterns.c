#include "patterns.h"

#include <string.h>

#define UNSEEN 0xff

enum {
  EMPTY,
  OWN,
  BLOCKED
};

/* One side's view along a line, with its stone in the middle. */
typedef struct {
  int k, reach;
  bool exact, caro, fouls;
  uint8_t cells[2 * MAX_REACH + 1];
  uint8_t *known;
} Line;

static int reach_of(const OxoRules *rules)
{
  return (int) rules->k - (rules->flags == 0);
}

bool tables_take(const OxoRules *rules)
{
  return (rules->flags & ~(OXO_RULE_EXACT | OXO_RULE_RENJU | OXO_RULE_CARO)) == 0 &&
         rules->k >= 4 && reach_of(rules) <= MAX_REACH;
}

static int index_of(const Line *line)
{
  int index = 0;

  for (int i = 2 * line->reach; i >= 0; i--)
    index = i == line->reach ? index : 3 * index + line->cells[i];
  return index;
}

/* FIVE, or what an overline or a spoilt five is; else N_PATTERNS. */
static Pattern finished(const Line *line)
{
  int first = line->reach, last = line->reach;

  while (first > 0 && line->cells[first - 1] == OWN)
    first--;
  while (last < 2 * line->reach && line->cells[last + 1] == OWN)
    last++;
  if (last - first + 1 < line->k)
    return N_PATTERNS;
  if (last - first + 1 > line->k)
    return line->fouls ? FOUL_LINE : line->exact ? DEAD : FIVE;
  return line->caro && line->cells[first - 1] == BLOCKED && line->cells[last + 1] == BLOCKED ? DEAD
                                                                                             : FIVE;
}

static Pattern classify(Line *line);

static Pattern classify_with(Line *line, int cell, uint8_t content)
{
  Pattern pattern;

  line->cells[cell] = content;
  pattern = classify(line);
  line->cells[cell] = EMPTY;
  return pattern;
}

/* A four is free if no one stone stops it. In renju, two in one line are a foul. */
static Pattern classify_four(Line *line, int span)
{
  for (int i = 0; i <= 2 * line->reach; i++)
    if (line->cells[i] == EMPTY && classify_with(line, i, BLOCKED) < FOUR &&
        classify_with(line, i, BLOCKED) != FOUL_LINE)
      return FOUR;
  return line->fouls && span != line->k ? FOUL_LINE : FREE_FOUR;
}

static Pattern classify_unfinished(Line *line)
{
  int next[N_PATTERNS] = {0}, first_five = -1, span = 0, free_threes;

  for (int i = 0; i <= 2 * line->reach; i++) {
    Pattern pattern = line->cells[i] == EMPTY ? classify_with(line, i, OWN) : DEAD;

    next[pattern]++;
    first_five = pattern == FIVE && first_five < 0 ? i : first_five;
    span = pattern == FIVE ? i - first_five : span;
  }
  free_threes = next[FREE_THREE] + next[WIDE_THREE];
  if (next[FIVE] > 0)
    return next[FIVE] == 1 ? FOUR : classify_four(line, span);
  if (next[FREE_FOUR] > 0)
    return next[FREE_FOUR] > 1 ? WIDE_THREE : FREE_THREE;
  if (next[FOUR] > 0)
    return THREE;
  if (free_threes > 0)
    return free_threes >= 4 ? WIDEST_TWO : free_threes == 3 ? WIDE_TWO : FREE_TWO;
  if (next[THREE] > 0)
    return TWO;
  if (next[FREE_TWO] + next[WIDE_TWO] + next[WIDEST_TWO] > 0)
    return FREE_ONE;
  return next[TWO] + next[ONE] + next[FREE_ONE] > 0 ? ONE : DEAD;
}

static Pattern classify(Line *line)
{
  uint8_t *known = &line->known[index_of(line)];

  if (*known == UNSEEN)
    *known = (uint8_t) (finished(line) != N_PATTERNS ? finished(line) : classify_unfinished(line));
  return *known;
}

static void fill_lines(uint8_t *known, const OxoRules *rules, bool fouls)
{
  Line line = {(int) rules->k,
               reach_of(rules),
               (rules->flags & OXO_RULE_EXACT) != 0,
               (rules->flags & OXO_RULE_CARO) != 0,
               fouls,
               .known = known};

  memset(known, UNSEEN, MAX_LINES);
  for (int index = 0; index < MAX_LINES; index++) {
    int rest = index;

    for (int i = 0; i <= 2 * line.reach; i++) {
      line.cells[i] = (uint8_t) (i == line.reach ? OWN : rest % 3);
      rest /= i == line.reach ? 1 : 3;
    }
    if (rest > 0)
      return;
    classify(&line);
  }
}

/* Two threes are taken to be a foul without asking whether both are true ones. */
static uint8_t flags_of(unsigned code, bool fouls, Pattern near)
{
  int count[16] = {0}, threes, fours, flags = 0;

  for (int d = 0; d < 4; d++) {
    count[pattern_in(code, d)]++;
    flags |= pattern_in(code, d) >= near ? IS_NEAR : 0;
  }
  threes = count[FREE_THREE] + count[WIDE_THREE];
  fours = count[FOUR] + count[FREE_FOUR];
  if (count[FIVE] > 0)
    return IS_NEAR | MAKES_FIVE;
  if (fouls && (count[FOUL_LINE] > 0 || fours > 1 || threes > 1))
    return IS_NEAR | IS_FOUL;
  return (uint8_t) (flags | (fours > 0 ? MAKES_FOUR : 0) |
                    (count[FREE_FOUR] > 0 || fours > 1 ? MAKES_FREE_FOUR : 0) |
                    (fours > 0 && threes > 0 ? MAKES_FOUR_THREE : 0) |
                    (threes > 1 ? MAKES_TWO_THREES : 0) | (threes > 0 ? MAKES_THREE : 0));
}

void pairs_in(unsigned code, int pairs[6])
{
  for (int a = 0, n = 0; a < 4; a++) {
    for (int b = a + 1; b < 4; b++) {
      int first = (int) (pattern_in(code, a) % N_PATTERNS),
          second = (int) (pattern_in(code, b) % N_PATTERNS);

      pairs[n++] =
          first > second ? first * (first + 1) / 2 + second : second * (second + 1) / 2 + first;
    }
  }
}

void tables_fill(Tables *tables, const OxoRules *rules, const Weights *weights)
{
  bool renju = (rules->flags & OXO_RULE_RENJU) != 0;

  tables->reach = reach_of(rules);
  tables->weights = weights;
  fill_lines(tables->lines[0], rules, renju);
  fill_lines(tables->lines[1], rules, false);
  for (unsigned code = 0; code < 1 << 16; code++) {
    Worth worth = {{0}, {0}};
    int pairs[6];

    pairs_in(code, pairs);
    for (int i = 0; i < 12; i++) {
      worth.value[i % 2] = (int16_t) (worth.value[i % 2] + weights->value[i % 2][pairs[i / 2]]);
      worth.order[i % 2] = (int16_t) (worth.order[i % 2] + weights->order[i % 2][pairs[i / 2]]);
    }
    tables->worth[code] = worth;
    for (int side = 0; side < 2; side++)
      tables->flags[side][code] = flags_of(code, renju && side == 0,
                                           rules->k == 4   ? THREE
                                           : rules->k == 5 ? TWO
                                                           : ONE);
  }
}
