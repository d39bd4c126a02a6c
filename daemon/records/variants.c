#include "records/variants.h"

#define FIVE 5

/* The first that fits is taken. So CaroExact comes before Caro, with which it starts, and the names
 * that are written come before their synonyms. */
static const struct {
  const char *name, *number, *modifiers;
  uint32_t flags;
} variants[] = {
    {.name = "Freestyle", .number = "0", .modifiers = ""},
    {.name = "Standard", .number = "1", .modifiers = ",exact", .flags = OXO_RULE_EXACT},
    {.name = "Renju", .number = "4", .modifiers = ",renju", .flags = OXO_RULE_RENJU},
    {.name = "CaroExact",
     .number = "9",
     .modifiers = ",caro,exact",
     .flags = OXO_RULE_CARO | OXO_RULE_EXACT},
    {.name = "Caro", .number = "8", .modifiers = ",caro", .flags = OXO_RULE_CARO},
    {.name = "Fastgame", .number = "0", .modifiers = ""},
    {.name = "Gomoku", .number = "0", .modifiers = ""},
    {.name = "RIF", .number = "4", .modifiers = ",renju", .flags = OXO_RULE_RENJU},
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
  if (rules->k != FIVE)
    return NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
    if (rules->flags == variants[i].flags)
      return variants[i].name;
  return NULL;
}
