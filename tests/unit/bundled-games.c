/* The rules of the bundled games, and how the bundled bots play them. */
#include "built-games.h"
#include "models.h"
#include "player.h"
#include "unit.h"

#define ANALYST ((OxoBot){.analysis = true})

static OxoGame *start(const char *rules_text)
{
  const OxoRules rules = built_rules(rules_text);

  return oxo_game_new(&rules);
}

static void play_text(OxoGame *game, const char *moves)
{
  g_autoptr(GError) error = NULL;

  oxo_moves_play(game, moves, &error);
  g_assert_no_error(error);
}

/* The legal moves, which the host's own array would not keep across a move. */
static uint32_t copy_legal(OxoGame *game, OxoMove moves[MODEL_CELLS])
{
  uint32_t n_legal;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);

  memcpy(moves, legal, n_legal * sizeof *legal);
  return n_legal;
}

static void count_sequences(OxoGame *game, uint64_t *counts, unsigned depth)
{
  OxoMove moves[MODEL_CELLS];
  uint32_t n_legal = copy_legal(game, moves);

  counts[0] += n_legal;
  for (uint32_t i = 0; i < n_legal && depth > 1; i++) {
    oxo_game_play(game, moves[i]);
    count_sequences(game, counts + 1, depth - 1);
    oxo_game_undo(game);
  }
}

/* Those of ultimate and reversi are published. */
static const struct Counts {
  const char *rules;
  unsigned depth;
  uint64_t counts[8];
} sequences[] = {
    {"ultimate", 7, {81, 720, 6336, 55080, 473256, 4020960, 33782544}},
    {"reversi", 8, {4, 12, 56, 244, 1396, 8200, 55092, 390216}},
    {"vanishing", 8, {9, 72, 504, 3024, 15120, 54720, 148176, 396576}},
    {"qubic", 4, {64, 4032, 249984, 15249024}},
    {"connect6", 3, {361, 129960, 46655640}},
};

static void test_counts_of_move_sequences(const void *data)
{
  const struct Counts *row = data;
  g_autoptr(OxoGame) game = start(row->rules);
  uint64_t counts[G_N_ELEMENTS(row->counts)] = {0};

  count_sequences(game, counts, row->depth);
  for (unsigned i = 0; i < row->depth; i++)
    g_assert_cmpuint(counts[i], ==, row->counts[i]);
}

/* Whether X wins with these four cells. O takes the first three others, which is no line. */
static bool is_qubic_line(OxoGame *game, const OxoMove cells[4])
{
  OxoMove filler = 0;

  oxo_game_reset(game);
  for (int i = 0; i < 4; i++) {
    oxo_game_play(game, cells[i]);
    while (filler == cells[0] || filler == cells[1] || filler == cells[2] || filler == cells[3])
      filler++;
    if (i < 3)
      oxo_game_play(game, filler++);
  }
  return oxo_game_is_over(game);
}

/* No game can end before its seventh move, so this is also why its counts go on as 64·63·… */
static void test_qubic_has_76_lines(void)
{
  g_autoptr(OxoGame) game = start("qubic");
  unsigned n_lines = 0;

  /* A line's cells are evenly spaced in the board's order. */
  for (OxoMove first = 0; first < 64; first++)
    for (OxoMove step = 1; first + 3 * step < 64; step++)
      n_lines += is_qubic_line(
          game, (const OxoMove[]){first, first + step, first + 2 * step, first + 3 * step});
  g_assert_cmpuint(n_lines, ==, 76);
}

static void assert_agrees(OxoGame *game, ModelFunc model_func)
{
  unsigned n_cells = oxo_rules_cells(oxo_game_rules(game));
  Model model = {.outcome.status = OXO_STATUS_IN_PROGRESS};
  bool is_legal[MODEL_CELLS] = {0};
  OxoMove moves[MODEL_CELLS];

  model_func(&model, oxo_game_moves(game), oxo_game_n_moves(game));
  if (model.turn == OXO_MARK_NONE)
    memset(model.legal, 0, sizeof model.legal);
  for (uint32_t n = copy_legal(game, moves); n > 0; n--)
    is_legal[moves[n - 1]] = true;
  g_assert_cmpmem(oxo_game_cells(game), n_cells, model.cells, n_cells);
  g_assert_cmpmem(is_legal, n_cells, model.legal, n_cells);
  g_assert_cmpint(oxo_game_turn(game), ==, model.turn);
  g_assert_cmpint(oxo_game_outcome(game).status, ==, model.outcome.status);
  g_assert_cmpint(oxo_game_outcome(game).winner, ==, model.outcome.winner);
  g_assert_cmpint(oxo_game_outcome(game).reason, ==, model.outcome.reason);
}

