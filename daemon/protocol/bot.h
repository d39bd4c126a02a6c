/* A bot: all that a runner needs to start one player.
 *
 * To make one, fill in a model, leaving out what does not matter, and pass it to oxo_bot_new(). The
 * result is immutable, counts its references, and has no NULL in it: what was left out is empty. To
 * vary one, copy the struct, change the copy and use that as a model.
 *
 * A new member needs a row in the table in bot.c, and nothing else, to reach the runner. */
#pragma once

#include "config/options.h"

#define OXO_DATA_VARIABLE "OXO_DATA" /* tells a bot where its @data folder is */

typedef struct {
  OxoPlayerKind kind;
  OxoIsolation isolation;
  const char *name;
  const char *path;
  const char *stamp; /* an engine's file must still have this oxo_file_stamp(), if any */
  const char *game;  /* the file of the game plugin whose rules it is to play, if any */
  const char *dir, *data, *transcript;
  const char **options; /* "key=value" */
  const char **files;   /* those that a plugin's options name, for the sandbox to show */
  const char **args;
  const char **variables;   /* @env */
  const char **environment; /* that of its caller; if empty, it gets the runner's */
  OxoTimeControl control;
  uint64_t start_time; /* milliseconds */
  uint64_t memory;     /* MiB */
  uint64_t nodes;
  uint32_t threads;
  OxoProtocol protocol; /* an engine's */
  bool oxo;             /* an engine that takes oxo_rules */
  bool analysis;        /* as in OxoSetup */
  bool in_match;
  bool is_tuned; /* its options are those of one step of a tune */

  GVariant *packed; /* all of the above, which borrow their strings from it */
} OxoBot;

/* If there is a `spec`, its options and its '@' keys are laid over the model. */
OxoBot *oxo_bot_new(const OxoBot *model, const OxoSpec *spec);
OxoBot *oxo_bot_unpack(GVariant *packed, GError **error);
OxoBot *oxo_bot_ref(OxoBot *bot);
void oxo_bot_unref(OxoBot *bot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoBot, oxo_bot_unref)

bool oxo_bot_equal(const OxoBot *a, const OxoBot *b);

/* Whether a Gomocup engine is known to understand these rules. Plain Gomocup commands can only say
 * five in a row. One that is not known to may still say so, when it is started. */
static inline bool oxo_bot_can_be_told(const OxoBot *engine, const OxoRules *rules)
{
  const uint32_t unsayable = OXO_RULE_GRAVITY | OXO_RULE_MISERE | OXO_RULE_PLUGIN;

  if (engine->protocol != OXO_PROTOCOL_GOMOCUP)
    return false;
  return engine->oxo || (rules->k == 5 && (rules->flags & unsayable) == 0);
}
