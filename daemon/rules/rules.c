#include "rules/rules.h"

#include "base/error.h"
#include "base/text.h"
#include "rules/edition.h"

#define BYTES_A_CELL 20 /* that a line game at a table takes */
#define DEFAULT_SIDE 3
#define GOMOKU_SIDE 15
#define GOMOKU_K 5

static const struct {
  const char *name;
  OxoRules rules;
} presets[] = {
    {"tictactoe", {.columns = DEFAULT_SIDE, .rows = DEFAULT_SIDE}},
    {"gomoku", {.columns = GOMOKU_SIDE, .rows = GOMOKU_SIDE, .k = GOMOKU_K}},
    {"standard",
     {.columns = GOMOKU_SIDE, .rows = GOMOKU_SIDE, .k = GOMOKU_K, .flags = OXO_RULE_EXACT}},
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

/* What the parts of a text have said. They are kept apart so that a repeat can be refused. */
typedef struct {
  OxoRules board; /* from a preset or a size; what it leaves open is 0 */
  uint32_t k;     /* from k=N; else 0 */
  uint32_t flags; /* from modifiers */
} Parts;

/* 0 if there is none of that name. */
static uint32_t find_modifier(const char *name)
{
  for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++)
    if (g_str_equal(name, modifiers[i].name))
      return modifiers[i].flag;
  return 0;
}

static const OxoRules *find_preset(const char *name)
{
  for (size_t i = 0; i < G_N_ELEMENTS(presets); i++)
    if (g_str_equal(name, presets[i].name))
      return &presets[i].rules;
  return NULL;
}

/* "7x6", or "4" for a square. The text is cut up. */
static bool parse_size(char *text, OxoRules *board, GError **error)
{
  char *cross = strchr(text, 'x');
  const char *height = text;

  if (cross != NULL) {
    *cross = '\0';
    height = g_strchug(cross + 1);
  }
  g_strchomp(text);
  if (!parse_length("A board's width", text, &board->columns, error))
    return false;
  return parse_length("A board's height", height, &board->rows, error);
}

static bool parse_board(char *text, OxoRules *board, GError **error)
{
  const OxoRules *preset = find_preset(text);

  if (g_str_has_suffix(text, ".so"))
    return OXO_THROW(error, INVALID_ARGS,
                     "Rules are not a file: `oxoctl plugin install` the game, and give its name");
  if (preset == NULL && !g_ascii_isdigit(text[0]))
    return OXO_THROW(error, INVALID_ARGS,
                     "Unknown rule '%s': give a size (4, 7x6) or tictactoe, gomoku, standard or "
                     "connect4, then any of k=N, exact, gravity, misere, renju, caro",
                     OXO_EXCERPT(text));
  if (board->columns != 0)
    return OXO_THROW(
        error, INVALID_ARGS,
        "The rules give the board twice: give one preset or one size, as in 19x19,k=5");
  if (preset == NULL)
    return parse_size(text, board, error);
  *board = *preset;
  return true;
}

static bool gives_k(const char *text)
{
  return text[0] == 'k' && text[1 + strspn(text + 1, " ")] == '=';
}

static bool parse_part(char *text, Parts *parts, GError **error)
{
  uint32_t flag = find_modifier(text);

  if (flag != 0) {
    if ((parts->flags & flag) != 0)
      return OXO_THROW(error, INVALID_ARGS, "The rules say '%s' twice", text);
    parts->flags |= flag;
    return true;
  }
  if (gives_k(text)) {
    const char *value = g_strchug(strchr(text, '=') + 1);

    if (parts->k != 0)
      return OXO_THROW(error, INVALID_ARGS, "The rules give k twice");
    return parse_length("k", value, &parts->k, error);
  }
  return parse_board(text, &parts->board, error);
}

static bool parse_parts(const char *text, Parts *parts, GError **error)
{
  g_autofree char *lower = g_strstrip(g_ascii_strdown(text, -1));
  g_auto(GStrv) texts = g_strsplit(lower, ",", -1);

  for (char **part = texts; *part != NULL; part++) {
    g_strstrip(*part);
    if (!parse_part(*part, parts, error))
      return false;
  }
  return true;
}

