#include "bus/game-properties.h"

#include "records/formats.h"
#include "rules/edition.h"

GVariant *oxo_game_properties_cells(const OxoRules *rules, const OxoMove *moves, unsigned n_moves)
{
  /* One spare, so that the array is never NULL. */
  g_autofree uint32_t *pairs = g_new(uint32_t, 2 * n_moves + 1);

  for (size_t i = 0; i < n_moves; i++) {
    pairs[2 * i] = moves[i] / rules->columns;
    pairs[2 * i + 1] = moves[i] % rules->columns;
  }
  return g_variant_new_fixed_array(G_VARIANT_TYPE("(uu)"), pairs, n_moves, 2 * sizeof *pairs);
}

static GVariant *get_winning_line(const OxoGame *game)
{
  g_autoptr(GArray) line = oxo_game_winning_line(game);

  return oxo_game_properties_cells(oxo_game_rules(game), (OxoMove *) (void *) line->data,
                                   line->len);
}

static GVariant *get_time_left(const OxoTable *table)
{
  g_auto(GVariantBuilder) clocks = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a{st}"));

  for (OxoMark mark = OXO_MARK_X; mark <= OXO_MARK_O; mark++)
    if (table->players[oxo_side(mark)].control.game_time != 0 && table->match == 0)
      g_variant_builder_add(&clocks, "{st}", oxo_mark_name(mark),
                            (uint64_t) table->state.left[oxo_side(mark)] / G_TIME_SPAN_MILLISECOND);
  return g_variant_builder_end(&clocks);
}

static GVariant *get_block_size(const OxoRules *rules)
{
  const OxoEdition *edition = oxo_edition_of(rules);

  if (edition == NULL)
    return g_variant_new("(uu)", 0, 0);
  return g_variant_new("(uu)", edition->block_rows, edition->block_columns);
}

/* Those that every move changes come first. */
GVariant *oxo_game_properties_get(const OxoCall *call, const char *name)
{
  const OxoTable *table = call->table;
  const OxoTableState *state = &table->state;
  const OxoRules *rules = oxo_game_rules(table->game);

  if (g_str_equal(name, "Board"))
    return oxo_board_variant(table->game);
  if (g_str_equal(name, "Turn"))
    return g_variant_new_string(oxo_mark_name(oxo_table_state_turn(state)));
  if (g_str_equal(name, "MoveCount"))
    return g_variant_new_uint32(state->n_moves);
  if (g_str_equal(name, "TurnStarted"))
    return g_variant_new_int64(state->outcome.status == OXO_STATUS_IN_PROGRESS ? table->turn_started
                                                                               : 0);
  if (g_str_equal(name, "Status"))
    return g_variant_new_string(oxo_status_name(state->outcome.status));
  if (g_str_equal(name, "Winner"))
    return g_variant_new_string(oxo_mark_name(state->outcome.winner));
  if (g_str_equal(name, "Reason"))
    return g_variant_new_string(oxo_reason_name(state->outcome.reason));
  if (g_str_equal(name, "WinningLine"))
    return get_winning_line(table->game);
  if (g_str_equal(name, "TimeLeft"))
    return get_time_left(table);
  if (g_str_equal(name, "PlayerX"))
    return g_variant_new_string(table->players[0].name);
  if (g_str_equal(name, "PlayerO"))
    return g_variant_new_string(table->players[1].name);
  if (g_str_equal(name, "Id"))
    return g_variant_new_uint64(table->id);
  if (g_str_equal(name, "Rules"))
    return g_variant_new_string(table->rules_name);
  if (g_str_equal(name, "Rows"))
    return g_variant_new_uint32(rules->rows);
  if (g_str_equal(name, "Columns"))
    return g_variant_new_uint32(rules->columns);
  if (g_str_equal(name, "WinLength"))
    return g_variant_new_uint32(rules->k);
  if (g_str_equal(name, "BlockSize"))
    return get_block_size(rules);
  g_assert_not_reached();
}
