/* A strategy plugin, loaded into this very process. */
#pragma once

#include "config/descriptor.h"
#include "protocol/fault.h"
#include "protocol/messages.h"
#include "rules/game.h"

typedef struct OxoLoadedBot OxoLoadedBot;

/* Goes as far as `depth`. `rules` is not read for OXO_DEPTH_DESCRIBE. */
OxoLoadedBot *oxo_loaded_bot_new(OxoBot *bot, const OxoRules *rules, OxoDepth depth,
                                 GError **error);
void oxo_loaded_bot_free(OxoLoadedBot *loaded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoLoadedBot, oxo_loaded_bot_free)

OxoProfile *oxo_loaded_bot_profile(const OxoLoadedBot *loaded);

/* If not, the next does nothing, and need not be timed. */
bool oxo_loaded_bot_wants_new_game(const OxoLoadedBot *loaded);
bool oxo_loaded_bot_new_game(OxoLoadedBot *loaded, GError **error);

/* `seed` is the game's. `*comment` is as the bot gave it, and lives until its next callback. */
bool oxo_loaded_bot_choose(OxoLoadedBot *loaded, OxoGame *game, uint64_t seed, int64_t left,
                           OxoReply *reply, const char **comment, GError **error);

/* A bot that has no such callback leaves `swap` as it is. */
bool oxo_loaded_bot_swap(OxoLoadedBot *loaded, OxoGame *game, uint64_t seed, int64_t left,
                         OxoSwap *swap, GError **error);
