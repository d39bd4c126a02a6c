/* The first check plays random games, and keeps a digest of each position: its bytes, how the game
 * stands, and the legal moves. Each later check comes to the same positions in another way, which
 * must give the same digests: by playing again, through copies, and by undoing.
 *
 * The host refuses answers that make no sense (see rules/plugin-game.c), so those need only be
 * reported here. */
#include "runner/tools/check-game.h"

#include "base/error.h"
#include "base/seed.h"
#include "host/rules-lookup.h"
#include "rules/edition.h"
#include "rules/notation.h"
#include "rules/symmetry.h"
#include "runner/process/launch.h"

#include <unistd.h>

#define MAX_GAMES 1000
#define MAX_WORK 20000000     /* for all the games: their moves, times the cells of the board */
#define MAX_SEQUENCES 1000000 /* that are played out to count those that are one move longer */
#define MAX_COUNTED_DEPTH 9
#define MAX_SHOWN_MOVES 400

#define FATAL " in or after the last move below, which would take the daemon down"

typedef struct {
  GArray *moves;   /* OxoMove */
  GArray *digests; /* uint64_t: of the first position, and after each move */
  OxoOutcome outcome;
} Sample;

typedef struct {
  const OxoEdition *edition;
  OxoRandom random;
  GPtrArray *samples;
  OxoGame *game; /* if a check fails, the position at fault */
  OxoGame *spare;
  GString *found;   /* what a check that passes has to say */
  bool is_doubtful; /* and whether that is worth a second look */
} Bench;

/* For the report of a crash, which can be given nothing. */
static struct {
  const char *check;
  const Bench *bench;
} in_hand;

static void sample_free(void *data)
{
  Sample *sample = data;

  g_array_unref(sample->moves);
  g_array_unref(sample->digests);
  g_free(sample);
}

static OxoMove pick_move(Bench *bench, OxoGame *game)
{
  uint32_t n_legal;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);

  return n_legal > 0 ? legal[oxo_random_below(&bench->random, n_legal)] : OXO_NO_MOVE;
}

static uint64_t digest_of(OxoGame *game)
{
  uint32_t n_legal;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);
  OxoOutcome outcome = oxo_game_outcome(game);
  uint64_t digest = oxo_seed_derive(oxo_game_hash(game), outcome.reason << 2 | outcome.winner);

  for (uint32_t i = 0; i < n_legal; i++)
    digest = oxo_seed_derive(digest, legal[i]);
  return digest;
}

/* For speed, the host looks for neither of these in the moves that are not played. */
static bool check_list(const Bench *bench, OxoGame *game, GError **error)
{
  const OxoRules *rules = oxo_game_rules(game);
  g_autofree bool *is_listed = g_new0(bool, oxo_rules_cells(rules));
  char name[OXO_CELL_NAME_SIZE];
  uint32_t n_legal;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);

  for (uint32_t i = 0; i < n_legal; i++) {
    bool is_taken = oxo_game_cells(game)[legal[i]] != OXO_MARK_NONE;

    oxo_cell_name(rules, legal[i], name);
    if (is_listed[legal[i]])
      return OXO_THROW(error, BAD_GAME, "legal() gave %s twice", name);
    if (is_taken && !bench->edition->code->shape.moves_on_marks)
      return OXO_THROW(error, BAD_GAME,
                       "legal() gave %s, which is taken; if that is meant, set moves_on_marks",
                       name);
    is_listed[legal[i]] = true;
  }
  return true;
}

static bool play_sample(Bench *bench, Sample *sample, GError **error)
{
  OxoGame *game = bench->game;

  oxo_game_reset(game);
  for (;;) {
    uint64_t digest = digest_of(game);
    OxoMove move;

    if (!oxo_game_check_sound(game, error) || !check_list(bench, game, error))
      return false;
    g_array_append_val(sample->digests, digest);
    if (oxo_game_is_over(game))
      break;
    move = pick_move(bench, game);
    g_array_append_val(sample->moves, move);
    oxo_game_play(game, move);
  }
  sample->outcome = oxo_game_outcome(game);
  g_array_unref(oxo_game_winning_line(game)); /* only to see that it returns */
  return true;
}

static bool o_has_moved(const OxoGame *game)
{
  for (unsigned ply = 0; ply < oxo_game_n_moves(game); ply++)
    if (oxo_game_mark_of(game, ply) == OXO_MARK_O)
      return true;
  return false;
}

