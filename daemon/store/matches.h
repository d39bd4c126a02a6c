/* Matches in the store: who plays, how far it has come, and the tallies that a report needs. */
#pragma once

#include "rules/notation.h"
#include "store/store.h"

#define OXO_BATCH_GAMES 256        /* the most in one row; stored batches rely on it never rising */
#define OXO_BATCH_BYTES (32 << 10) /* past this, no more are added */
#define OXO_N_PENTA 5              /* the scores that a pair of games can give */

typedef enum {
  OXO_MATCH_STARTING,
  OXO_MATCH_RUNNING,
  OXO_MATCH_PAUSED,
  OXO_MATCH_FINISHED,
  OXO_MATCH_CANCELLED,
  OXO_MATCH_FAILED,
} OxoMatchState;

/* Their names, as they are stored and as the bus gives them; NULL follows the last. */
extern const char *const oxo_match_states[];

/* To follow a match's name in a sentence: "is paused", "has failed". */
const char *oxo_match_state_phrase(OxoMatchState state);

static inline bool oxo_match_state_is_final(OxoMatchState state)
{
  return state >= OXO_MATCH_FINISHED;
}

typedef struct {
  char *name, *spec;
  char *hash;     /* SHA-256 of its file */
  char *excluded; /* why the match goes on without it; else empty */
  char *copy;     /* names a league's own copy of its files; or NULL */
  bool bundled;
  bool retired; /* it plays no more, and its games stay */
} OxoPlayerRow;

OxoPlayerRow oxo_player_row_copy(const OxoPlayerRow *player);
void oxo_player_row_clear(OxoPlayerRow *player);

typedef struct {
  uint64_t id;
  uint64_t ending; /* its place in the order in which matches ended; 0 until it ends */
  uint64_t seed;
  OxoRules rules;
  char rules_name[OXO_RULES_NAME_SIZE];
  bool rated;
  char *tag, *error;
  char *warnings; /* lines, each with its newline */
  OxoMatchState state;
  uint64_t total, played;
  uint64_t handed_in; /* games that AddGames has taken; those past `played` are waiting */
  bool atomic;        /* they all wait until the last has come */
  bool by_name;       /* its maker gave no path, so that any caller may resume it */
  bool amended;       /* a player has entered late, or has retired */
  bool is_league;
  int64_t started, ended;
  OxoPlayerRow *players;
  unsigned n_players;
} OxoMatchRow;

void oxo_match_row_free(OxoMatchRow *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoMatchRow, oxo_match_row_free)

/* A game's score, in half points. The sum for a pair is its index in `penta`. */
enum {
  OXO_LOSS,
  OXO_DRAW,
  OXO_WIN
};

/* How two players have done, as seen by the first, whose place is the lower. */
typedef struct {
  unsigned first, second;
  uint64_t wins, losses, draws;
  uint64_t forfeits[2];        /* by the first, and by the second */
  uint64_t penta[OXO_N_PENTA]; /* pairs of games in which the first scored 0, ½ … 2 */

  /* How many more of those wins, losses and draws came in games that the first began, than in games
   * that the second began. The games of schema 1 add nothing, and so count as evenly spread. */
  struct {
    int64_t wins, losses, draws;
  } tilt;
} OxoPairing;

static inline uint64_t oxo_pairing_games(const OxoPairing *pairing)
{
  return pairing->wins + pairing->losses + pairing->draws;
}

/* Counts a game in which the first scored so many half points. */
static inline void oxo_pairing_add_game(OxoPairing *pairing, unsigned half_points, bool first_began)
{
  int tilt = first_began ? 1 : -1;

  if (half_points == OXO_WIN) {
    pairing->wins++;
    pairing->tilt.wins += tilt;
  } else if (half_points == OXO_LOSS) {
    pairing->losses++;
    pairing->tilt.losses += tilt;
  } else {
    pairing->draws++;
    pairing->tilt.draws += tilt;
  }
}

/* The same results, as the second sees them. */
OxoPairing oxo_pairing_reverse(const OxoPairing *pairing);

/* Adds the results of `more`, whoever its players are. */
void oxo_pairing_add(OxoPairing *sum, const OxoPairing *more);

/* A sequential test's log-likelihood ratio, after so many games. */
typedef struct {
  uint64_t played;
  double llr;
} OxoLlrPoint;

/* What one player has put into the moves that it chose. */
typedef struct {
  uint64_t moves, time;     /* milliseconds */
  uint64_t searches, depth; /* the moves for which it gave a depth, and the sum of those */
} OxoEffort;

/* How the sides have done from one opening. */
typedef struct {
  unsigned number; /* from 1; or 0 for all games together */
  char *moves;
  uint64_t x_wins, o_wins, draws;
} OxoOpeningScore;

#define OXO_MAX_SCORED_OPENINGS 4096

