/* Only the moves are kept. A position is set up again each time that it is asked for. */
#include "samples.h"

#include <math.h>

#define RESULT_SHARE 0.25F /* of a target; the rest is from the search's score */
#define TEST_EVERY 50
#define LOST_SCORE (-25000) /* any move will do below this */

#define MIN_SIDE 5
#define RULE_EXACT 1
#define RULE_RENJU 4
#define HAS_NO_SCORE 4 /* a flag of a move */

/* One size and rule. */
typedef struct {
  bool is_renju;
  Tables tables;
  uint16_t shapes[MAX_LINES];
  bool has_stone[N_SHAPES];
  Board *board;
} Arena;

typedef struct {
  Arena *arena;
  uint32_t first_move; /* of its game, in Samples.moves */
  uint16_t ply;
  int16_t score;
  uint8_t result; /* 0 to 2, for the mover */
} Sample;

struct Samples {
  Arena *arenas[MAX_SIDE + 1][RULE_RENJU + 1];
  GArray *moves;    /* OxoMove */
  GArray *lists[2]; /* Sample; by whether they are for testing */
  unsigned n_games;
};

typedef struct {
  const uint8_t *next, *end;
  bool is_bad;
} Reader;

Samples *samples_new(void)
{
  Samples *samples = g_new0(Samples, 1);

  samples->moves = g_array_new(FALSE, FALSE, sizeof(OxoMove));
  for (int i = 0; i < 2; i++)
    samples->lists[i] = g_array_new(FALSE, FALSE, sizeof(Sample));
  return samples;
}

void samples_free(Samples *samples)
{
  for (int side = 0; side <= MAX_SIDE; side++) {
    for (int rule = 0; rule <= RULE_RENJU; rule++) {
      if (samples->arenas[side][rule] != NULL)
        board_free(samples->arenas[side][rule]->board);
      g_free(samples->arenas[side][rule]);
    }
  }
  g_array_unref(samples->moves);
  for (int i = 0; i < 2; i++)
    g_array_unref(samples->lists[i]);
  g_free(samples);
}

static Arena *arena_new(unsigned side, unsigned rule)
{
  Arena *arena = g_new0(Arena, 1);
  OxoRules rules = {.size = sizeof rules, .columns = side, .rows = side, .k = 5};

  rules.flags |= rule == RULE_EXACT ? OXO_RULE_EXACT : 0;
  rules.flags |= rule == RULE_RENJU ? OXO_RULE_RENJU : 0;
  arena->is_renju = rule == RULE_RENJU;
  tables_fill(&arena->tables, &rules, &tuned_weights);
  network_list_shapes(arena->shapes, arena->tables.reach);
  for (int shape = 0; shape < N_SHAPES; shape++)
    arena->has_stone[shape] = network_shape_has_stone(shape);
  arena->board = board_new(&arena->tables, &rules);
  if (arena->board == NULL)
    g_error("Out of memory");
  return arena;
}

static unsigned read_16(Reader *reader)
{
  if (reader->end - reader->next < 2) {
    reader->is_bad = true;
    return 0;
  }
  reader->next += 2;
  return reader->next[-2] | (unsigned) reader->next[-1] << 8;
}

static uint32_t read_32(Reader *reader)
{
  uint32_t low = read_16(reader);

  return low | read_16(reader) << 16;
}

/* Plays a cell as the format has it. */
static void add_move(Samples *samples, Board *board, unsigned cell, Reader *reader)
{
  int column = (int) (cell >> 5), row = (int) (cell & 31);
  OxoMove move = (OxoMove) (row * board->columns + column);

  if (column >= board->columns || row >= board->rows ||
      board->spots[board_spot(board, move)].content != VACANT) {
    reader->is_bad = true;
    return;
  }
  board_play(board, board_spot(board, move));
  g_array_append_val(samples->moves, move);
}

/* Whether no five or free four settles the next move. */
static bool is_quiet(const Board *board)
{
  return board_count(board, board->side, MAKES_FIVE) == 0 &&
         board_count(board, !board->side, MAKES_FIVE) == 0 &&
         board_count(board, board->side, MAKES_FREE_FOUR) == 0;
}

