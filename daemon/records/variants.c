#include "records/variants.h"

#define FIVE 5

const char *const oxo_variants_unsaid[] = {"", ",renju", ",exact", NULL};

static const char *const freestyle[] = {"", NULL};
static const char *const standard[] = {",exact", NULL};
static const char *const renju[] = {",renju", NULL};
static const char *const caro_exact[] = {",caro,exact", NULL};
static const char *const caro[] = {",caro", ",caro,exact", NULL}; /* Gomocup has had both */

/* The first that fits is taken. So CaroExact comes before Caro, and the names that are written,
 * which have numbers, come before their synonyms. */
static const struct {
  const char *name, *number;
  const char *const *meanings;
  uint32_t flags;
} variants[] = {
    {.name = "Freestyle", .number = "0", .meanings = freestyle},
    {.name = "Standard", .number = "1", .meanings = standard, .flags = OXO_RULE_EXACT},
    {.name = "Renju", .number = "4", .meanings = renju, .flags = OXO_RULE_RENJU},
    {.name = "CaroExact",
     .number = "9",
     .meanings = caro_exact,
     .flags = OXO_RULE_CARO | OXO_RULE_EXACT},
    {.name = "Caro", .number = "8", .meanings = caro, .flags = OXO_RULE_CARO},
    {.name = "Fastgame", .meanings = freestyle},
    {.name = "Gomoku", .meanings = oxo_variants_unsaid},
    {.name = "Unknown", .meanings = oxo_variants_unsaid},
    {.name = "无禁", .meanings = freestyle},
    {.name = "有禁", .meanings = renju},
    {.name = "连珠", .meanings = renju},
    {.name = "連珠", .meanings = renju},

    /* Files name a way to open, and mean the game that is opened so. */
    {.name = "RIF", .meanings = renju},
    {.name = "Yamaguchi", .meanings = renju},
    {.name = "Taraguchi", .meanings = renju},
    {.name = "Tarannikov", .meanings = renju},
    {.name = "Soos", .meanings = renju}, /* Soosõrv, in its many spellings */
    {.name = "Sakata", .meanings = renju},
    {.name = "Jonsson", .meanings = renju},
    {.name = "Swap", .meanings = oxo_variants_unsaid},
};

static bool starts_with_name(const char *words, const char *name)
{
  return g_ascii_strncasecmp(words, name, strlen(name)) == 0;
}

/* KataGomo runs its words together, as in "basicruleRENJU". */
static bool starts_inner_word(const char *words, const char *p)
{
  return p > words && (!g_ascii_isalpha(p[-1]) || (g_ascii_islower(p[-1]) && g_ascii_isupper(*p)));
}

/* A name at the start counts first. Words with a '=' in them are oxod's own rule string, or
 * nothing. */
const char *const *oxo_variants_named(const char *words)
{
  for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
    if (g_strcmp0(words, variants[i].number) == 0 || starts_with_name(words, variants[i].name))
      return variants[i].meanings;
  if (strchr(words, '=') != NULL)
    return NULL;
  for (const char *p = words; *p != '\0'; p++)
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
      if (starts_inner_word(words, p) && starts_with_name(p, variants[i].name))
        return variants[i].meanings;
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
