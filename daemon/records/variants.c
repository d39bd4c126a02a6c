#include "records/variants.h"

static const struct {
  const char *name, *number, *modifiers;
  uint32_t flags;
} variants[] = {
    {"Freestyle", "0", "", 0},
    {"Standard", "1", ",exact", OXO_RULE_EXACT},
    {"Renju", "4", ",renju", OXO_RULE_RENJU},
    {"CaroExact", "9", ",caro,exact", OXO_RULE_CARO | OXO_RULE_EXACT},
    {"Caro", "8", ",caro", OXO_RULE_CARO},
    {"Fastgame", "0", "", 0},
    {"Gomoku", "0", "", 0},
    {"RIF", "4", ",renju", OXO_RULE_RENJU},
};

const char *oxo_variant_modifiers(const char *name)
{
  for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
    if (g_str_equal(name, variants[i].number) ||
        g_ascii_strncasecmp(name, variants[i].name, strlen(variants[i].name)) == 0)
      return variants[i].modifiers;
  return NULL;
}

const char *oxo_variant_name(const OxoRules *rules)
{
  for (size_t i = 0; i < G_N_ELEMENTS(variants) && rules->k == 5; i++)
    if (rules->flags == variants[i].flags)
      return variants[i].name;
  return NULL;
}