static bool check_random_games(Bench *bench, GError **error)
{
  uint64_t n_moves = 0, cells = oxo_rules_cells(&bench->edition->rules);
  bool o_gets_a_turn = false;

  while (bench->samples->len < MAX_GAMES && n_moves * MAX(cells, 100) < MAX_WORK) {
    Sample *sample = g_new0(Sample, 1);

    sample->moves = g_array_new(FALSE, FALSE, sizeof(OxoMove));
    sample->digests = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_ptr_array_add(bench->samples, sample);
    if (!play_sample(bench, sample, error))
      return false;
    n_moves += sample->moves->len;
    o_gets_a_turn |= o_has_moved(bench->game);
  }
  if (!o_gets_a_turn)
    return OXO_THROW(error, BAD_GAME, "O never gets a turn: play() returns who moves next");
  g_string_printf(bench->found, "%u, of %.0f moves on average", bench->samples->len,
                  (double) n_moves / bench->samples->len);
  return true;
}

static bool check_endings(Bench *bench, GError **error)
{
  unsigned by_winner[OXO_MARK_O + 1] = {0}, by_reason[OXO_N_REASONS] = {0};

  for (unsigned i = 0; i < bench->samples->len; i++) {
    const Sample *sample = bench->samples->pdata[i];
    bool was_cut_off =
        sample->moves->len == OXO_MAX_MOVES && sample->outcome.reason == OXO_REASON_MOVE_LIMIT;

    if (was_cut_off && bench->edition->code->shape.max_moves == 0) {
      oxo_game_replay(bench->game, (const OxoMove *) (void *) sample->moves->data, OXO_MAX_MOVES);
      return OXO_THROW(error, BAD_GAME,
                       "a game had not ended after %d moves: end it with oxo_end(), or set "
                       "max_moves to have it drawn",
                       OXO_MAX_MOVES);
    }
    by_winner[sample->outcome.winner]++;
    by_reason[sample->outcome.reason]++;
  }

  g_string_printf(bench->found, "X won %u, O won %u and %u were drawn", by_winner[OXO_MARK_X],
                  by_winner[OXO_MARK_O], by_winner[OXO_MARK_NONE]);
  bench->is_doubtful = by_winner[OXO_MARK_NONE] == bench->samples->len;
  for (OxoReason reason = 0; reason < OXO_N_REASONS; reason++)
    if (by_reason[reason] > 0)
      g_string_append_printf(bench->found, "; %s %u", oxo_reason_name(reason), by_reason[reason]);
  return true;
}

static bool is_as_sampled(OxoGame *game, const Sample *sample)
{
  return digest_of(game) == g_array_index(sample->digests, uint64_t, oxo_game_n_moves(game));
}

static bool has_moves_left(const OxoGame *game, const Sample *sample)
{
  return oxo_game_n_moves(game) < sample->moves->len;
}

/* Plays the sample's next move, and says whether that gives the sample's next position. */
static bool follow(OxoGame *game, const Sample *sample)
{
  if (!oxo_game_play(game, g_array_index(sample->moves, OxoMove, oxo_game_n_moves(game))))
    return false;
  return is_as_sampled(game, sample);
}

static bool repeats(Bench *bench, const Sample *sample)
{
  oxo_game_reset(bench->game);
  if (!is_as_sampled(bench->game, sample))
    return false;
  while (has_moves_left(bench->game, sample))
    if (!follow(bench->game, sample))
      return false;
  return true;
}

/* A second game must start alike, which it does not if it points to itself. Before each move a copy
 * goes its own way, which must not touch the game. Half way, a copy then goes the game's way, once
 * the game itself has started again. */
static bool survives_copies(Bench *bench, const Sample *sample)
{
  OxoGame *game = bench->game, *copy = bench->spare;
  unsigned half = sample->moves->len / 2;

  oxo_game_reset(copy);
  oxo_game_reset(game);
  if (!is_as_sampled(copy, sample))
    return false;
  while (oxo_game_n_moves(game) < half) {
    oxo_game_copy(copy, game);
    oxo_game_play(copy, pick_move(bench, copy));
    if (!is_as_sampled(game, sample) || !follow(game, sample))
      return false;
  }
  oxo_game_copy(copy, game);
  oxo_game_reset(game);
  while (has_moves_left(copy, sample)) {
    if (!follow(copy, sample)) {
      oxo_game_copy(game, copy);
      return false;
    }
  }
  return true;
}

