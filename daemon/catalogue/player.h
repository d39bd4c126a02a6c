/* A player: one participant of a game, a match or an analysis, on its way from a spec to a bot. */
#pragma once

#include "protocol/bot.h"

typedef struct {
  OxoSpec *spec;

  /* To have the players of a stored game or match again, set these before resolving. */
  char *name;
  char *hash; /* of its file; with `bundled`, it asks for the very same bot */
  char *copy; /* in a league: the name of its copy (entrant-copies.h), or "" */
  bool bundled;
  bool excluded; /* the match goes on without it, so it is not looked for */

  /* Resolving sets these, and also `name`, `hash`, `copy` and `bundled`. */
  char *spec_text;    /* what gives this bot again; NULL for a person */
  OxoBot *bot;        /* NULL for a person, or with `error` */
  char *files;        /* for a match: its data files, as in data-files.h; or NULL */
  GVariant *declared; /* a plugin's options, unless it was had from a kept copy; or NULL */
  GError *error;
  bool mistyped; /* the error is that there is no such bot or option, and not that the bot is broken
                  */
} OxoPlayer;
