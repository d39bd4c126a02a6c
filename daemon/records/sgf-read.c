/* A game is read in two steps, since the properties that give its rules may come anywhere:
 * sgf-tree.c lists those of its main line, and this file finds their meaning. */
#include "records/sgf.h"

#include "base/error.h"
#include "base/text.h"
#include "records/dates.h"
#include "records/evaluation-words.h"
#include "records/results.h"
#include "records/sgf-tree.h"
#include "records/variants.h"
#include "rules/notation.h"

#define BETWEEN_CELLS ",; "
#define LARGEST_WITH_TT_AS_PASS 19

/* Gomoku Quest's: the opening's three stones, and the choice of a colour with any move after it. */
static const char *const quest_names[] = {"QPR", "QSLB", "QSLW", NULL};

/* What has cells in it that are no moves: marks on the board, and the fifth moves that were offered
 * and not chosen. And what is text. */
static const char *const harmless_names[] = {"5A", "FA", "CR", "DD", "L",  "LB", "M",  "MA", "SL",
                                             "SQ", "TB", "TR", "TW", "VW", "AN", "AP", "BR", "BT",
                                             "CP", "EV", "GC", "GN", "N",  "ON", "PB", "PC", "PW",
                                             "RO", "SO", "SW", "US", "WR", "WT", NULL};

static bool is_named(const OxoSgfProperty *property, const char *name)
{
  return property->name[0] == name[0] && g_str_equal(property->name, name);
}

/* The value of the first property of this name, or "". The draft's line becomes that property's, so
 * that an error which follows points to it. */
static const char *find(OxoDraft *draft, GArray *properties, const char *name)
{
  bool is_players_name = g_str_equal(name, "PB") || g_str_equal(name, "PW");

  for (unsigned i = 0; i < properties->len; i++) {
    OxoSgfProperty *property = &g_array_index(properties, OxoSgfProperty, i);

    if (!is_named(property, name))
      continue;
    draft->line = property->line;
    if (!is_players_name)
      g_strstrip(property->value);
    return property->value;
  }
  return "";
}

/* ORC has no RU, but ends the game's name with the rules: "ann-bo(B) : RIF rule". */
static const char *const *variants_in_name(const char *name)
{
  const char *rule = strrchr(name, ':');
  const char *const *variants =
      rule != NULL && g_str_has_suffix(rule, " rule") ? oxo_variants_named(rule) : NULL;

  return variants != NULL ? variants : oxo_variants_unsaid;
}

/* RU is a kind of five in a row, played on the board of SZ; or one of oxod's own rule strings. */
static bool begin(OxoDraft *draft, GArray *properties, GError **error)
{
  const char *name = find(draft, properties, "GN");
  const char *rule = find(draft, properties, "RU");
  unsigned rule_line = draft->line;
  g_autofree char *size = g_strdup(find(draft, properties, "SZ"));
  const char *const *variants = *rule == '\0' ? variants_in_name(name) : oxo_variants_named(rule);

  if (variants == NULL && strchr(rule, '=') != NULL)
    return oxo_draft_begin(draft, rule, true, error);
  if (variants == NULL && draft->given_rules == NULL) {
    draft->line = rule_line;
    return OXO_THROW(error, INVALID_ARGS, "The rules '%s' are unknown: give the rules to use",
                     OXO_EXCERPT(rule));
  }

  g_strdelimit(size, ":", 'x'); /* SGF writes 7x6 as 7:6 */
  return oxo_draft_begin_five(draft, *size != '\0' ? size : NULL,
                              variants != NULL ? variants : oxo_variants_unsaid, error);
}

static bool read_names(OxoDraft *draft, GArray *properties, GError **error)
{
  const char *name = find(draft, properties, "PB");

  if (!oxo_draft_set_name(draft, OXO_MARK_X, name, error))
    return false;
  name = find(draft, properties, "PW");
  return oxo_draft_set_name(draft, OXO_MARK_O, name, error);
}

/* Capitals mean the columns past z, unless the board has none. Anything but a letter gives -1. */
static int64_t coordinate(char c, const OxoRules *rules)
{
  bool is_large = MAX(rules->columns, rules->rows) > OXO_SGF_LETTERS;

  if (!g_ascii_isalpha(c))
    return -1;
  if (is_large && g_ascii_isupper(c))
    return c - 'A' + OXO_SGF_LETTERS;
  return g_ascii_tolower(c) - 'a';
}