/* Before each move another is played and undone, and at the end all are undone. */
static bool survives_undos(Bench *bench, const Sample *sample)
{
  OxoGame *game = bench->game;

  oxo_game_reset(game);
  while (has_moves_left(game, sample)) {
    oxo_game_play(game, pick_move(bench, game));
    oxo_game_undo(game);
    if (!is_as_sampled(game, sample) || !follow(game, sample))
      return false;
  }
  while (oxo_game_undo(game))
    if (!is_as_sampled(game, sample))
      return false;
  return true;
}

static bool has_same_images(Bench *bench, const Sample *sample)
{
  unsigned symmetries[OXO_N_SYMMETRIES];
  unsigned n = oxo_symmetries_list(&bench->edition->rules, symmetries);

  for (unsigned i = 1; i < n; i++) {
    OxoOutcome outcome;

    if (!oxo_symmetry_replay(symmetries[i], bench->game, &g_array_index(sample->moves, OxoMove, 0),
                             sample->moves->len))
      return false;
    outcome = oxo_game_outcome(bench->game);
    if (outcome.status != sample->outcome.status || outcome.winner != sample->outcome.winner)
      return false;
  }
  return true;
}

static bool try_samples(Bench *bench, bool (*passes)(Bench *bench, const Sample *sample),
                        const char *complaint, GError **error)
{
  for (unsigned i = 0; i < bench->samples->len; i++)
    if (!passes(bench, bench->samples->pdata[i]))
      return OXO_THROW(error, BAD_GAME, "%s", complaint);
  g_string_printf(bench->found, "in all %u games", bench->samples->len);
  return true;
}

static bool check_repeats(Bench *bench, GError **error)
{
  return try_samples(bench, repeats,
                     "the same moves led to another position the second time: use no chance, no "
                     "clock and no pointers, and keep all in cells and state",
                     error);
}

static bool check_copies(Bench *bench, GError **error)
{
  return try_samples(bench, survives_copies,
                     "a position and its copy did not go on alike: keep all in cells and state, "
                     "with no pointers and no static variables",
                     error);
}

static bool check_undos(Bench *bench, GError **error)
{
  return try_samples(bench, survives_undos,
                     "an undo did not give back the position: undo() must put back every byte of "
                     "cells and state; or leave it out, and the host will",
                     error);
}

static bool check_symmetries(Bench *bench, GError **error)
{
  unsigned symmetries[OXO_N_SYMMETRIES];

  if (!try_samples(bench, has_same_images,
                   "a game went otherwise when it was mirrored or turned: claim fewer symmetries",
                   error))
    return false;
  g_string_printf(bench->found, "%u claimed",
                  oxo_symmetries_list(&bench->edition->rules, symmetries) - 1);
  return true;
}

/* How many sequences of `depth` moves there are. A game that has ended is not extended. */
static uint64_t count_sequences(OxoGame *game, unsigned depth)
{
  uint32_t n_legal;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);
  g_autofree OxoMove *moves = NULL;
  uint64_t count = 0;

  if (depth == 1)
    return n_legal;
  moves = g_memdup2(legal, n_legal * sizeof *legal);
  for (uint32_t i = 0; i < n_legal && oxo_game_play(game, moves[i]); i++) {
    count += count_sequences(game, depth - 1);
    if (!oxo_game_check_sound(game, NULL))
      break; /* and the position stays, for the report */
    oxo_game_undo(game);
  }
  return count;
}

static bool check_counts(Bench *bench, GError **error)
{
  uint64_t count = 1;

  g_string_truncate(bench->found, 0);
  oxo_game_reset(bench->game);
  for (unsigned depth = 1; depth <= MAX_COUNTED_DEPTH && count > 0 && count <= MAX_SEQUENCES;
       depth++) {
    count = count_sequences(bench->game, depth);
    if (!oxo_game_check_sound(bench->game, error))
      return false;
    g_string_append_printf(bench->found, "%s%" G_GUINT64_FORMAT, depth > 1 ? ", " : "", count);
  }
  return true;
}

/* Each relies on those before it. */
static const struct {
  const char *name;
  bool (*run)(Bench *bench, GError **error);
} checks[] = {
    {.name = "random games", .run = check_random_games},
    {.name = "endings", .run = check_endings},
    {.name = "the same game from the same moves", .run = check_repeats},
    {.name = "copies", .run = check_copies},
    {.name = "undo", .run = check_undos},
    {.name = "symmetries", .run = check_symmetries},
    {.name = "move sequences by length", .run = check_counts},
};

