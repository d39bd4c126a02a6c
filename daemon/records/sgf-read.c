/* A game is read in two steps, since the properties that give its rules may come anywhere:
 * sgf-tree.c lists those of its main line, and this file finds their meaning. */
#include "records/sgf.h"

#include "base/error.h"
#include "base/text.h"
#include "records/evaluation-words.h"
#include "records/sgf-tree.h"
#include "records/variants.h"
#include "rules/notation.h"

#define DEFAULT_SIZE "15"

/* The value of the first property of this name, or "". The draft's line becomes that property's, so
 * that an error which follows points to it. */
static const char *find(OxoDraft *draft, GArray *properties, const char *name)
{
  bool is_players_name = g_str_equal(name, "PB") || g_str_equal(name, "PW");

  for (unsigned i = 0; i < properties->len; i++) {
    OxoSgfProperty *property = &g_array_index(properties, OxoSgfProperty, i);

    if (!g_str_equal(property->name, name))
      continue;
    draft->line = property->line;
    if (!is_players_name)
      g_strstrip(property->value);
    return property->value;
  }
  return "";
}

/* RU is a kind of five in a row, played on the board of SZ; or one of oxod's own rule strings. */
static bool begin(OxoDraft *draft, GArray *properties, GError **error)
{
  const char *rule = find(draft, properties, "RU");
  unsigned rule_line = draft->line;
  const char *size = find(draft, properties, "SZ");
  const char *modifiers = *rule == '\0' ? "" : oxo_variant_modifiers(rule);
  g_autofree char *rules = NULL;

  if (modifiers == NULL && strchr(rule, '=') != NULL)
    return oxo_draft_begin(draft, rule, true, error);
  if (modifiers == NULL && draft->given_rules == NULL) {
    draft->line = rule_line;
    return OXO_THROW(error, INVALID_ARGS, "The rules '%s' are unknown: give the rules to use",
                     OXO_EXCERPT(rule));
  }

  rules = g_strdup_printf("%.16s,k=5%s", *size != '\0' ? size : DEFAULT_SIZE,
                          modifiers != NULL ? modifiers : "");
  g_strdelimit(rules, ":", 'x'); /* SGF writes 7x6 as 7:6 */
  return oxo_draft_begin(draft, rules, *size != '\0', error);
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

/* A move's value is its column, then its row. */
static bool read_move(OxoDraft *draft, OxoSgfProperty *property, GError **error)
{
  const char *name = property->name, *cell = g_strstrip(property->value);
  const OxoGame *game = draft->game;
  const char *due = oxo_game_turn(game) == OXO_MARK_X ? "B" : "W";

  if (strlen(cell) != 2)
    return OXO_THROW(error, INVALID_ARGS, "%s[%s] is no cell, and these games have no pass", name,
                     OXO_EXCERPT(cell));
  /* After the end or a foul it is nobody's turn, and oxo_draft_play() has the better complaint. */
  if (!g_str_equal(name, due) && !draft->fouled && !oxo_game_is_over(game))
    return OXO_THROW(error, INVALID_ARGS, "Move %u is %s's, and it is %s's turn",
                     oxo_game_n_moves(game) + 1, name, due);
  return oxo_draft_play(draft, coordinate(cell[1], oxo_game_rules(game)),
                        coordinate(cell[0], oxo_game_rules(game)), 0, error);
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

static bool read_moves(OxoDraft *draft, GArray *properties, GError **error)
{
  for (unsigned i = 0; i < properties->len; i++) {
    OxoSgfProperty *property = &g_array_index(properties, OxoSgfProperty, i);
    const char *name = property->name;

    draft->line = property->line;
    if (g_str_equal(name, "AB") || g_str_equal(name, "AW") || g_str_equal(name, "AE"))
      return OXO_THROW(error, INVALID_ARGS,
                       "%s sets up stones in no order, and only moves can be imported", name);
    if (g_str_equal(name, "C")) {
      read_comment(draft, property->value);
    } else if (g_str_equal(name, "B") || g_str_equal(name, "W")) {
      if (!read_move(draft, property, error))
        return false;
    }
  }
  return true;
}

/* `how` follows the plus sign in a win's result. XR is more exact, if it is there. */
static OxoReason reason_for_win(char how, const char *xr)
{
  OxoReason reason;

  if (oxo_reason_parse(xr, &reason, NULL))
    return reason;
  if (how == 'T')
    return OXO_REASON_TIME;
  return how == 'F' ? OXO_REASON_ILLEGAL_MOVE : OXO_REASON_RESIGNED;
}

static void read_result(OxoDraft *draft, GArray *properties)
{
  const char *given = find(draft, properties, "RE");
  g_autofree char *result = g_ascii_strup(given, -1);
  OxoRecord *record = &draft->record;

  if ((result[0] == 'B' || result[0] == 'W') && result[1] == '+') {
    const char *xr = find(draft, properties, "XR");

    record->status = OXO_STATUS_WON;
    record->winner = result[0] == 'B' ? OXO_MARK_X : OXO_MARK_O;
    record->reason = reason_for_win(result[2], xr);
  } else if (g_str_equal(result, "0") || g_str_equal(result, "DRAW")) {
    record->status = OXO_STATUS_DRAW;
    oxo_reason_parse(find(draft, properties, "XR"), &record->reason, NULL);
  } else if (g_str_equal(result, "VOID")) {
    record->status = OXO_STATUS_ABORTED;
  }
}

/* Year, month and day, with anything between them. The game is taken to start at noon that day. A
 * date that makes no sense, or does not start with a whole year, is ignored. */
static void read_date(OxoDraft *draft, GArray *properties)
{
  enum {
    YEAR,
    MONTH,
    DAY,
    N_PARTS
  };
  const int too_early = 1000, too_large = 10000, noon = 12;
  const char *text = find(draft, properties, "DT");
  g_autoptr(GDateTime) date = NULL;
  int parts[N_PARTS];

  for (int i = 0; i < N_PARTS; i++) {
    char *end;
    uint64_t part = g_ascii_strtoull(text + strcspn(text, G_CSET_DIGITS), &end, 10);

    parts[i] = (int) MIN(part, (uint64_t) too_large);
    text = end;
  }
  if (parts[YEAR] <= too_early)
    return;
  date = g_date_time_new_local(parts[YEAR], parts[MONTH], parts[DAY], noon, 0, 0);
  if (date != NULL)
    draft->record.started = g_date_time_to_unix(date) * G_USEC_PER_SEC;
}

static bool read_game(OxoDraft *draft, OxoSgfParser *parser, GError **error)
{
  bool parsed = oxo_sgf_parser_read_tree(parser, error);
  GArray *properties = parser->main_line;

  draft->line = parser->line;
  if (!parsed)
    return false;

  if (!begin(draft, properties, error))
    return false;
  if (!read_names(draft, properties, error))
    return false;
  if (parser->branched)
    oxo_draft_note(draft, "It has variations: only the main line was taken.");
  if (!read_moves(draft, properties, error))
    return false;
  read_date(draft, properties);
  read_result(draft, properties);
  return oxo_draft_end(draft, error);
}

bool oxo_sgf_read(OxoDraft *draft, const char *text, GError **error)
{
  g_auto(OxoSgfParser) parser = oxo_sgf_parser_for(text);

  while (oxo_sgf_parser_find_tree(&parser))
    if (!read_game(draft, &parser, error))
      return false;
  return true;
}
