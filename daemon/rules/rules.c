#include "rules/rules.h"

#include "base/error.h"
#include "base/text.h"

#define MAX_TEXT 256
#define DEFAULT_SIDE 3
#define GOMOKU_SIDE 15

static const struct {
  const char *name;
  OxoRules rules;
} presets[] = {
    {"tictactoe", {.columns = DEFAULT_SIDE, .rows = DEFAULT_SIDE}},
    {"gomoku", {.columns = GOMOKU_SIDE, .rows = GOMOKU_SIDE, .k = 5}},
    {"standard", {.columns = GOMOKU_SIDE, .rows = GOMOKU_SIDE, .k = 5, .flags = OXO_RULE_EXACT}},
    {"connect4", {.columns = 7, .rows = 6, .k = 4, .flags = OXO_RULE_GRAVITY}},
};

/* In alphabetical order, which is the canonical one. */
static const struct {
  const char *name;
  uint32_t flag;
} modifiers[] = {
    {"caro", OXO_RULE_CARO},     {"exact", OXO_RULE_EXACT}, {"gravity", OXO_RULE_GRAVITY},
    {"misere", OXO_RULE_MISERE}, {"renju", OXO_RULE_RENJU},
};

static bool parse_length(const char *what, const char *text, uint32_t *length, GError **error)
{
  uint64_t value;

  if (!oxo_text_parse_count(what, NULL, text, 1, OXO_MAX_SIDE, &value, error))
    return false;
  *length = (uint32_t) value;
  return true;
}

/* Reads what one part says. `base` takes a preset or a size, and `extra` the rest. */
static bool parse_part(char *part, OxoRules *base, OxoRules *extra, GError **error)
{
  const OxoRules *preset = NULL;
  char *split = strchr(part, '=');

  for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++) {
    if (!g_str_equal(part, modifiers[i].name))
      continue;
    if ((extra->flags & modifiers[i].flag) != 0)
      return OXO_THROW(error, INVALID_ARGS, "The rules say '%s' twice", part);
    extra->flags |= modifiers[i].flag;
    return true;
  }

  if (part[0] == 'k' && split == part + 1 + strspn(part + 1, " ")) {
    if (extra->k != 0)
      return OXO_THROW(error, INVALID_ARGS, "The rules give k twice");
    return parse_length("k", g_strchug(split + 1), &extra->k, error);
  }

  for (size_t i = 0; i < G_N_ELEMENTS(presets); i++)
    if (g_str_equal(part, presets[i].name))
      preset = &presets[i].rules;
  if (preset == NULL && !g_ascii_isdigit(part[0]))
    return OXO_THROW(error, INVALID_ARGS,
                     "Unknown rule '%s': give a size (4, 7x6) or tictactoe, gomoku, standard or "
                     "connect4, then any of k=N, exact, gravity, misere, renju, caro",
                     OXO_EXCERPT(part));
  if (base->columns != 0)
    return OXO_THROW(
        error, INVALID_ARGS,
        "The rules give the board twice: give one preset or one size, as in 19x19,k=5");
  if (preset != NULL) {
    *base = *preset;
    return true;
  }

  split = strchr(part, 'x');
  if (split != NULL)
    *split++ = '\0';
  return parse_length("A board's width", g_strchomp(part), &base->columns, error) &&
         parse_length("A board's height", split != NULL ? g_strchug(split) : part, &base->rows,
                      error);
}

static bool complete_five(OxoRules *rules, GError **error)
{
  uint32_t flags = rules->flags;

  if (flags != OXO_RULE_RENJU && (flags & ~OXO_RULE_EXACT) != OXO_RULE_CARO)
    return OXO_THROW(error, INVALID_ARGS, "renju takes no other modifier, and caro only exact");
  if (rules->k != 0 && rules->k != 5)
    return OXO_THROW(error, INVALID_ARGS, "renju and caro need k=5, not k=%u", rules->k);

  rules->k = 5;
  if (rules->columns == 0)
    rules->columns = rules->rows = GOMOKU_SIDE;
  return true;
}

bool oxo_rules_parse(const char *text, OxoRules *rules, GError **error)
{
  g_autofree char *lower = NULL;
  g_auto(GStrv) parts = NULL;
  OxoRules base = {0}, extra = {0};

  if (strnlen(text, MAX_TEXT + 1) > MAX_TEXT)
    return OXO_THROW(error, LIMIT_EXCEEDED, "Rules may be at most %d bytes long", MAX_TEXT);

  lower = g_ascii_strdown(text, -1);
  parts = g_strsplit(g_strstrip(lower), ",", -1);
  for (char **part = parts; *part != NULL; part++)
    if (!parse_part(g_strstrip(*part), &base, &extra, error))
      return false;

  if ((base.flags & extra.flags) != 0 || (base.k != 0 && extra.k != 0))
    return OXO_THROW(error, INVALID_ARGS,
                     "The rules '%s' repeat what their preset says: give a size in its place",
                     text);
  base.size = sizeof base;
  base.flags |= extra.flags;
  base.k += extra.k;

  if ((base.flags & (OXO_RULE_RENJU | OXO_RULE_CARO)) != 0 && !complete_five(&base, error))
    return false;
  if (base.columns == 0)
    base.columns = base.rows = DEFAULT_SIDE;
  if (base.k == 0)
    base.k = MIN(base.columns, base.rows);
  if (base.k > MAX(base.columns, base.rows))
    return OXO_THROW(error, INVALID_ARGS, "k=%u does not fit on %ux%u: it can be at most %u",
                     base.k, base.columns, base.rows, MAX(base.columns, base.rows));
  *rules = base;
  return true;
}

char *oxo_rules_name(const OxoRules *rules, char name[OXO_RULES_NAME_SIZE])
{
  g_snprintf(name, OXO_RULES_NAME_SIZE, "%ux%u,k=%u", rules->columns, rules->rows, rules->k);
  for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++) {
    if ((rules->flags & modifiers[i].flag) != 0) {
      g_strlcat(name, ",", OXO_RULES_NAME_SIZE);
      g_strlcat(name, modifiers[i].name, OXO_RULES_NAME_SIZE);
    }
  }
  return name;
}

bool oxo_rules_equal(const OxoRules *a, const OxoRules *b)
{
  return a->columns == b->columns && a->rows == b->rows && a->k == b->k && a->flags == b->flags;
}
