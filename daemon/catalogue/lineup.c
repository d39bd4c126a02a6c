#include "catalogue/lineup.h"

#include "base/error.h"

OxoLineup *oxo_lineup_new(const char *const *specs, const OxoRules *rules, OxoOptions *options,
                          OxoPurpose purpose, GError **error)
{
  g_autoptr(OxoLineup) lineup = g_new(OxoLineup, 1);
  unsigned n_players = g_strv_length((char **) specs);

  *lineup = (OxoLineup){.rules = *rules,
                        .options = oxo_options_ref(options),
                        .purpose = purpose,
                        .players = g_new0(OxoPlayer, n_players),
                        .n_players = n_players};
  for (unsigned i = 0; i < n_players; i++) {
    OxoSpec *spec = oxo_spec_parse(specs[i], error);

    if (spec == NULL)
      return NULL;
    lineup->players[i].spec = spec;
    if (purpose != OXO_FOR_GAME && !oxo_spec_is_bot(spec))
      return OXO_THROW_NULL(
          error, INVALID_ARGS,
          "'%s' is a person, and only a bot will do here: write bot:NAME or engine:PATH", specs[i]);
    if (oxo_spec_needs_trust(spec))
      lineup->needs_trust = true;
  }
  return g_steal_pointer(&lineup);
}

static void player_clear(OxoPlayer *player)
{
  oxo_spec_free(player->spec);
  g_free(player->name);
  g_free(player->hash);
  g_free(player->copy);
  g_free(player->spec_text);
  g_free(player->files);
  g_clear_pointer(&player->declared, g_variant_unref);
  g_clear_pointer(&player->bot, oxo_bot_unref);
  g_clear_error(&player->error);
}

void oxo_lineup_free(OxoLineup *lineup)
{
  for (unsigned i = 0; i < lineup->n_players; i++)
    player_clear(&lineup->players[i]);
  g_free(lineup->players);
  g_strfreev(lineup->environment);
  g_clear_object(&lineup->abandoned);
  oxo_options_unref(lineup->options);
  g_free(lineup);
}

void oxo_lineup_move_last(OxoLineup *lineup, unsigned place)
{
  OxoPlayer *player = &lineup->players[place];
  char *name = g_steal_pointer(&player->name);

  lineup->n_players--;
  g_assert(place < lineup->n_players);
  player_clear(player);
  *player = lineup->players[lineup->n_players];
  g_free(player->name);
  player->name = name;
  oxo_lineup_name_bot(lineup, player);
}

/* Only a match insists that an engine's file stays as it was. */
void oxo_lineup_name_bot(const OxoLineup *lineup, OxoPlayer *player)
{
  g_autoptr(OxoBot) unnamed = g_steal_pointer(&player->bot);
  OxoBot model;

  if (unnamed == NULL || player->error != NULL)
    return;
  model = *unnamed;
  model.name = player->name;
  if (lineup->purpose != OXO_FOR_MATCH)
    model.stamp = NULL;
  player->bot = oxo_bot_new(&model, NULL);
}

bool oxo_lineup_check(const OxoLineup *lineup, GError **error)
{
  for (unsigned i = 0; i < lineup->n_players; i++) {
    if (lineup->players[i].error != NULL) {
      g_propagate_error(error, g_error_copy(lineup->players[i].error));
      return false;
    }
  }
  return true;
}

bool oxo_lineup_has_bots(const OxoLineup *lineup)
{
  for (unsigned i = 0; i < lineup->n_players; i++)
    if (oxo_spec_is_bot(lineup->players[i].spec))
      return true;
  return false;
}
