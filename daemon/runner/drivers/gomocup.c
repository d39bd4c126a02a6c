#include "runner/drivers/gomocup.h"

#include "records/evaluation-words.h"
#include "runner/process/sandbox.h"

#define RAW_DEPTH_START "MESSAGE dep "
#define RAW_DEPTH_END " ev "
#define BLANKS " \t"
#define UNLIMITED "2147483647"
#define A_DAY_MS 86400000 /* for no limit on a move, since 0 would mean "at once" */

/* The bits of INFO rule. */
enum {
  RULE_EXACT = 1,
  RULE_RENJU = 4,
  RULE_CARO = 8
};

/* PentaZen prints its two depths as one raw byte each, so a depth of 10 or 13 would end the line.
 * Returns where they are, if the bytes that are waiting start with such a line; or NULL. */
static uint8_t *find_raw_depths(const OxoInbox *inbox)
{
  size_t needed = strlen(RAW_DEPTH_START "?-?" RAW_DEPTH_END);
  uint8_t *line, *depths;

  if (inbox->end - inbox->start < needed)
    return NULL;
  line = inbox->data + inbox->start;
  depths = line + strlen(RAW_DEPTH_START);
  if (memcmp(line, RAW_DEPTH_START, strlen(RAW_DEPTH_START)) != 0 || depths[1] != '-' ||
      memcmp(depths + strlen("?-?"), RAW_DEPTH_END, strlen(RAW_DEPTH_END)) != 0)
    return NULL;
  return g_ascii_isdigit(depths[0]) && g_ascii_isdigit(depths[2]) ? NULL : depths;
}

const char *oxo_gomocup_take_line(OxoInbox *inbox, GString *mended)
{
  uint8_t *depths = find_raw_depths(inbox);
  uint8_t depth, deepest;
  const char *line;

  if (depths == NULL)
    return oxo_inbox_line(inbox);

  /* The two bytes are hidden while the line's true end is looked for. */
  depth = depths[0];
  deepest = depths[2];
  depths[0] = depths[2] = '?';
  line = oxo_inbox_line(inbox);
  depths[0] = depth;
  depths[2] = deepest;
  if (line == NULL)
    return NULL;
  g_string_printf(mended, RAW_DEPTH_START "%u-%u%s", depth, deepest,
                  (const char *) depths + strlen("?-?"));
  return mended->str;
}

/* What follows `word`, if the line starts with it. */
static const char *after_word(const char *line, const char *word)
{
  size_t length = strlen(word);

  if (g_ascii_strncasecmp(line, word, length) != 0 || g_ascii_isalnum(line[length]))
    return NULL;
  return line + length + strspn(line + length, BLANKS);
}

static bool read_coordinate(const char **cursor, unsigned limit, unsigned *value)
{
  const char *p = *cursor + strspn(*cursor, BLANKS), *start = p;

  for (*value = 0; g_ascii_isdigit(*p) && *value < limit; p++)
    *value = *value * 10 + (unsigned) (*p - '0');
  *cursor = p + strspn(p, BLANKS);
  return p != start && *value < limit;
}

/* Steps past "X,Y", both from 0. */
static bool read_cell(const char **cursor, const OxoRules *rules, OxoMove *move)
{
  unsigned x, y;

  if (!read_coordinate(cursor, rules->columns, &x) || **cursor != ',')
    return false;
  ++*cursor;
  if (!read_coordinate(cursor, rules->rows, &y))
    return false;
  *move = (OxoMove) (y * rules->columns + x);
  return true;
}

/* Whether it has a comma, and otherwise only what numbers are made of. */
static bool looks_like_cells(const char *text)
{
  return strchr(text, ',') != NULL && text[strspn(text, G_CSET_DIGITS BLANKS "+-,")] == '\0';
}

static bool looks_like_a_move(const char *text)
{
  return looks_like_cells(text) && strchr(text, ',') == strrchr(text, ',');
}

static OxoLine line_without_move(OxoLineKind kind, const char *text)
{
  return (OxoLine){.kind = kind, .text = text, .move = OXO_NO_MOVE};
}

