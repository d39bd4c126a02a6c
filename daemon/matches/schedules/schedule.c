#include "matches/schedules/schedule.h"

#include "base/error.h"
#include "base/seed.h"

#define LEG 10
#define CENTRE_REACH 3 /* random plies keep this near the centre, where a game is decided */
#define MAX_SHARDS 100000

GArray *oxo_schedule_pairings(const OxoMatchRow *match, const OxoOptions *options)
{
  GArray *pairings = g_array_new(FALSE, FALSE, sizeof(OxoSlot));
  unsigned firsts = options->format == OXO_FORMAT_GAUNTLET ? 1 : match->n_players;

  for (unsigned x = 0; x < firsts; x++)
    for (unsigned o = x + 1; o < match->n_players; o++)
      if (match->players[x].excluded[0] == '\0' && match->players[o].excluded[0] == '\0')
        g_array_append_vals(pairings, &(OxoSlot){(uint8_t) x, (uint8_t) o, 0}, 1);
  return pairings;
}

bool oxo_schedule_check_openings(const OxoRules *rules, const OxoOptions *options, GError **error)
{
  g_autoptr(OxoGame) game = oxo_game_new(rules);

  for (unsigned i = 0; options->openings != NULL && options->openings[i] != NULL; i++) {
    if (!oxo_opening_play(game, options->openings[i], error)) {
      g_prefix_error(error, "Opening %u: ", i + 1);
      return false;
    }
  }
  return true;
}

/* A shard is a run of whole pairs. */
static bool take_shard(OxoSchedule *schedule, const OxoOptions *options, GError **error)
{
  g_auto(GStrv) parts = g_strsplit(options->shard, "/", 2);
  uint64_t pairs = (schedule->total + 1) / 2, end;
  guint64 index, count;

  if (g_strv_length(parts) != 2 ||
      !g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_SHARDS, &count, NULL) ||
      !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &index, NULL))
    return OXO_THROW(error, INVALID_ARGS,
                     "shard must be I/N with I from 1 to N, such as 2/8, not '%s'", options->shard);
  if (options->has_sprt || options->exclude_bad_bots || count > pairs)
    return OXO_THROW(
        error, INVALID_ARGS,
        "A shard needs at least one pair of games to play, and no SPRT or exclude-bad-bots");
  end = 2 * (pairs / count * index + MIN(pairs % count, index));
  schedule->skipped = 2 * (pairs / count * (index - 1) + MIN(pairs % count, index - 1));
  schedule->total = MIN(end, schedule->total) - schedule->skipped;
  return true;
}

OxoSchedule *oxo_schedule_new(const OxoMatchRow *match, const OxoOptions *options, GError **error)
{
  g_autoptr(OxoSchedule) schedule = g_new0(OxoSchedule, 1);

  schedule->pairings = oxo_schedule_pairings(match, options);
  schedule->total = options->games * schedule->pairings->len;
  schedule->rounds = options->games != 0 ? options->games / 2 : G_MAXUINT64;
  schedule->paired =
      options->games != 0 ? 2 * schedule->rounds * schedule->pairings->len : G_MAXUINT64;
  schedule->seed = oxo_seed_derive(match->seed, 0);
  schedule->random_plies = options->random_plies;
  schedule->openings = options->openings;
  schedule->n_openings = options->openings != NULL ? g_strv_length(options->openings) : 0;
  schedule->game = oxo_game_new(&match->rules);
  schedule->game_round = G_MAXUINT64;

  if (options->has_sprt && match->n_players != 2)
    return OXO_THROW_NULL(error, INVALID_ARGS, "An SPRT compares two bots, and there are %u",
                          match->n_players);
  if (options->random_plies >= oxo_rules_cells(&match->rules))
    return OXO_THROW_NULL(error, INVALID_ARGS,
                          "random-plies must leave a move to make: at most %u on this board",
                          oxo_rules_cells(&match->rules) - 1);
  if (options->shard != NULL && !take_shard(schedule, options, error))
    return NULL;
  return g_steal_pointer(&schedule);
}

void oxo_schedule_free(OxoSchedule *schedule)
{
  g_array_unref(schedule->pairings);
  oxo_game_free(schedule->game);
  g_free(schedule);
}

OxoSlot oxo_schedule_slot(const OxoSchedule *schedule, uint64_t number)
{
  uint64_t n_pairings = schedule->pairings->len, pair = (number - 1) / 2;
  uint64_t pairing = 0, round = pair;
  OxoSlot slot;

  if (number > schedule->paired) {
    pairing = number - schedule->paired - 1;
    round = schedule->rounds;
  } else if (n_pairings > 1) {
    uint64_t first_round = pair / (LEG * n_pairings) * LEG, within = pair % (LEG * n_pairings);
    uint64_t length = MIN(LEG, schedule->rounds - first_round);

    pairing = within / length;
    round = first_round + within % length;
  }
  slot = g_array_index(schedule->pairings, OxoSlot, pairing);
  if (number <= schedule->paired && number % 2 == 0)
    return (OxoSlot){slot.o, slot.x, round};
  return (OxoSlot){slot.x, slot.o, round};
}

static bool is_central(const OxoGame *game, OxoMove move)
{
  OxoPoint at = oxo_board_point(&game->board, move);

  return ABS(at.column - (int) game->rules.columns / 2) <= CENTRE_REACH &&
         ((game->rules.flags & OXO_RULE_GRAVITY) != 0 ||
          ABS(at.row - (int) game->rules.rows / 2) <= CENTRE_REACH);
}

/* Plays a move that does not end the game, if there is one. */
static bool play_at_random(OxoGame *game, OxoRandom *random, bool central)
{
  uint32_t n_legal, n = 0;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);
  g_autofree OxoMove *moves = g_new(OxoMove, n_legal + 1);

  for (uint32_t i = 0; i < n_legal; i++)
    if (!central || is_central(game, legal[i]))
      moves[n++] = legal[i];
  qsort(moves, n, sizeof *moves, oxo_move_compare);
  while (n > 0) {
    uint32_t pick = oxo_random_below(random, n);

    oxo_game_play(game, moves[pick]);
    if (!oxo_outcome_is_final(&game->outcome))
      return true;
    oxo_game_undo(game);
    moves[pick] = moves[--n];
  }
  return false;
}

const OxoGame *oxo_schedule_opening(OxoSchedule *schedule, uint64_t round)
{
  OxoRandom random = {oxo_seed_derive(schedule->seed, round)};
  OxoGame *game = schedule->game;

  if (round == schedule->game_round || (schedule->n_openings == 0 && schedule->random_plies == 0))
    return game;
  if (schedule->n_openings == 0 ||
      !oxo_opening_play(game, schedule->openings[round % schedule->n_openings], NULL))
    oxo_game_reset(game);
  for (uint64_t ply = 0; ply < schedule->random_plies; ply++)
    if (!play_at_random(game, &random, true) && !play_at_random(game, &random, false))
      break;
  schedule->game_round = round;
  return game;
}

bool oxo_schedule_opens_with(OxoSchedule *schedule, uint64_t round, const OxoMove *moves,
                             unsigned n_moves)
{
  const OxoGame *opening = oxo_schedule_opening(schedule, round);

  return opening->n_moves == 0 ||
         (n_moves >= opening->n_moves &&
          memcmp(moves, opening->moves, opening->n_moves * sizeof *moves) == 0);
}