static void report_failure(const char *cause)
{
  const OxoGame *game = in_hand.bench->game;
  unsigned n_moves = game != NULL ? oxo_game_n_moves(game) : 0;
  g_autofree char *moves = NULL;

  if (n_moves == 0) {
    oxo_tool_report("FAIL", in_hand.check, "%s\nposition: before any move", cause);
    return;
  }
  moves =
      oxo_moves_format(oxo_game_rules(game), oxo_game_moves(game), MIN(n_moves, MAX_SHOWN_MOVES));
  oxo_tool_report("FAIL", in_hand.check, "%s\nposition: after %s%s", cause, moves,
                  n_moves > MAX_SHOWN_MOVES ? " and more" : "");
}

/* An OxoBlameFunc. It is not safe in a signal handler, but this process is lost anyway. */
static void report_death(const OxoSuspect *suspect, const char *charge)
{
  report_failure(charge == suspect->hung ? "it hung" FATAL : "it crashed" FATAL);
  _exit(EXIT_FAILURE);
}

static bool run_checks(Bench *bench)
{
  g_autoptr(GError) error = NULL;

  for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
    in_hand.check = checks[i].name;
    if (!checks[i].run(bench, &error)) {
      report_failure(error->message);
      return false;
    }
    oxo_tool_report(bench->is_doubtful ? "note" : "ok", checks[i].name, "%s", bench->found->str);
    bench->is_doubtful = false;
  }
  return true;
}

/* Its options come after its path, or in the rules. */
static char *rules_to_check(const OxoTool *tool, const char *name)
{
  GString *text = g_string_new(tool->rules != NULL ? tool->rules : name);

  for (unsigned i = 0; i < tool->spec->options->len; i++)
    g_string_append_printf(text, ",%s", (const char *) tool->spec->options->pdata[i]);
  return g_string_free(text, FALSE);
}

static const OxoEdition *load(const OxoTool *tool, const char *name, GError **error)
{
  g_autofree char *text = rules_to_check(tool, name);
  size_t length = strlen(name);
  OxoRules rules;

  if (tool->isolation == OXO_ISOLATION_SANDBOX)
    return OXO_THROW_NULL(error, INVALID_ARGS, "a game runs inside the daemon, and has no sandbox");
  if (g_ascii_strncasecmp(text, name, length) != 0 || strchr(",", text[length]) == NULL)
    return OXO_THROW_NULL(error, INVALID_ARGS, "its rules start with its name, '%s'", name);
  if (!oxo_rules_open(text, tool->spec->target, &rules, error))
    return NULL;
  return oxo_edition_of(&rules);
}

void oxo_check_game_preload(const OxoTool *tool)
{
  g_autofree char *preload = oxo_launch_preload(tool->spec->target);
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_auto(GStrv) argv = NULL;

  if (preload == NULL || g_getenv("LD_PRELOAD") != NULL)
    return;
  g_setenv("LD_PRELOAD", preload, TRUE);
  g_setenv("ASAN_OPTIONS", "detect_leaks=0:print_legend=0", FALSE);
  g_strv_builder_add(command, "/proc/self/exe");
  g_strv_builder_addv(command, (const char **) tool->argv);
  argv = g_strv_builder_end(command);
  execv(argv[0], argv);
}

int oxo_check_game(const OxoTool *tool, const char *name)
{
  g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func(sample_free);
  g_autoptr(GString) found = g_string_new(NULL);
  g_autoptr(GError) error = NULL;
  Bench bench = {.random = {.state = tool->seed}, .samples = samples, .found = found};
  bool passed;

  in_hand.bench = &bench;
  in_hand.check = "starts";
  oxo_call_guard_set_up(report_death, true);
  bench.edition = load(tool, name, &error);
  if (bench.edition == NULL) {
    oxo_tool_report("FAIL", "starts", "%s", error->message);
    in_hand.bench = NULL;
    return EXIT_FAILURE;
  }
  oxo_tool_report("ok", "starts", "%s, on %ux%u", bench.edition->name, bench.edition->rules.columns,
                  bench.edition->rules.rows);

  bench.game = oxo_game_new(&bench.edition->rules);
  bench.spare = oxo_game_new(&bench.edition->rules);
  passed = run_checks(&bench);
  oxo_game_free(bench.game);
  oxo_game_free(bench.spare);
  in_hand.bench = NULL;
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
