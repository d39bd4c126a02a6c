/* A bot for five in a row, and for four or six. */
#include "search.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MAX_THREADS 64
#define UNTIMED_NODES 1000000

static const OxoOption options[] = {
    {"level", OXO_OPTION_INTEGER, "5", 1, 5, "From 1, which a child can beat, to full strength"},
    {0},
};

static const struct {
  int depth;      /* 0 for no search */
  uint32_t noise; /* added to the moves' scores, where 200 is a factor of e */
  int choices;
} levels[] = {{0},         {0, 2500, MAX_MOVES}, {0, 500, MAX_MOVES},
              {1, 200, 4}, {4, 30, MAX_MOVES},   {MAX_PLY / 2, 8, MAX_MOVES}};

typedef struct {
  Tables tables;
  Shared shared;
  unsigned n_searches;
  Search searches[MAX_THREADS];
} Player;

static int suits(const OxoSetup *setup, OxoError *error)
{
  if (!tables_take(setup->rules))
    return oxo_fail(error, "it plays four, five or six in a row, with no gravity or misere");
  return setup->rules->columns * setup->rules->rows > 36 ? 70 : 30;
}

static void close_player(void *self)
{
  Player *player = self;

  for (unsigned i = 0; i < player->n_searches; i++)
    board_free(player->searches[i].board);
  free((void *) player->shared.entries);
  free(player);
}

/* The table is cleared for each game, so it is no larger than the time can fill. */
static unsigned table_bits(const OxoSetup *setup)
{
  uint64_t nodes = setup->nodes != 0       ? setup->nodes
                   : setup->move_time != 0 ? (uint64_t) setup->move_time * 2000
                                           : UNTIMED_NODES;
  unsigned bits = 14;

  while (bits < 24 && UINT64_C(1) << bits < 2 * nodes &&
         (setup->memory == 0 || UINT64_C(64) << bits <= setup->memory))
    bits++;
  return bits;
}

static bool open_player(const OxoSetup *setup, void **self, OxoError *error)
{
  Player *player = calloc(1, sizeof *player);
  bool good;

  if (player == NULL)
    return oxo_fail(error, "out of memory");
  tables_fill(&player->tables, setup->rules, &tuned_weights);
  player->shared.bits = table_bits(setup);
  good = (player->shared.entries =
              calloc((size_t) 1 << player->shared.bits, sizeof *player->shared.entries)) != NULL;
  for (; good && player->n_searches < setup->threads && player->n_searches < MAX_THREADS;
       player->n_searches++)
    good = (player->searches[player->n_searches].board =
                board_new(&player->tables, setup->rules)) != NULL;
  if (!good) {
    close_player(player);
    return oxo_fail(error, "out of memory");
  }
  *self = player;
  return true;
}

static bool new_game(void *self, OxoError *error)
{
  Player *player = self;

  memset((void *) player->shared.entries, 0, sizeof(uint64_t) << player->shared.bits);
  return true;
}

static void set_position(Board *board, const OxoTurn *turn)
{
  int same = 0;

  while (same < board->n_moves && same < (int) turn->n_history &&
         board->history[same].spot == board_spot(board, turn->history[same]))
    same++;
  while (board->n_moves > same)
    board_undo(board);
  while (board->n_moves < (int) turn->n_history)
    board_play(board, board_spot(board, turn->history[board->n_moves]));
}

/* The host has the last word on lines and fouls, which the patterns know only nearly. */
static OxoMove find_line(const OxoTurn *turn, const OxoGame *game, OxoMark mark)
{
  for (uint32_t i = 0; i < turn->n_legal; i++)
    if (turn->host->makes_line(game, turn->legal[i], mark))
      return turn->legal[i];
  return OXO_NO_MOVE;
}

