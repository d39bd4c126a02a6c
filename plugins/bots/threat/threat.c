/* A bot for five in a row, and for four or six. This file sets up the searches, picks the moves
 * that they choose from, and weakens the bot for its lower levels. With several threads, each
 * searches the same position, and they help each other only through the shared table. */
#include "choose.h"
#include "search.h"
#include "swap.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MAX_THREADS 64
#define NODES_PER_MS 2000 /* to size the table for a time */
#define MIN_INDEX_BITS 14
#define MAX_INDEX_BITS 24
#define MEMORY_SHARE 4 /* the table gets one part in this many of a memory limit */

/* On a small board mcts is the better choice. */
#define SMALL_BOARD_CELLS 36
#define SUITS_SMALL_BOARD 30
#define SUITS_LARGE_BOARD 70

#define LOWEST_LEVEL 1
#define TOP_LEVEL 5

enum {
  OPTION_LEVEL,
  OPTION_FIRST_KNOB
};

/* A released option must stay for good, so the knobs are options only in a build for tuning. */
#ifdef THREAT_TUNABLE
#define KNOB_OPTION(knob, value, least, most)                                                      \
  {.name = #knob, .fallback = #value, .min = (least), .max = (most)},
#define KNOB_FROM_OPTION(knob, value, least, most) knobs.knob = (int) (next++)->integer;

static Knobs knobs_of(const OxoSetup *setup)
{
  const OxoValue *next = setup->options + OPTION_FIRST_KNOB;
  Knobs knobs;

  EACH_KNOB(KNOB_FROM_OPTION)
  return knobs;
}
#else
#define KNOB_OPTION(...)

static Knobs knobs_of(const OxoSetup *setup)
{
  return default_knobs;
}
#endif

static const OxoOption options[] = {
    [OPTION_LEVEL] = {.name = "level",
                      .type = OXO_OPTION_INTEGER,
                      .fallback = "5",
                      .min = LOWEST_LEVEL,
                      .max = TOP_LEVEL,
                      .help = "From 1, which a child can beat, to full strength"},
    EACH_KNOB(KNOB_OPTION){0},
};

static const struct {
  int depth;      /* in plies; 0 for no search */
  uint32_t noise; /* added to the moves' scores, where 200 is a factor of e */
  int choices;    /* how many moves the root has at most */
} levels[TOP_LEVEL + 1] = {
    [1] = {.depth = 0, .noise = 2500, .choices = MAX_MOVES},
    [2] = {.depth = 0, .noise = 500, .choices = MAX_MOVES},
    [3] = {.depth = 1, .noise = 200, .choices = 4},
    [4] = {.depth = 4, .noise = 30, .choices = MAX_MOVES},
    [5] = {.depth = MAX_PLY / 2, .noise = 8, .choices = MAX_MOVES},
};

typedef struct {
  Tables tables;
  Shared shared;
  unsigned n_searches;
  Search searches[MAX_THREADS]; /* the first runs on the host's thread, and gives the answer */
  OxoMove line[OXO_MAX_PV];     /* that the last answer expects */
} Player;

static int suits(const OxoSetup *setup, OxoError *error)
{
  uint32_t cells = setup->rules->columns * setup->rules->rows;

  if (!tables_take(setup->rules))
    return oxo_fail(error, "it plays four, five or six in a row, with no gravity or misere");
  return cells > SMALL_BOARD_CELLS ? SUITS_LARGE_BOARD : SUITS_SMALL_BOARD;
}

static void close_player(void *self)
{
  Player *player = self;

  for (unsigned i = 0; i < player->n_searches; i++) {
    accumulator_free(player->searches[i].accumulator);
    board_free(player->searches[i].board);
  }
  free((void *) player->shared.entries);
  free(player);
}

static uint64_t expected_nodes(const OxoSetup *setup)
{
  if (setup->nodes != 0)
    return setup->nodes;
  return setup->move_time != 0 ? (uint64_t) setup->move_time * NODES_PER_MS : UNTIMED_NODES;
}

static size_t table_size(unsigned index_bits)
{
  return sizeof(uint64_t) << index_bits;
}

/* The table is cleared for each game, so it is no larger than the time can fill. */
static unsigned index_bits_for(const OxoSetup *setup)
{
  uint64_t entries_wanted = 2 * expected_nodes(setup);
  unsigned bits = MIN_INDEX_BITS;

  while (bits < MAX_INDEX_BITS && (UINT64_C(1) << bits) < entries_wanted &&
         (setup->memory == 0 || MEMORY_SHARE * table_size(bits + 1) <= setup->memory))
    bits++;
  return bits;
}

/* Makes the table, and for each thread a board and perhaps an accumulator. After a failure,
 * close_player() frees the rest. */
static bool allocate(Player *player, const OxoSetup *setup)
{
  player->shared.index_bits = index_bits_for(setup);
  player->shared.entries = calloc(1, table_size(player->shared.index_bits));
  if (player->shared.entries == NULL)
    return false;
  player->n_searches = setup->threads < MAX_THREADS ? setup->threads : MAX_THREADS;
  for (unsigned i = 0; i < player->n_searches; i++) {
    Search *search = &player->searches[i];

    search->board = board_new(&player->tables, setup->rules);
    if (search->board == NULL)
      return false;
    if (!network_takes(setup->rules) || setup->options[OPTION_LEVEL].integer < TOP_LEVEL)
      continue;
    search->accumulator = accumulator_new(network_trained(), search->board,
                                          (setup->rules->flags & OXO_RULE_RENJU) != 0);
    if (search->accumulator == NULL)
      return false;
  }
  return true;
}

static bool open_player(const OxoSetup *setup, void **self, OxoError *error)
{
  Player *player = calloc(1, sizeof *player);

  if (player == NULL)
    return oxo_fail(error, "out of memory");
  tables_fill(&player->tables, setup->rules, &tuned_weights);
  if (!allocate(player, setup)) {
    close_player(player);
    return oxo_fail(error, "out of memory");
  }
  *self = player;
  return true;
}

static bool new_game(void *self, OxoError *error)
{
  Player *player = self;

  memset((void *) player->shared.entries, 0, table_size(player->shared.index_bits));
  return true;
}

/* A legal move on which `mark` would make a line; or OXO_NO_MOVE. The host has the last word on
 * lines and fouls, which the patterns know only nearly. */
static OxoMove find_line(const OxoTurn *turn, const OxoGame *game, OxoMark mark)
{
  for (uint32_t i = 0; i < turn->n_legal; i++)
    if (turn->host->makes_line(game, turn->legal[i], mark))
      return turn->legal[i];
  return OXO_NO_MOVE;
}

static OxoMove nearest_the_centre(const OxoTurn *turn)
{
  int columns = (int) turn->rules->columns, rows = (int) turn->rules->rows;
  int least = INT32_MAX;
  OxoMove best = turn->legal[0];

  for (uint32_t i = 0; i < turn->n_legal; i++) {
    int distance =
        abs(turn->legal[i] / columns - rows / 2) + abs(turn->legal[i] % columns - columns / 2);

    if (distance < least) {
      least = distance;
      best = turn->legal[i];
    }
  }
  return best;
}

/* At the lowest level, half of the time, it sees only its own stones, and so overlooks a three. */
static void overlook_at_times(Moves *moves, const Board *board, OxoRandom *random)
{
  uint32_t coin = oxo_random_below(random, 2);

  if (coin != 0)
    return;
  moves->n = board_find(board, board->side, IS_NEAR, moves->spots, MAX_MOVES);
  memset(moves->scores, 0, sizeof moves->scores);
}

/* Sets the root's spots to legal moves, the likeliest first. There may be none. */
static void list_root(Search *search, const OxoTurn *turn, OxoGame *game, int level)
{
  const Board *board = search->board;
  Moves *root = &search->root;
  Moves all;

  search_list_moves(search, &all);
  if (level == LOWEST_LEVEL)
    overlook_at_times(&all, board, turn->random);
  for (int i = 0; i < all.n; i++)
    all.scores[i] += (int) oxo_random_below(turn->random, levels[level].noise);

  root->n = 0;
  while (root->n < levels[level].choices && all.next < all.n) {
    int spot = moves_take(&all);

    if (turn->mark == OXO_MARK_O || !turn->host->is_foul(game, board_move(board, spot)))
      root->spots[root->n++] = spot;
  }
}

static uint64_t node_limit(const OxoTurn *turn)
{
  if (turn->setup->nodes != 0)
    return turn->setup->nodes;
  return turn->time_budget != 0 ? UINT64_MAX : UNTIMED_NODES;
}

/* Gives a search the turn's position and limits, and the first search's root. */
static void prepare_search(Player *player, unsigned index, const OxoTurn *turn, int64_t began,
                           int depth)
{
  const OxoRules *rules = turn->rules;
  int64_t budget = turn->time_budget != 0 ? turn->time_budget * 1000 : INT64_MAX / 2;
  /* Time that is not used is saved only if there is a clock for the whole game. */
  int64_t soft_budget = turn->time_left != 0 ? budget / 2 : budget;
  Search *search = &player->searches[index];

  *search = (Search){
      .board = search->board,
      .accumulator = search->accumulator,
      .shared = &player->shared,
      .knobs = knobs_of(turn->setup),
      .now = turn->host->now,
      .soft_deadline = began + soft_budget,
      .deadline = began + budget,
      .max_nodes = node_limit(turn) / player->n_searches,
      .first_depth = 1 + (int) (index % 2), /* so that the threads do not keep in step */
      .last_depth = depth,
      .tactics_are_sure = rules->k == 5 && (rules->flags & (OXO_RULE_RENJU | OXO_RULE_CARO)) == 0,
      .root = player->searches[0].root};
  board_set_moves(search->board, turn->history, (int) turn->n_history);
}

static void *run_thread(void *search)
{
  search_run(search);
  return NULL;
}

/* Follows the table's moves from the best one, for as many plies as were searched. */
static uint32_t trace_line(const Search *search, OxoMove line[OXO_MAX_PV])
{
  Board *board = search->board;
  int spot = search->best;
  uint32_t length = 0;

  do {
    line[length++] = board_move(board, spot);
    board_play(board, spot);
    spot = shared_recall(search->shared, board->totals.key, 0).spot;
  } while (length < OXO_MAX_PV && (int) length < search->depth && spot != NO_SPOT &&
           spot < board->end && board_allows(board, spot));

  for (uint32_t i = 0; i < length; i++)
    board_undo(board);
  return length;
}

static void think(Player *player, const OxoTurn *turn, int64_t began, int depth, OxoAnswer *answer)
{
  Search *first = player->searches;
  pthread_t threads[MAX_THREADS];
  unsigned n_threads = 0;

  atomic_store(&player->shared.stop, false);
  for (unsigned i = player->n_searches - 1; i > 0; i--) {
    int failure;

    prepare_search(player, i, turn, began, depth);
    failure = pthread_create(&threads[n_threads], NULL, run_thread, &player->searches[i]);
    if (failure == 0) /* else it does without that one */
      n_threads++;
  }
  prepare_search(player, 0, turn, began, depth);
  search_run(first);
  atomic_store(&player->shared.stop, true);
  for (unsigned i = 0; i < n_threads; i++)
    pthread_join(threads[i], NULL);

  for (unsigned i = 0; i < player->n_searches; i++)
    answer->nodes += player->searches[i].nodes;
  answer->move = board_move(first->board, first->best);
  answer->has_score = true;
  answer->score = first->score;
  if (abs(first->score) > SURE)
    answer->mate = (first->score > 0 ? WIN : -WIN) - first->score;
  answer->depth = (uint32_t) first->depth;
  answer->n_pv = trace_line(first, player->line);
  answer->pv = player->line;
}

/* Its search leaves moves out, so it claims no proof but a line that it makes at once. */
void choose_move(void *self, const OxoTurn *turn, OxoGame *game, OxoAnswer *answer)
{
  int64_t began = turn->host->now();
  int level = (int) turn->setup->options[OPTION_LEVEL].integer;
  Player *player = self;
  Search *first = player->searches;

  answer->move = find_line(turn, game, turn->mark);
  if (answer->move != OXO_NO_MOVE) {
    answer->proof = OXO_PROOF_WIN;
    answer->plies = 1;
    return;
  }
  answer->move = find_line(turn, game, oxo_opponent(turn->mark));
  if (answer->move != OXO_NO_MOVE)
    return;

  board_set_moves(first->board, turn->history, (int) turn->n_history);
  list_root(first, turn, game, level);
  if (first->root.n == 0 || turn->n_history == 0)
    answer->move = nearest_the_centre(turn);
  else if (levels[level].depth == 0 || (first->root.n == 1 && !turn->setup->analysis))
    answer->move = board_move(first->board, first->root.spots[0]);
  else
    think(player, turn, began, levels[level].depth, answer);
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  choose_move(self, turn, turn->scratch(turn), answer);
  return true;
}

OXO_STRATEGY(.name = "threat", .summary = "Plays five in a row by searching threats",
             .options = options, .suits = suits, .open = open_player, .new_game = new_game,
             .choose = choose, .close = close_player, .swap = swap_choose);
