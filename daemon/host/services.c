#include "host/services.h"

#include "host/rules-lookup.h"
#include "rules/edition.h"
#include "rules/notation.h"

/* A listener may be told of a game whose plugin this daemon has not needed yet. If that cannot be
 * loaded, the game is an aborted one. */
static OxoGame *game_new(const OxoRules *rules)
{
  oxo_rules_load(rules, NULL);
  return oxo_game_new(rules);
}

static OxoStatus game_status(const OxoGame *game)
{
  return oxo_game_outcome(game).status;
}

static OxoMark game_winner(const OxoGame *game)
{
  return oxo_game_outcome(game).winner;
}

static bool rules_name(const char *text, char *name)
{
  const OxoEdition *known = oxo_edition_find(text, NULL);
  g_autoptr(GError) error = NULL;
  const char *end;
  OxoRules rules;

  /* This way, a game's scores can be asked for after its plugin has gone. */
  if (known != NULL) {
    oxo_rules_name(&known->rules, name);
    return true;
  }
  if (oxo_rules_look_up(text, &rules, &error)) {
    oxo_rules_name(&rules, name);
    return true;
  }

  /* The complaint takes the place of the name, and must not end in half a character. */
  g_strlcpy(name, error->message, OXO_RULES_NAME_SIZE);
  g_utf8_validate(name, -1, &end);
  name[end - name] = '\0';
  return false;
}

const OxoHost oxo_services = {
    .size = sizeof(OxoHost),
    .game_new = game_new,
    .game_free = oxo_game_free,
    .game_copy = oxo_game_copy,
    .play = oxo_game_play,
    .undo = oxo_game_undo,
    .status = game_status,
    .winner = game_winner,
    .turn = oxo_game_turn,
    .cells = oxo_game_cells,
    .legal = oxo_game_legal,
    .makes_line = oxo_game_makes_line,
    .is_foul = oxo_game_is_foul,
    .cell_name = oxo_cell_name,
    .rules_name = rules_name,
    .mark_name = oxo_mark_name,
    .status_name = oxo_status_name,
    .reason_name = oxo_reason_name,
    .now = g_get_monotonic_time,
    .hash = oxo_game_hash,
};