static OxoLine parse_move(const char *text, OxoLineKind kind, const OxoRules *rules)
{
  const char *rest = text;
  OxoMove move;

  if (read_cell(&rest, rules, &move) && *rest == '\0')
    return (OxoLine){.kind = kind, .text = text, .move = move};
  return line_without_move(looks_like_a_move(text) ? OXO_LINE_BAD_MOVE : OXO_LINE_OTHER, text);
}

OxoLine oxo_gomocup_parse(const char *line, const OxoRules *rules)
{
  static const struct {
    const char *word;
    OxoLineKind kind;
  } words[] = {{.word = "OK", .kind = OXO_LINE_OK},
               {.word = "ERROR", .kind = OXO_LINE_ERROR},
               {.word = "UNKNOWN", .kind = OXO_LINE_UNKNOWN}};
  const char *rest;

  if (g_str_has_prefix(line, "\xef\xbb\xbf"))
    line += 3;
  line += strspn(line, BLANKS);
  if (!g_ascii_isalpha(*line))
    return parse_move(line, OXO_LINE_MOVE, rules);
  rest = after_word(line, "MESSAGE");
  if (rest != NULL)
    return line_without_move(OXO_LINE_MESSAGE, rest);
  rest = after_word(line, "DEBUG");
  if (rest != NULL)
    return line_without_move(OXO_LINE_DEBUG, rest);
  rest = after_word(line, "SUGGEST");
  if (rest != NULL)
    return parse_move(rest, OXO_LINE_SUGGEST, rules);
  for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
    if (after_word(line, words[i].word) != NULL)
      return line_without_move(words[i].kind, line);
  return line_without_move(strstr(line, "oxo=\"1\"") != NULL ? OXO_LINE_OXO : OXO_LINE_OTHER, line);
}

bool oxo_gomocup_parse_swap(const char *line, const OxoRules *rules, OxoSwapLine *answer)
{
  const char *after_swap = after_word(line, "SWAP");

  *answer = (OxoSwapLine){.is_on_board = true};
  if (after_swap != NULL)
    return *after_swap == '\0';
  if (!looks_like_cells(line))
    return false;

  while (*line != '\0' && answer->is_on_board) {
    OxoMove cell = OXO_NO_MOVE;

    answer->is_on_board = read_cell(&line, rules, &cell);
    if (answer->n_cells < G_N_ELEMENTS(answer->cells))
      answer->cells[answer->n_cells] = cell;
    answer->n_cells++;
  }
  return true;
}

void oxo_gomocup_evaluate(const OxoLine *line, const OxoRules *rules, OxoEvaluation *evaluation)
{
  /* These are about the opponent's turn, or are for a program that draws the search. */
  if (after_word(line->text, "[Pondering]") != NULL || after_word(line->text, "REALTIME") != NULL)
    return;

  if (line->kind == OXO_LINE_MESSAGE)
    oxo_evaluation_words_hear(evaluation, line->text, rules);
  else /* the rest of a DEBUG line is not meant for people */
    g_free(oxo_evaluation_words_read(evaluation, line->text, rules));
}

void oxo_gomocup_start(GString *out, const OxoRules *rules)
{
  if (rules->columns == rules->rows)
    g_string_append_printf(out, "START %u\r\n", rules->columns);
  else
    g_string_append_printf(out, "RECTSTART %u,%u\r\n", rules->columns, rules->rows);
}

static void add_info(GString *out, const char *key, uint64_t value)
{
  g_string_append_printf(out, "INFO %s %" G_GUINT64_FORMAT "\r\n", key, value);
}

static bool has_option(const OxoBot *bot, const char *start)
{
  for (const char **option = bot->options; *option != NULL; option++)
    if (g_ascii_strncasecmp(*option, start, strlen(start)) == 0)
      return true;
  return false;
}

void oxo_gomocup_option(GString *out, const char *option)
{
  int length = (int) strcspn(option, "=");

  g_string_append_printf(out, "INFO %.*s %s\r\n", length, option, option + length + 1);
}

