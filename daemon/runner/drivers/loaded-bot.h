/* A strategy plugin, loaded into this very process. */
#pragma once

#include "protocol/wire.h"
#include "rules/game.h"

typedef struct OxoLoaded OxoLoaded;

/* Opens any plugin, and reads its descriptor. It is never unloaded. */
bool oxo_plugin_load(const char *path, OxoDescriptor *descriptor, GError **error);

/* Goes as far as `depth`. `rules` is not read for OXO_DEPTH_DESCRIBE. */
OxoLoaded *oxo_loaded_new(OxoBot *bot, const OxoRules *rules, OxoDepth depth, GError **error);
void oxo_loaded_free(OxoLoaded *loaded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoLoaded, oxo_loaded_free)

/* A floating OXO_PROFILE_TYPE. */
GVariant *oxo_loaded_profile(const OxoLoaded *loaded);

bool oxo_loaded_new_game(OxoLoaded *loaded, GError **error);

/* `seed` is the game's. `*comment` is as the bot gave it, and lives until its next callback. */
bool oxo_loaded_choose(OxoLoaded *loaded, OxoGame *game, uint64_t seed, int64_t left,
                       OxoReply *reply, const char **comment, GError **error);
