/* An edition is a plugin's game, exactly: one build of the plugin, with values for its options.
 *
 * An OxoRules is copied by value, by old plugins too, so it cannot grow. Instead the high bits of
 * its flags hold a number, which stands for an edition in this process. Editions are never freed.
 *
 * An edition's name and shape are enough to list and export its games, and the store knows those.
 * Its code is needed only to play or replay one, and host/game-code.h loads that. Any thread may
 * call these functions. */
#pragma once

#include "base/call-guard.h"

#include <oxo/rules.h>

#define OXO_MAX_STATE_SIZE 65536
#define OXO_MAX_HISTORY_BYTES (16 << 20) /* the positions that are kept to undo one game */

typedef struct {
  const OxoGamePlugin *plugin;
  const OxoSuspect *suspect;
  const OxoValue *options;
  OxoShape shape; /* all of it */
} OxoGameCode;

typedef struct {
  OxoRules rules;
  char *name;  /* the canonical rule string */
  char *build; /* the SHA-256 of the plugin's file */
  uint32_t block_columns, block_rows;
  uint32_t max_moves;              /* never 0 */
  const OxoGameCode *_Atomic code; /* NULL until it is loaded */
} OxoEdition;

/* The edition of this name and build, which is made if it is new. NULL, with a BAD_GAME error, if
 * the shape makes no sense or is not the one that it has. */
OxoEdition *oxo_edition_intern(const char *name, const char *build, const OxoShape *shape,
                               GError **error);

/* NULL if there is none. With no `build`, any will do, and the name may be in any case. */
OxoEdition *oxo_edition_find(const char *name, const char *build);

/* NULL for a line game. */
OxoEdition *oxo_edition_of(const OxoRules *rules);

/* The most bytes that a game keeps in order to undo its moves. */
size_t oxo_game_code_history_size(const OxoGameCode *code);
