/* A match's games while they are being played. They may yet be dropped, and played again. */
#pragma once

#include "matches/match.h"

typedef struct {
  OxoGlimpse *glimpse;
  OxoRules rules;
  char *names[2];   /* by side */
  bool on_clock[2]; /* it has a time for the whole game */
} OxoLiveGame;

/* What a lane below OXO_MAX_CONCURRENCY is playing; or NULL. It only copies, and so is quick. */
OxoLiveGame *oxo_live_game_new(const OxoMatch *match, unsigned lane);
void oxo_live_game_free(OxoLiveGame *live);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoLiveGame, oxo_live_game_free)

/* Replays it, on any thread. Returns a floating a{sv}, as ListLive gives it; or NULL if it is over
 * or makes no sense. */
GVariant *oxo_live_game_describe(const OxoLiveGame *live);