/* A cell is its column, then its row. */
static bool play_cell(OxoDraft *draft, const char *name, const char *cell, size_t length,
                      GError **error)
{
  const OxoRules *rules = oxo_game_rules(draft->game);

  if (length != 2)
    return OXO_THROW(error, INVALID_ARGS, "%s[%s] is no cell", name, OXO_EXCERPT(cell));
  return oxo_draft_play(draft, coordinate(cell[1], rules), coordinate(cell[0], rules), 0, error);
}

static bool is_pass(const char *cell, const OxoRules *rules)
{
  return *cell == '\0' ||
         (MAX(rules->columns, rules->rows) <= LARGEST_WITH_TT_AS_PASS && g_str_equal(cell, "tt"));
}

/* What reading the moves has met so far. */
typedef struct {
  bool has_passed, has_skipped;
} Oddities;

/* Passes can be left out if they come in pairs, or at the end. */
static bool read_move(OxoDraft *draft, OxoSgfProperty *property, Oddities *met, GError **error)
{
  const char *name = property->name, *cell = g_strstrip(property->value);
  const OxoGame *game = draft->game;
  const char *due = oxo_game_turn(game) == OXO_MARK_X ? "B" : "W";

  if (is_pass(cell, oxo_game_rules(game))) {
    if (!met->has_passed)
      oxo_draft_note(draft, "Its passes were left out.");
    met->has_passed = true;
    return true;
  }
  /* After the end it is nobody's turn, and oxo_draft_play() has the better complaint. */
  if (*name != *due && !oxo_draft_has_stopped(draft))
    return OXO_THROW(error, INVALID_ARGS, "Move %u is %s's, and it is %s's turn%s",
                     oxo_game_n_moves(game) + 1, name, due,
                     met->has_passed ? ": these games have no pass" : "");
  return play_cell(draft, name, cell, strlen(cell), error);
}

static bool read_quest_moves(OxoDraft *draft, const OxoSgfProperty *property, GError **error)
{
  const char *cell = property->value;

  for (cell += strspn(cell, BETWEEN_CELLS); *cell != '\0'; cell += strspn(cell, BETWEEN_CELLS)) {
    size_t length = strcspn(cell, BETWEEN_CELLS);

    if (!play_cell(draft, property->name, cell, length, error))
      return false;
    cell += length;
  }
  if (is_named(property, "QPR"))
    draft->record.opening = oxo_game_n_moves(draft->game);
  return true;
}

/* Whether a value starts with a cell of this board, as "hh" or as "h8". */
static bool may_hold_moves(const char *value, const OxoRules *rules)
{
  size_t length = strcspn(value, BETWEEN_CELLS);

  if (!g_ascii_isalpha(value[0]) || coordinate(value[0], rules) >= rules->columns)
    return false;
  if (g_ascii_isdigit(value[1]))
    return true;
  return length % 2 == 0 && length != strlen("none") && strspn(value, G_CSET_a_2_z) == length &&
         coordinate(value[1], rules) < rules->rows;
}

static void skip_property(OxoDraft *draft, const OxoSgfProperty *property, Oddities *met)
{
  static const char *const read_elsewhere[] = {"RE", "RU", "TE", "XR", "CA", "DT", NULL};
  g_autofree char *value = NULL;

  if (met->has_skipped || !may_hold_moves(property->value, oxo_game_rules(draft->game)) ||
      g_strv_contains(harmless_names, property->name) ||
      g_strv_contains(read_elsewhere, property->name))
    return;
  value = oxo_text_one_line(property->value, OXO_EXCERPT_SIZE);
  oxo_draft_note(draft, "%s[%s] may hold moves, and was skipped.", property->name, value);
  met->has_skipped = true;
}

/* `text` follows a move's time. It counts only if its first line is all figures, as oxod writes it,
 * since a person's notes are no evaluation. Returns whether it did. */
static bool read_evaluation(OxoDraft *draft, const char *text)
{
  g_autofree char *figures = g_strndup(text, strcspn(text, "\n"));
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;
  g_autofree char *unknown =
      oxo_evaluation_words_read(&evaluation, figures, oxo_game_rules(draft->game));

  if (unknown != NULL)
    return false;
  oxo_evaluation_set_comment(&evaluation, text + strlen(figures));
  oxo_draft_evaluate(draft, oxo_game_n_moves(draft->game) - 1, &evaluation);
  return true;
}

/* A comment may give the time and the evaluation of the move before it, or say that it belongs to
 * the opening. */