static void read_game(Samples *samples, Reader *reader)
{
  uint32_t heading = read_32(reader), n_chosen = read_32(reader) >> 14;
  unsigned side = heading & 31, rule = heading >> 5 & 7, result = heading >> 8 & 15;
  GArray *list = samples->lists[++samples->n_games % TEST_EVERY == 0];
  Sample sample = {.first_move = samples->moves->len};
  Board *board;

  if (side < MIN_SIDE || side > MAX_SIDE || rule > RULE_RENJU || result > 2) {
    reader->is_bad = true;
    return;
  }
  if (samples->arenas[side][rule] == NULL)
    samples->arenas[side][rule] = arena_new(side, rule);
  sample.arena = samples->arenas[side][rule];
  board = sample.arena->board;

  board_set_moves(board, NULL, 0);
  for (unsigned i = 0; i < heading >> 22 && !reader->is_bad; i++)
    add_move(samples, board, read_16(reader), reader);
  for (unsigned i = 0; i < n_chosen && !reader->is_bad; i++) {
    unsigned move = read_16(reader);

    sample.score = (int16_t) read_16(reader);
    sample.ply = (uint16_t) board->n_moves;
    sample.result = (uint8_t) (i % 2 == 0 ? result : 2 - result);
    if ((move & HAS_NO_SCORE) == 0 && is_quiet(board))
      g_array_append_val(list, sample);
    add_move(samples, board, move >> 6, reader);
  }
}

bool samples_read(Samples *samples, const char *path, GError **error)
{
  g_autofree char *bytes = NULL;
  Reader reader = {0};
  gsize size;

  if (!g_file_get_contents(path, &bytes, &size, error))
    return false;
  reader.next = (const uint8_t *) bytes;
  reader.end = reader.next + size;
  while (reader.next < reader.end && !reader.is_bad)
    read_game(samples, &reader);
  if (reader.is_bad)
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s is not binpack, near byte %td", path,
                reader.next - (const uint8_t *) bytes);
  return !reader.is_bad;
}

unsigned samples_count(const Samples *samples, bool for_testing)
{
  return samples->lists[for_testing]->len;
}

static void add_cell(Position *position, const Arena *arena, int spot)
{
  const Board *board = arena->board;
  SeenCell *cell = &position->cells[position->n_cells++];
  OxoMove move = board_move(board, spot);

  for (int who = MOVER; who <= WAITER; who++) {
    int side = who == MOVER ? board->side : !board->side;

    cell->flags[who] = board->flags[side][spot] % N_FLAG_SETS;
    for (int d = 0; d < N_DIRECTIONS; d++)
      cell->shapes[d][who] = arena->shapes[board->spots[spot].lines[d][side]];
  }
  for (int d = 0; d < N_DIRECTIONS; d++)
    cell->lines[d] = (uint8_t) network_line(board->columns, board->rows, move, d);
}

static bool sees_a_stone(const Arena *arena, int spot)
{
  bool sees = false;

  for (int d = 0; d < N_DIRECTIONS; d++)
    for (int side = 0; side < 2; side++)
      sees |= arena->has_stone[arena->shapes[arena->board->spots[spot].lines[d][side]]];
  return sees;
}

static void list_cells(Position *position, const Arena *arena, int played)
{
  const Board *board = arena->board;
  bool is_listed[(MAX_SIDE + 2 * MAX_REACH + 1) * (MAX_SIDE + MAX_REACH)] = {0};
  Moves moves;

  moves_list(&moves, board);
  position->n_cells = 0;
  position->n_choices = moves.n;
  position->chosen = -1;
  for (int i = 0; i < moves.n; i++) {
    add_cell(position, arena, moves.spots[i]);
    is_listed[moves.spots[i]] = true;
    position->orders[i] = (float) moves.scores[i] / LOGIT;
    if (moves.spots[i] == played)
      position->chosen = i;
  }
  for (int spot = board->first; spot < board->end; spot++)
    if (board->spots[spot].content == VACANT && !is_listed[spot] && sees_a_stone(arena, spot))
      add_cell(position, arena, spot);
}

void samples_get(Samples *samples, bool for_testing, unsigned number, Position *position)
{
  const Sample *sample = &g_array_index(samples->lists[for_testing], Sample, number);
  const OxoMove *moves = &g_array_index(samples->moves, OxoMove, sample->first_move);
  float chance = 1 / (1 + expf((float) -sample->score / LOGIT));
  Board *board = sample->arena->board;

  board_set_moves(board, moves, sample->ply);
  position->head = network_head(sample->arena->is_renju, board->side);
  position->situation = board_situation(board);
  position->n_lines = network_count_lines(board->columns, board->rows);
  position->evaluation = (float) board_evaluate(board) / LOGIT;
  position->target = chance + RESULT_SHARE * ((float) sample->result / 2 - chance);
  list_cells(position, sample->arena, board_spot(board, moves[sample->ply]));
  if (sample->score < LOST_SCORE)
    position->chosen = -1;
}