/* The sums over a match's games, or over some of them. */
typedef struct {
  GArray *pairings;                /* OxoPairing */
  GArray *path;                    /* OxoLlrPoint */
  GArray *sketch;                  /* uint64_t: the smallest hashes of the games */
  GArray *efforts;                 /* OxoEffort, by place; it may end early */
  GArray *openings;                /* OxoOpeningScore */
  GArray *encounters;              /* OxoEncounter, with numbers and results; it is never loaded */
  uint64_t reasons[OXO_N_REASONS]; /* how many games ended for each */
} OxoTally;

void oxo_tally_init(OxoTally *tally);
void oxo_tally_clear(OxoTally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoTally, oxo_tally_clear)

/* One player's results against all the others, as if it were the first of a pairing. */
OxoPairing oxo_tally_total(const OxoTally *tally, unsigned place);

/* Packed games that follow one another. */
typedef struct {
  const uint8_t *data;
  size_t size;
  unsigned count;
  uint64_t last_number; /* the last game's place in the match, from 1 */
  uint32_t reasons;     /* a bit for each reason that ended one of them */
} OxoBatch;

/* Stores a new match, and sets its id. */
bool oxo_store_add_match(OxoStore *store, OxoMatchRow *match, const char *options,
                         const char *files, GError **error);

/* Saves its state, error, total and end, and its players too while it has no games. One that has
 * just ended gets its `ending`. */
bool oxo_store_save_match(OxoStore *store, OxoMatchRow *match, GError **error);

/* Gives it more games, and these options in place of its own. If it had ended, that is undone. */
bool oxo_store_extend_match(OxoStore *store, const OxoMatchRow *match, const char *options,
                            GError **error);

/* Saves a match in which the player at `place` is new or has changed, and drops what was planned.
 * `files` is added to its note of data files. If it had ended and its state says otherwise, that is
 * undone. */
bool oxo_store_amend_match(OxoStore *store, const OxoMatchRow *match, unsigned place,
                           const char *files, GError **error);

/* Adds the games of `batches` (OxoBatch), which get their ids and sequences, and adds `gain` to the
 * tally. The gain's sketch replaces the old one. `played` must include these games. */
bool oxo_store_add_batches(OxoStore *store, uint64_t match, uint64_t played, const GArray *batches,
                           const OxoTally *gain, GError **error);

/* Keeps games that are handed in, uncounted, until oxo_store_add_batches() has the same ones. */
bool oxo_store_hold_batches(OxoStore *store, uint64_t match, uint64_t handed_in,
                            const GArray *batches, GError **error);

/* The packed games of the first batch that is waiting. There must be one. */
GBytes *oxo_store_first_waiting(OxoStore *store, uint64_t match, GError **error);

/* The ids of the matches that were being handed in when the last daemon ended. */
GArray *oxo_store_unfinished_merges(OxoStore *store, GError **error);

bool oxo_store_save_warnings(OxoStore *store, const OxoMatchRow *match, GError **error);

/* Hides it and its games at once. oxo_store_sweep() removes them. */
bool oxo_store_delete_match(OxoStore *store, uint64_t id, GError **error);

/* Pauses every match that was running, for this reason. */
bool oxo_store_pause_matches(OxoStore *store, const char *cause, GError **error);

/* A match that is not there is an OXO_ERROR_UNKNOWN_OBJECT. */
OxoMatchRow *oxo_store_load_match(OxoStore *store, uint64_t id, bool deleted_too, GError **error);
char *oxo_store_match_options(OxoStore *store, uint64_t id, GError **error);
char *oxo_store_match_files(OxoStore *store, uint64_t id, GError **error); /* may be empty */

/* These fill a tally that has been initialised: all but its efforts and openings; its sketch alone;
 * or the pairings whose first player's place is from `lowest` to `highest`. */
bool oxo_store_load_tally(OxoStore *store, uint64_t id, OxoTally *tally, GError **error);
bool oxo_store_load_sketch(OxoStore *store, uint64_t id, OxoTally *tally, GError **error);
bool oxo_store_load_pairings(OxoStore *store, uint64_t id, unsigned lowest, unsigned highest,
                             OxoTally *tally, GError **error);

/* Fills in its efforts and its openings. Of those, number 0 comes first, and then up to `most` of
 * the one-sided. */
bool oxo_store_load_sums(OxoStore *store, uint64_t id, unsigned most, OxoTally *tally,
                         GError **error);

typedef struct {
  uint64_t after, before, limit;
  bool newest_first;
  const char *player, *tag, *state; /* NULL for any */
} OxoMatchQuery;

/* Their ids, as uint64_t. */
GArray *oxo_store_list_matches(OxoStore *store, const OxoMatchQuery *query, GError **error);

/* The match that ended next after `ending` and by `last`, deleted or not; `*id` is 0 for none. */
bool oxo_store_next_ending(OxoStore *store, uint64_t ending, uint64_t last, uint64_t *id,
                           GError **error);

/* The set of the hashes and copies of the bots in matches that have not ended and in leagues at
 * rest, and of the hashes of the game plugins that the store keeps. */
GHashTable *oxo_store_needed_hashes(OxoStore *store, GError **error);