static void read_comment(OxoDraft *draft, const char *comment)
{
  unsigned n_moves = oxo_game_n_moves(draft->game);
  char *unit;
  uint64_t time = g_ascii_strtoull(comment, &unit, 10);

  if (n_moves == 0 || draft->fouled) /* a foul is not among the moves */
    return;
  if (g_ascii_strncasecmp(unit, "ms", strlen("ms")) == 0) {
    const char *rest = unit + strlen("ms");

    if (*rest == '\0' || read_evaluation(draft, rest))
      draft->times[n_moves - 1] = (uint32_t) MIN(time, G_MAXUINT32);
  }
  if (g_ascii_strcasecmp(comment, OXO_SGF_OPENING_COMMENT) == 0 &&
      draft->record.opening == n_moves - 1)
    draft->record.opening++;
}

static bool is_move(const OxoSgfProperty *property)
{
  return is_named(property, "B") || is_named(property, "W") ||
         (property->name[0] == 'Q' && g_strv_contains(quest_names, property->name));
}

static bool is_set_up(const OxoSgfProperty *property)
{
  return is_named(property, "AB") || is_named(property, "AW") || is_named(property, "AE");
}

static bool refuse_set_up(OxoDraft *draft, const OxoSgfProperty *property, GError **error)
{
  draft->line = property->line;
  return OXO_THROW(
      error, INVALID_ARGS,
      "%s sets up stones that the sides could not have played by turns, from the start",
      property->name);
}

/* Stones that are set up before the first move become the opening. */
static bool read_set_up(OxoDraft *draft, GArray *properties, GError **error)
{
  g_autoptr(GPtrArray) black = g_ptr_array_new(), white = g_ptr_array_new();
  const OxoSgfProperty *last = NULL;
  bool has_moved = false;

  for (unsigned i = 0; i < properties->len; i++) {
    OxoSgfProperty *property = &g_array_index(properties, OxoSgfProperty, i);

    has_moved = has_moved || is_move(property);
    if (!is_set_up(property))
      continue;
    if (has_moved || is_named(property, "AE"))
      return refuse_set_up(draft, property, error);
    g_ptr_array_add(is_named(property, "AB") ? black : white, property);
    last = property;
  }
  if (last == NULL)
    return true;
  if (black->len != white->len && black->len != white->len + 1)
    return refuse_set_up(draft, last, error);

  for (unsigned i = 0; i < black->len + white->len; i++) {
    const OxoSgfProperty *stone = (i % 2 == 0 ? black : white)->pdata[i / 2];

    draft->line = stone->line;
    if (!play_cell(draft, stone->name, stone->value, strlen(stone->value), error))
      return false;
  }
  draft->record.opening = oxo_game_n_moves(draft->game);
  oxo_draft_note(draft, "Its set-up stones were played by turns, in the order that it lists them.");
  return true;
}

static bool read_moves(OxoDraft *draft, GArray *properties, GError **error)
{
  Oddities met = {0};

  for (unsigned i = 0; i < properties->len; i++) {
    OxoSgfProperty *property = &g_array_index(properties, OxoSgfProperty, i);
    bool was_read = true;

    draft->line = property->line;
    if (is_named(property, "C"))
      read_comment(draft, property->value);
    else if (is_named(property, "B") || is_named(property, "W"))
      was_read = read_move(draft, property, &met, error);
    else if (is_move(property))
      was_read = read_quest_moves(draft, property, error);
    else if (!is_set_up(property))
      skip_property(draft, property, &met);
    if (!was_read)
      return false;
  }
  return true;
}

/* c-gomoku-cli gives the reason in TE, and oxod in XR. */
static void read_result(OxoDraft *draft, GArray *properties)
{
  const char *reason = find(draft, properties, "XR");

  if (*reason == '\0')
    reason = find(draft, properties, "TE");
  oxo_results_claim(draft, find(draft, properties, "RE"));
  oxo_results_claim_reason(draft, reason);
}

static bool read_piece(OxoDraft *draft, const char *text, GError **error)
{
  g_auto(OxoSgfTree) tree = {0};
  GArray *properties;

  if (!oxo_sgf_starts_tree(text))
    return true;
  if (!oxo_sgf_tree_read(&tree, text, &draft->line, error))
    return false;
  properties = tree.main_line;

  if (!begin(draft, properties, error))
    return false;
  if (!read_names(draft, properties, error))
    return false;
  if (tree.branched)
    oxo_draft_note(draft, "It has variations: only the main line was taken.");
  if (tree.mended)
    oxo_draft_note(draft, "A stray backslash was left out: its encoding may have been misread.");
  if (!read_set_up(draft, properties, error) || !read_moves(draft, properties, error))
    return false;
  oxo_dates_claim(draft, find(draft, properties, "DT"));
  read_result(draft, properties);
  return oxo_draft_end(draft, error);
}

const OxoReader oxo_sgf_reader = {.measure = oxo_sgf_measure, .read = read_piece};