static const struct Modelled {
  const char *rules;
  ModelFunc model;
  unsigned n_games;
  OxoReason rare; /* an ending that the games must reach */
} modelled[] = {
    {"ultimate", model_ultimate, 100, OXO_REASON_NO_MOVES},
    {"ultimate,count", model_ultimate_count, 100, OXO_REASON_COUNT},
    {"qubic", model_qubic, 100, OXO_REASON_LINE},
    {"vanishing", model_vanishing, 200, OXO_REASON_MOVE_LIMIT},
    {"connect6", model_connect6, 10, OXO_REASON_LINE},
    {"reversi", model_reversi, 15, OXO_REASON_COUNT},
};

/* In every other game most wins are taken back, so that long games are tried too. */
static void test_play_with_undo_agrees_with_a_model(const void *data)
{
  const struct Modelled *row = data;
  g_autoptr(OxoGame) game = start(row->rules);
  bool reached_rare_ending = false;
  OxoRandom random = {13};

  for (unsigned n_games = 0; n_games < row->n_games && !g_test_failed();) {
    bool is_drawn_out = n_games % 2 == 0 && oxo_game_outcome(game).reason == OXO_REASON_LINE;

    if (oxo_random_below(&random, 10) < (is_drawn_out ? 9u : 2u)) {
      oxo_game_undo(game);
    } else if (!oxo_game_is_over(game)) {
      play_at_random(game, &random);
    } else {
      reached_rare_ending |= oxo_game_outcome(game).reason == row->rare;
      oxo_game_reset(game);
      n_games++;
    }
    assert_agrees(game, row->model);
  }
  g_assert_true(reached_rare_ending);
}

static const struct Won {
  const char *rules, *moves, *cells;
} wins[] = {
    {"qubic", "a1 b1 f2 c1 k3 d2 p4", "a1 f2 k3 p4"},
    {"vanishing", "a1 b1 b2 a2 c1 c2 a3", "c1 b2 a3"},
    {"connect6", "a1 a9 b9 b1 c1 d9 e9 d1 f1 g9 h9 g1 e1", "a1 b1 c1 d1 e1 f1 g1"},
    {"ultimate",
     "b8 f6 g9 b9 d8 c6 i7 h3 e8 d6 c7 g3 a8 c4 i2 h4 d1 b3 f8 g6 a7 c1 "
     "g1 a3 c8 h6 h8",
     "i7 a8 b8 c8 d8 e8 f8 h8 g9"},
};

static void test_the_winning_cells(const void *data)
{
  const struct Won *row = data;
  g_autoptr(OxoGame) game = start(row->rules);
  g_autoptr(GArray) line = NULL;
  g_autofree char *cells = NULL;

  play_text(game, row->moves);
  line = oxo_game_winning_line(game);
  cells = oxo_moves_format(oxo_game_rules(game), (OxoMove *) (void *) line->data, line->len);
  g_assert_cmpstr(cells, ==, row->cells);
}

static void test_the_solver_finds_that_x_wins_vanishing_in_13_plies(void)
{
  g_auto(Player) solver = player_open("perfect", "vanishing", ANALYST, NULL);
  OxoReply reply = player_ask(&solver, solver.game, 1);

  g_assert_cmpint(reply.proof, ==, OXO_PROOF_WIN);
  g_assert_cmpuint(reply.plies, ==, 13);
  g_assert_cmpuint(reply.move % 2, ==, 1); /* an edge */
}

static const char *const other_starts[] = {"a1", "b2"};

static void test_the_solver_finds_that_vanishing_is_drawn_after(const void *data)
{
  g_auto(Player) solver = player_open("perfect", "vanishing", ANALYST, NULL);

  play_text(solver.game, *(const char *const *) data);
  g_assert_cmpint(player_ask(&solver, solver.game, 1).proof, ==, OXO_PROOF_DRAW);
}