/* Renju and caro are kinds of five in a row, and have gomoku's board unless another is given. */
static bool complete_five(OxoRules *rules, GError **error)
{
  uint32_t flags = rules->flags;

  if (flags != OXO_RULE_RENJU && (flags & ~OXO_RULE_EXACT) != OXO_RULE_CARO)
    return OXO_THROW(error, INVALID_ARGS, "renju takes no other modifier, and caro only exact");
  if (rules->k != 0 && rules->k != GOMOKU_K)
    return OXO_THROW(error, INVALID_ARGS, "renju and caro need k=5, not k=%u", rules->k);

  rules->k = GOMOKU_K;
  if (rules->columns == 0)
    rules->columns = rules->rows = GOMOKU_SIDE;
  return true;
}

/* Fills in what was left open, and checks that the whole makes sense. */
static bool complete(OxoRules *rules, GError **error)
{
  if ((rules->flags & (OXO_RULE_RENJU | OXO_RULE_CARO)) != 0) {
    if (!complete_five(rules, error))
      return false;
  }
  if (rules->columns == 0)
    rules->columns = rules->rows = DEFAULT_SIDE;
  if (rules->k == 0)
    rules->k = MIN(rules->columns, rules->rows);
  if (rules->k > MAX(rules->columns, rules->rows))
    return OXO_THROW(error, INVALID_ARGS, "k=%u does not fit on %ux%u: it can be at most %u",
                     rules->k, rules->columns, rules->rows, MAX(rules->columns, rules->rows));
  return true;
}

bool oxo_rules_parse(const char *text, OxoRules *rules, GError **error)
{
  Parts parts = {0};
  OxoRules whole;

  if (strnlen(text, OXO_MAX_RULES_TEXT + 1) > OXO_MAX_RULES_TEXT)
    return OXO_THROW(error, LIMIT_EXCEEDED, "Rules may be at most %d bytes long",
                     OXO_MAX_RULES_TEXT);
  if (!parse_parts(text, &parts, error))
    return false;
  if ((parts.board.flags & parts.flags) != 0 || (parts.board.k != 0 && parts.k != 0))
    return OXO_THROW(error, INVALID_ARGS,
                     "The rules '%s' repeat what their preset says: give a size in its place",
                     text);

  whole = (OxoRules){
      .size = sizeof(OxoRules),
      .columns = parts.board.columns,
      .rows = parts.board.rows,
      .k = parts.k != 0 ? parts.k : parts.board.k,
      .flags = parts.board.flags | parts.flags,
  };
  if (!complete(&whole, error))
    return false;
  *rules = whole;
  return true;
}

bool oxo_rules_name_a_plugin(const char *text)
{
  size_t length = strnlen(text, OXO_MAX_RULES_TEXT);
  g_autofree char *first = g_ascii_strdown(text, (gssize) length);

  *strchrnul(first, ',') = '\0';
  g_strstrip(first);
  return g_ascii_isalpha(first[0]) && oxo_text_is_word(first) && find_preset(first) == NULL &&
         find_modifier(first) == 0;
}

unsigned oxo_rules_max_moves(const OxoRules *rules)
{
  const OxoEdition *edition = oxo_edition_of(rules);

  return edition != NULL ? edition->max_moves : oxo_rules_cells(rules);
}

unsigned oxo_rules_weight(const OxoRules *rules)
{
  const OxoEdition *edition = oxo_edition_of(rules);
  const OxoGameCode *code = edition != NULL ? edition->code : NULL;
  size_t bytes = code != NULL ? code->shape.state_size + oxo_game_code_history_size(code) : 0;

  return MAX(oxo_rules_cells(rules), oxo_rules_max_moves(rules)) +
         (unsigned) (bytes / BYTES_A_CELL);
}

char *oxo_rules_name(const OxoRules *rules, char name[OXO_RULES_NAME_SIZE])
{
  const OxoEdition *edition = oxo_edition_of(rules);

  if (edition != NULL) {
    g_strlcpy(name, edition->name, OXO_RULES_NAME_SIZE);
    return name;
  }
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