void oxo_gomocup_info(GString *out, const OxoBot *bot, const OxoRules *rules)
{
  const OxoTimeControl *control = &bot->control;
  uint64_t turn = control->move_time != 0 ? control->move_time : control->game_time;

  add_info(out, "timeout_turn", turn != 0 ? turn : A_DAY_MS);
  add_info(out, "timeout_match", control->game_time);
  /* Some engines give all that they are told of to their table, and need more besides. Many read
   * the number into 32 bits. */
  if (!has_option(bot, "max_memory="))
    add_info(out, "max_memory", MIN((bot->memory << 20) / 4 * 3, G_MAXINT32));
  add_info(out, "game_type", bot->in_match);
  add_info(out, "rule",
           ((rules->flags & OXO_RULE_EXACT) != 0 ? RULE_EXACT : 0) |
               ((rules->flags & OXO_RULE_RENJU) != 0 ? RULE_RENJU : 0) |
               ((rules->flags & OXO_RULE_CARO) != 0 ? RULE_CARO : 0));
  add_info(out, "thread_num", bot->threads);
  if (bot->nodes != 0)
    add_info(out, "max_node", bot->nodes);
  if (bot->data[0] != '\0')
    g_string_append_printf(out, "INFO folder %s\r\n", bot->data);
  else if (bot->isolation == OXO_ISOLATION_SANDBOX)
    g_string_append(out, "INFO folder " OXO_SANDBOX_SCRATCH "\r\n");
  for (const char **option = bot->options; *option != NULL; option++)
    oxo_gomocup_option(out, *option);
}

void oxo_gomocup_time_left(GString *out, const OxoTimeControl *control, int64_t left)
{
  if (control->game_time == 0)
    g_string_append(out, "INFO time_left " UNLIMITED "\r\n");
  else
    add_info(out, "time_left", (uint64_t) MIN(left / 1000, G_MAXINT32));
}

static void add_cell(GString *out, const OxoRules *rules, OxoMove move)
{
  char text[sizeof "65535,65535"];

  g_snprintf(text, sizeof text, "%u,%u", move % rules->columns, move / rules->columns);
  g_string_append(out, text);
}

void oxo_gomocup_cell(GString *out, const char *command, const OxoRules *rules, OxoMove move)
{
  g_string_append(out, command);
  add_cell(out, rules, move);
  g_string_append(out, "\r\n");
}

void oxo_gomocup_legal_moves(GString *out, OxoGame *game)
{
  uint32_t n_legal;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);

  g_string_append(out, "INFO oxo_legal");
  for (uint32_t i = 0; i < n_legal; i++) {
    g_string_append_c(out, ' ');
    add_cell(out, oxo_game_rules(game), legal[i]);
  }
  g_string_append(out, "\r\n");
}

/* In the order played: some engines take the first stone to be Black's. As an owner, 1 is the side
 * to move, which is the engine's, and 2 its opponent. */
static void add_stones(GString *out, const char *command, const OxoGame *game, bool with_owners)
{
  g_string_append(out, command);
  for (unsigned i = 0; i < oxo_game_n_moves(game); i++) {
    add_cell(out, oxo_game_rules(game), oxo_game_moves(game)[i]);
    if (with_owners)
      g_string_append(out, oxo_game_mark_of(game, i) == oxo_game_turn(game) ? ",1" : ",2");
    g_string_append(out, "\r\n");
  }
  g_string_append(out, "DONE\r\n");
}

void oxo_gomocup_swap2(GString *out, const OxoGame *game, bool with_owners)
{
  add_stones(out, "SWAP2BOARD\r\n", game, with_owners);
}

void oxo_gomocup_position(GString *out, const OxoGame *game, unsigned known)
{
  const OxoRules *rules = oxo_game_rules(game);
  const OxoMove *moves = oxo_game_moves(game);
  unsigned n_moves = oxo_game_n_moves(game);
  OxoMark own = oxo_game_turn(game);

  if (n_moves == 0) {
    g_string_append(out, "BEGIN\r\n");
  } else if (n_moves == known + 1 && oxo_game_mark_of(game, known) != own) {
    oxo_gomocup_cell(out, "TURN ", rules, moves[known]);
  } else {
    add_stones(out, "BOARD\r\n", game, true);
  }
}