/* 1 if `side` wins with best play, -1 if it loses, and 0 for a draw. */
static int minimax(OxoGame *game, OxoMark side)
{
  int sign = oxo_game_turn(game) == side ? 1 : -1, best = -1;
  OxoMove moves[MODEL_CELLS];

  if (oxo_game_is_over(game)) {
    OxoMark winner = oxo_game_outcome(game).winner;

    return (winner == side) - (winner == oxo_opponent(side));
  }
  for (uint32_t n = copy_legal(game, moves); n > 0 && best < 1; n--) {
    int value;

    oxo_game_play(game, moves[n - 1]);
    value = sign * minimax(game, side);
    oxo_game_undo(game);
    best = MAX(best, value);
  }
  return sign * best;
}

static const struct Prover {
  const char *bot, *option;
  unsigned least_proofs; /* of 100 */
} provers[] = {{"perfect", NULL, 100}, {"mcts", "playouts=3000", 80}};

/* Reversi's endings are full of passes, where the same side moves again. */
static void test_proofs_in_reversi_agree_with_minimax(const void *data)
{
  static const OxoProof proofs[] = {OXO_PROOF_LOSS, OXO_PROOF_DRAW, OXO_PROOF_WIN};
  const struct Prover *row = data;
  g_auto(Player) prover = player_open(row->bot, "reversi", ANALYST, row->option);
  unsigned n_proofs = 0;
  OxoGame *game = prover.game;
  OxoRandom random = {5};

  for (unsigned round = 0; round < 100 && !g_test_failed(); round++) {
    OxoMark side;
    OxoReply reply;
    int value;

    for (oxo_game_reset(game); oxo_game_n_moves(game) < 54 && !oxo_game_is_over(game);)
      play_at_random(game, &random);
    side = oxo_game_turn(game);
    if (side == OXO_MARK_NONE)
      continue;
    value = minimax(game, side);
    reply = player_ask(&prover, game, round);
    if (reply.proof == OXO_PROOF_UNKNOWN)
      continue;
    n_proofs++;
    g_assert_cmpint(reply.proof, ==, proofs[value + 1]);
    g_assert_true(oxo_game_play(game, reply.move));
    g_assert_cmpint(minimax(game, side), ==, value);
  }
  g_assert_cmpuint(n_proofs, >=, row->least_proofs);
}

static const struct Tactic {
  const char *name, *bot, *option, *rules, *moves, *wanted;
} tactics[] = {
    {"greedy-wins", "greedy", NULL, "qubic", "a1 b1 f2 c1 k3 d2", "p4"},
    {"greedy-blocks", "greedy", NULL, "qubic", "a1 b1 f2 c1 k3", "p4"},
    {"greedy-knows-what-vanishes", "greedy", NULL, "vanishing", "a1 a3 b1 b2 c3 c2", "a2"},
    {"mcts-blocks", "mcts", "playouts=2000", "qubic", "a1 b1 f2 c1 k3", "p4"},
    {"mcts-wins-with-both-stones-of-a-turn", "mcts", "playouts=2000", "connect6",
     "a1 a9 c9 b1 d1 e9 g9 f1 s19 i9 k9 c1", "e1"},
};

static void test_tactic(const void *data)
{
  const struct Tactic *row = data;
  g_auto(Player) player = player_open(row->bot, row->rules, (OxoBot){0}, row->option);
  char name[OXO_CELL_NAME_SIZE];

  play_text(player.game, row->moves);
  oxo_cell_name(oxo_game_rules(player.game), player_ask(&player, player.game, 1).move, name);
  g_assert_cmpstr(name, ==, row->wanted);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/games/counts-of-move-sequences", sequences, test_counts_of_move_sequences);
  ADD_ROWS("/games/play-with-undo-agrees-with-a-model", modelled,
           test_play_with_undo_agrees_with_a_model);
  ADD_ROWS("/games/the-winning-cells", wins, test_the_winning_cells);
  ADD_ROWS("/games/the-solver-finds-that-vanishing-is-drawn-after", other_starts,
           test_the_solver_finds_that_vanishing_is_drawn_after);
  ADD_ROWS("/games/proofs-in-reversi-agree-with-minimax", provers,
           test_proofs_in_reversi_agree_with_minimax);
  ADD_ROWS("/games/tactics", tactics, test_tactic);
  g_test_add_func("/games/qubic-has-76-lines", test_qubic_has_76_lines);
  g_test_add_func("/games/the-solver-finds-that-x-wins-vanishing-in-13-plies",
                  test_the_solver_finds_that_x_wins_vanishing_in_13_plies);
  return g_test_run();
}