static OxoMove nearest_the_centre(const OxoTurn *turn)
{
  int columns = (int) turn->rules->columns, rows = (int) turn->rules->rows, least = INT32_MAX;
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

static void list_root(Moves *root, const Board *board, const OxoTurn *turn, OxoGame *game,
                      int level)
{
  Moves all;
  int spot;

  moves_list(&all, board);
  if (level == 1 && oxo_random_below(turn->random, 2) == 0) { /* it overlooks a three */
    all.n = board_find(board, board->side, IS_NEAR, all.spots, MAX_MOVES);
    memset(all.scores, 0, sizeof all.scores);
  }
  for (int i = 0; i < all.n; i++)
    all.scores[i] += (int) oxo_random_below(turn->random, levels[level].noise);
  for (root->n = 0; root->n < levels[level].choices && (spot = moves_take(&all)) != 0;)
    if (turn->mark == OXO_MARK_O || !turn->host->is_foul(game, board_move(board, spot)))
      root->spots[root->n++] = spot;
}

static void *help(void *search)
{
  search_run(search);
  return NULL;
}

static void think(Player *player, const OxoTurn *turn, int64_t began, int depth, OxoAnswer *answer)
{
  uint64_t nodes = turn->setup->nodes != 0  ? turn->setup->nodes
                   : turn->time_budget != 0 ? UINT64_MAX
                                            : UNTIMED_NODES;
  int64_t budget = turn->time_budget != 0 ? turn->time_budget * 1000 : INT64_MAX / 2;
  Search *first = player->searches;
  pthread_t helpers[MAX_THREADS];
  unsigned n_helpers = 0;

  atomic_store(&player->shared.stop, false);
  for (unsigned i = player->n_searches; i-- > 0;) {
    Search *search = &player->searches[i];

    *search =
        (Search){.board = search->board,
                 .shared = &player->shared,
                 .now = turn->host->now,
                 .soft_deadline = began + (turn->time_left != 0 ? budget / 2 : budget),
                 .deadline = began + budget,
                 .max_nodes = nodes / player->n_searches,
                 .first_depth = 1 + (int) (i % 2),
                 .last_depth = depth,
                 .tactics_are_sure = turn->rules->k == 5 &&
                                     (turn->rules->flags & (OXO_RULE_RENJU | OXO_RULE_CARO)) == 0,
                 .root = first->root};
    set_position(search->board, turn);
    n_helpers += i > 0 && pthread_create(&helpers[n_helpers], NULL, help, search) == 0;
  }
  search_run(first);
  atomic_store(&player->shared.stop, true);
  while (n_helpers > 0)
    pthread_join(helpers[--n_helpers], NULL);

  for (unsigned i = 0; i < player->n_searches; i++)
    answer->nodes += player->searches[i].nodes;
  answer->move = board_move(first->board, first->best);
  answer->has_score = true;
  answer->score = first->score;
}

/* Its search leaves moves out, so it claims no proof but a line that it makes at once. */
static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  int64_t began = turn->host->now();
  int level = (int) turn->setup->options[0].integer;
  OxoGame *game = turn->scratch(turn);
  Player *player = self;
  Search *first = player->searches;

  if ((answer->move = find_line(turn, game, turn->mark)) != OXO_NO_MOVE) {
    answer->proof = OXO_PROOF_WIN;
    answer->plies = 1;
    return true;
  }
  if ((answer->move = find_line(turn, game, oxo_opponent(turn->mark))) != OXO_NO_MOVE)
    return true;

  set_position(first->board, turn);
  list_root(&first->root, first->board, turn, game, level);
  if (first->root.n == 0 || turn->n_history == 0)
    answer->move = nearest_the_centre(turn);
  else if (levels[level].depth == 0 || (first->root.n == 1 && !turn->setup->analysis))
    answer->move = board_move(first->board, first->root.spots[0]);
  else
    think(player, turn, began, levels[level].depth, answer);
  return true;
}

OXO_STRATEGY(.name = "threat", .summary = "Plays five in a row by searching threats",
             .options = options, .suits = suits, .open = open_player, .new_game = new_game,
             .choose = choose, .close = close_player);
