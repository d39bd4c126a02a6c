/* The options of a game, a match or an analysis. They are immutable once parsed, and count their
 * references. Each is a member here, and a row of `keys` in options.c. */
#pragma once

#include "config/spec.h"

#include <oxo/game.h>

#define OXO_MAX_CONCURRENCY 256
#define OXO_MAX_GAMES UINT64_C(1000000000000) /* for each pairing */
#define OXO_MAX_ROUNDS 100

/* Stored games and matches rely on the defaults, so these can never change. */
#define OXO_DEFAULT_MOVE_TIME 1000 /* milliseconds, as are the next two */
#define OXO_DEFAULT_MARGIN 100
#define OXO_DEFAULT_START_TIME 10000
#define OXO_DEFAULT_MEMORY 1024 /* MiB */

typedef enum {
  OXO_FOR_GAME = 1 << 0,
  OXO_FOR_MATCH = 1 << 1,
  OXO_FOR_ANALYSIS = 1 << 2,
} OxoPurpose;

typedef enum {
  OXO_FORMAT_ROUND_ROBIN,
  OXO_FORMAT_GAUNTLET,
  OXO_FORMAT_SWISS,
  OXO_FORMAT_KNOCKOUT,
  OXO_FORMAT_LEAGUE,
  OXO_FORMAT_TUNE,
} OxoMatchFormat;

typedef enum {
  OXO_ORDER_SEQUENTIAL,
  OXO_ORDER_RANDOM,
} OxoOpeningsOrder;

typedef enum {
  OXO_OPENING_NONE,
  OXO_OPENING_SWAP2,
  OXO_OPENING_SWAP1,
} OxoOpeningRule;

typedef enum {
  OXO_SPRT_NORMALIZED,
  OXO_SPRT_LOGISTIC,
} OxoSprtModel;

extern const char *const oxo_match_formats[];
extern const char *const oxo_opening_rules[];
extern const char *const oxo_sprt_models[];

typedef struct {
  double elo0, elo1, alpha, beta;
  OxoSprtModel model;
} OxoSprt;

/* When a match's game is ended early. A number of moves is 0 where its rule is off. It travels to
 * runners as it is. */
typedef struct {
  double resign_score, draw_score;
  uint64_t resign_moves, draw_moves, draw_after, max_moves;
} OxoAdjudication;

typedef struct {
  OxoTimeControl control;
  uint64_t start_time, memory, seed;
  OxoIsolation isolation; /* if given */
  bool rated;
  char *tag;

  char *moves;
  bool time_persons;

  uint64_t games, concurrency, random_plies;
  OxoMatchFormat format;
  uint64_t rounds;  /* of a Swiss; 0 for as many as suit its players */
  double precision; /* of a league, in Elo */
  OxoOpeningRule opening_rule;
  bool affinity, exclude_bad_bots, announce, restart;
  char **openings; /* or NULL */
  OxoOpeningsOrder openings_order;
  bool openings_transform;
  char *shard;         /* or NULL */
  char *extended_from; /* earlier values of `games`, as in "30,60"; or NULL */
  bool has_sprt;
  OxoSprt sprt;
  OxoAdjudication adjudication;

  /* Of a tune; each is NULL or 0 if it is not given. */
  char *param; /* as in tuning.h. It is completed once the bot is found, before it is stored */
  uint64_t batch;
  double rate;
  char *openings_from; /* only to be shown */

  uint64_t given; /* for oxo_options_has() */
} OxoOptions;

/* `dictionary` may be NULL. The seed is random unless it is given. */
OxoOptions *oxo_options_parse(GVariant *dictionary, OxoPurpose purpose, GError **error);

/* As the store keeps them. Only what was given is written, so a default can never change. */
char *oxo_options_write(const OxoOptions *options);
OxoOptions *oxo_options_read(const char *text, GError **error);
/* How many openings that text has. */
uint64_t oxo_options_count_openings(const char *text);

/* As oxo_options_read(), with only the first of what may be a million openings. */
OxoOptions *oxo_options_read_briefly(const char *text, GError **error);

/* The same with another number of games. `extended_from` may be NULL. */
char *oxo_options_write_extended(const OxoOptions *options, uint64_t games,
                                 const char *extended_from);

/* A floating a{sv} of those that were given, and of these, which are stored apart from them. */
GVariant *oxo_options_describe(const OxoOptions *options, uint64_t seed, bool rated,
                               const char *tag);

/* Adds to that the defaults which shape a match's games. */
void oxo_options_describe_defaults(const OxoOptions *options, GVariantDict *out);

OxoOptions *oxo_options_ref(OxoOptions *options);
void oxo_options_unref(OxoOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoOptions, oxo_options_unref)

bool oxo_options_has(const OxoOptions *options, const char *key);

/* The clocks of one player. */
OxoTimeControl oxo_options_control(const OxoOptions *options, const OxoSpec *spec);
