/* A game whose rules are a plugin's. This is the host's side of <oxo/rules.h>.
 *
 * Each function is the part of its namesake in game.h that is this kind's own. */
#pragma once

#include "rules/game-private.h"

OxoGame *oxo_plugin_game_new(const OxoRules *rules);
void oxo_plugin_game_clear(OxoGame *game);
void oxo_plugin_game_reset(OxoGame *game);
void oxo_plugin_game_copy(OxoGame *to, const OxoGame *from);

const uint8_t *oxo_plugin_game_marks(const OxoGame *game);
uint64_t oxo_plugin_game_hash(const OxoGame *game);
bool oxo_plugin_game_check_always_sound(const OxoGame *game, GError **error);

/* Inlined into game.c, these would make every line game's move save registers for them. */
G_GNUC_NO_INLINE bool oxo_plugin_game_play(OxoGame *game, OxoMove move);
G_GNUC_NO_INLINE void oxo_plugin_game_undo(OxoGame *game);
G_GNUC_NO_INLINE const OxoMove *oxo_plugin_game_legal(OxoGame *game, uint32_t *n_legal);

void oxo_plugin_game_winning_line(const OxoGame *game, GArray *cells);

/* Whether a move is legal, in a game that is not over. */
bool oxo_plugin_game_allows(OxoGame *game, OxoMove move);
