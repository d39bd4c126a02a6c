/* A bot's opinion of a position, outside any game: for Hint and Analyze. */
#pragma once

#include "tables/table.h"

/* `reply` is NULL with an error. `bot` is the name of the one that was asked. */
typedef void (*OxoAnalysisFunc)(const OxoReply *reply, const char *bot, const GError *error,
                                void *data);

/* Takes the lineup, of one bot, and copies the game. `done` comes once, cancelled or not. */
void oxo_analysis_ask(OxoCatalogue *catalogue, OxoPool *pool, OxoLineup *lineup,
                      const OxoGame *game, GCancellable *cancellable, OxoAnalysisFunc done,
                      void *data);

/* The lineup for a hint in this game. */
OxoLineup *oxo_analysis_hint_lineup(const OxoTable *table);
