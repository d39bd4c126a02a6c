/* A record as the bus gives it. json-write.c writes the same keys, in the same order, and then the
 * evaluations. */
#include "records/formats.h"

#include "records/swap.h"
#include "rules/notation.h"
#include "rules/rules.h"

static void put(GVariantBuilder *out, const char *key, GVariant *value)
{
  g_variant_builder_add_value(
      out, g_variant_new_dict_entry(g_variant_new_string(key), g_variant_new_variant(value)));
}

/* These two leave out a value that is 0 or empty. */
static void put_count(GVariantBuilder *out, const char *key, uint64_t count)
{
  if (count != 0)
    put(out, key, g_variant_new_uint64(count));
}

static void put_text(GVariantBuilder *out, const char *key, const char *text)
{
  if (*text != '\0')
    put(out, key, g_variant_new_string(text));
}

GVariant *oxo_record_variant_with_turn(const OxoRecord *record, OxoMark turn)
{
  g_auto(GVariantBuilder) out = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

  put(&out, "id", g_variant_new_uint64(record->id));
  put_count(&out, "sequence", record->sequence);
  put(&out, "x", g_variant_new_string(record->x));
  put(&out, "o", g_variant_new_string(record->o));
  put(&out, "rules", g_variant_new_string(record->rules_name));
  put(&out, "status", g_variant_new_string(oxo_status_name(record->status)));
  put(&out, "winner", g_variant_new_string(oxo_mark_name(record->winner)));
  put(&out, "reason", g_variant_new_string(oxo_reason_name(record->reason)));
  put(&out, "moves",
      g_variant_new_take_string(oxo_moves_format(record->rules, record->moves, record->n_moves)));
  if (record->marks != NULL)
    put(&out, "marks", g_variant_new_take_string(oxo_marks_format(record->marks, record->n_moves)));
  put(&out, "rated", g_variant_new_boolean(record->rated));
  put(&out, "started", g_variant_new_int64(record->started));
  if (record->ended != 0)
    put(&out, "ended", g_variant_new_int64(record->ended));
  put_count(&out, "match", record->match);
  put_count(&out, "number", record->number);
  put(&out, "seed", g_variant_new_uint64(record->seed));
  put_text(&out, "tag", record->tag);
  put_count(&out, "opening", record->opening);
  if (record->opener != OXO_MARK_NONE) {
    put(&out, "opener", g_variant_new_string(oxo_record_opener(record)));
    put(&out, "choices", g_variant_new_string(record->choices));
  }
  put_count(&out, "undos", record->undos);
  put_count(&out, "hints", record->hints);
  put_text(&out, "detail", record->detail);
  put_text(&out, "x-spec", record->x_spec);
  put_text(&out, "o-spec", record->o_spec);
  if (record->times != NULL)
    put(&out, "times",
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, record->times, record->n_moves,
                                  sizeof(uint32_t)));
  if (record->status == OXO_STATUS_IN_PROGRESS)
    put_text(&out, "turn", oxo_mark_name(turn));
  return g_variant_builder_end(&out);
}

GVariant *oxo_record_variant(const OxoRecord *record)
{
  return oxo_record_variant_with_turn(record, OXO_MARK_NONE);
}

GVariant *oxo_board_variant(const OxoGame *game)
{
  const OxoRules *rules = oxo_game_rules(game);
  const uint8_t *cells = oxo_game_cells(game);
  GVariant *rows[OXO_MAX_SIDE];

  for (unsigned row = 0; row < rules->rows; row++) {
    char text[OXO_MAX_SIDE + 1] = {0};

    for (unsigned column = 0; column < rules->columns; column++)
      text[column] = ".XO"[cells[row * rules->columns + column]];
    rows[row] = g_variant_new_string(text);
  }
  return g_variant_new_array(G_VARIANT_TYPE_STRING, rows, rules->rows);
}
