/* All that a runner needs to start one player. It is immutable, and counts its references. */
#pragma once

#include "config/spec.h"
#include "rules/clock.h"

#include <oxo/game.h>

#define OXO_BOT_TYPE "(uusssssasasasaay(tttt)tttubbb)"

#define OXO_DEFAULT_MOVE_TIME 1000
#define OXO_DEFAULT_MARGIN 100
#define OXO_DEFAULT_START_TIME 10000
#define OXO_DEFAULT_MEMORY 1024

typedef enum {
  OXO_ISOLATION_SHARED,
  OXO_ISOLATION_PROCESS,
  OXO_ISOLATION_SANDBOX,
} OxoIsolation;

/* Strings are empty, not NULL, once it has been through oxo_bot_new(). */
typedef struct {
  OxoPlayerKind kind;
  OxoIsolation isolation;
  const char *name;
  const char *path;
  const char *stamp; /* an engine's file must still have this oxo_file_stamp(), if any */
  const char *dir, *transcript;
  const char **options; /* "key=value" */
  const char **args;
  const char **variables;   /* @env */
  const char **environment; /* that of its caller; if empty, it gets the runner's */
  OxoTimeControl control;
  uint64_t start_time; /* milliseconds */
  uint64_t memory;     /* MiB */
  uint64_t nodes;
  uint32_t threads;
  bool oxo;      /* an engine that takes oxo_rules */
  bool analysis; /* as in OxoSetup */
  bool in_match;
  GVariant *packed; /* all of the above, as OXO_BOT_TYPE */
} OxoBot;

/* A copy of `model`, with the options and the '@' keys of `player` laid over it if there is one. */
OxoBot *oxo_bot_new(const OxoBot *model, const OxoSpec *spec);
OxoBot *oxo_bot_unpack(GVariant *packed);
OxoBot *oxo_bot_ref(OxoBot *bot);
void oxo_bot_unref(OxoBot *bot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoBot, oxo_bot_unref)

/* A game's own clocks, with a player's '@' keys laid over them. */
OxoTimeControl oxo_control_for(OxoTimeControl control, const OxoSpec *spec);

/* Text that changes whenever the file does; NULL, with errno set, if it is not there. */
char *oxo_file_stamp(const char *path);

/* Whether plain Gomocup commands can say these rules. */
static inline bool oxo_rules_suit_gomocup(const OxoRules *rules)
{
  return rules->k == 5 && (rules->flags & (OXO_RULE_GRAVITY | OXO_RULE_MISERE)) == 0;
}
