#include "records/playok.h"

#include "base/error.h"
#include "base/text.h"
#include "records/dates.h"
#include "records/results.h"
#include "records/swap.h"
#include "records/variants.h"

#define BLANKS " \t\n"
#define GOMOKU_TYPE "61"
#define LOOK_FOR_CHOICE 80 /* bytes, in which the first few turns are */
#define MAX_TAGS 100

typedef struct {
  OxoDraft *draft;
  GHashTable *tags;    /* by their names in small letters */
  bool is_white_first; /* among the tags, as in chess */
  unsigned n_turns;
  unsigned n_set;   /* the stones on the board when a colour was chosen; else 0 */
  bool are_swapped; /* the second seat has black */
  char *score;      /* that ends the moves; or NULL */
} Game;

bool oxo_playok_is_tag(const char *text)
{
  size_t n_letters = *text == '[' ? strspn(text + 1, G_CSET_a_2_z G_CSET_A_2_Z) : 0;

  return n_letters > 0 && text[1 + n_letters + strspn(text + 1 + n_letters, " \t")] == '"';
}

bool oxo_playok_has_choice(const char *text)
{
  g_autofree char *start = g_strndup(text, LOOK_FOR_CHOICE);

  return g_regex_match_simple("^1\\.(\\s*(\\d\\.|[a-z]\\d+))+\\s+(white|black|--)(\\s|$)", start,
                              G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* A game ends where its moves are followed by a tag, or by another first move. One with no moves
 * ends where its players are named again. */
static size_t measure(const char *text)
{
  const char *line = text;
  bool has_tags = false, has_other = false, has_moves = false, has_black = false;

  for (; *(line += strspn(line, BLANKS)) != '\0'; line = strchrnul(line, '\n')) {
    bool starts_moves = g_str_has_prefix(line, "1.");
    bool names_black = g_ascii_strncasecmp(line, "[Black ", strlen("[Black ")) == 0;

    if (has_black && names_black)
      break;
    if (oxo_playok_is_tag(line) ? has_other
                                : starts_moves && (has_moves || (has_other && !has_tags)))
      break;
    has_tags |= oxo_playok_is_tag(line);
    has_other |= !oxo_playok_is_tag(line);
    has_moves |= starts_moves;
    has_black |= names_black;
  }
  return (size_t) (line - text);
}

static const char *skip_blanks(Game *game, const char *text)
{
  size_t length = strspn(text, BLANKS);

  game->draft->line += oxo_text_count_lines(text, length);
  return text + length;
}

/* Steps past the tags. */
static bool read_tags(Game *game, const char **cursor, GError **error)
{
  for (*cursor = skip_blanks(game, *cursor); oxo_playok_is_tag(*cursor);
       *cursor = skip_blanks(game, *cursor)) {
    const char *name = *cursor + 1, *p = strchr(name, '"') + 1;
    g_autoptr(GString) value = g_string_new(NULL);

    for (; *p != '"' || p[1 + strspn(p + 1, " \t")] != ']'; p++) {
      if (*p == '\\' && (p[1] == '"' || p[1] == '\\'))
        p++;
      if (*p == '\n' || *p == '\0')
        return OXO_THROW(error, INVALID_ARGS, "The tag '%s' has no closing \"]",
                         OXO_EXCERPT(*cursor));
      g_string_append_c(value, *p);
    }
    if (g_hash_table_size(game->tags) == MAX_TAGS)
      return OXO_THROW(error, LIMIT_EXCEEDED, "A game may have at most %d tags", MAX_TAGS);
    g_hash_table_insert(game->tags, g_ascii_strdown(name, (gssize) strcspn(name, " \t\"")),
                        g_strdup(value->str));
    if (!g_hash_table_contains(game->tags, "black"))
      game->is_white_first = g_hash_table_contains(game->tags, "white");
    *cursor = strchr(p, ']') + 1;
  }
  return true;
}

static const char *tag(const Game *game, const char *name)
{
  const char *value = g_hash_table_lookup(game->tags, name);

  return value != NULL ? value : "";
}

static bool begin(Game *game, GError **error)
{
  static const char *const exact[] = {",exact", NULL};
  g_auto(GStrv) type = g_strsplit(tag(game, "gametype"), ",", 3);

  if (type[0] == NULL && game->is_white_first)
    return OXO_THROW(error, INVALID_ARGS,
                     "This is PGN for chess or for a rating program, and has no game to import");
  if (type[0] == NULL)
    return oxo_draft_begin_five(
        game->draft, NULL, g_hash_table_size(game->tags) > 0 ? oxo_variants_unsaid : exact, error);
  if (!g_str_equal(g_strstrip(type[0]), GOMOKU_TYPE) && game->draft->given_rules == NULL)
    return OXO_THROW(error, INVALID_ARGS,
                     "GameType %s is not PlayOK's gomoku, which is " GOMOKU_TYPE
                     ": give the rules to use",
                     OXO_EXCERPT(type[0]));
  return oxo_draft_begin_five(game->draft, type[1], exact, error);
}

static bool is_choice(const char *word)
{
  return g_ascii_strcasecmp(word, "black") == 0 || g_ascii_strcasecmp(word, "white") == 0;
}

static bool read_turn(Game *game, const char *word, GError **error)
{
  const OxoGame *board = game->draft->game;
  bool is_first_seat = game->n_turns % 2 == 0;

  if (game->score != NULL)
    return OXO_THROW(error, INVALID_ARGS, "'%s' comes after the result", OXO_EXCERPT(word));
  game->n_turns++;
  if (g_str_equal(word, "--"))
    return true;
  if (is_choice(word)) {
    game->n_set = oxo_game_n_moves(board);
    game->are_swapped = is_first_seat != (g_ascii_tolower(*word) == 'b');
    return true;
  }
  if (!oxo_game_is_over(board))
    game->are_swapped = is_first_seat != (oxo_game_turn(board) == OXO_MARK_X);
  return oxo_draft_play_typed(game->draft, word, error);
}

/* A word may be a number, a turn, or both, as in "2.j8". */
static bool read_word(Game *game, const char *word, GError **error)
{
  char *end;
  uint64_t number = g_ascii_strtoull(word, &end, 10);

  if (oxo_results_is_score(word)) {
    g_free(game->score);
    game->score = g_strdup(word);
    return true;
  }
  if (end != word && *end == '.') {
    if (number != game->n_turns / 2 + 1)
      return OXO_THROW(error, INVALID_ARGS, "'%s' stands where %u. is due: some moves are missing",
                       OXO_EXCERPT(word), game->n_turns / 2 + 1);
    word = end + strspn(end, ".");
  }
  return *word == '\0' || read_turn(game, word, error);
}

static bool read_moves(Game *game, const char *text, GError **error)
{
  for (text = skip_blanks(game, text); *text != '\0'; text = skip_blanks(game, text)) {
    size_t length = strcspn(text, BLANKS "{");

    if (*text == '{' || *text == '#' || *text == ';') { /* a comment */
      length = strcspn(text, *text == '{' ? "}" : "\n");
      game->draft->line += oxo_text_count_lines(text, length);
      length += text[length] == '}';
    } else {
      g_autofree char *word = g_strndup(text, length);

      if (!read_word(game, word, error))
        return false;
    }
    text += length;
  }
  return true;
}

static void note_choices(const Game *game)
{
  OxoRecord *record = &game->draft->record;
  unsigned first = oxo_swap_first_stones(OXO_OPENING_SWAP2);

  if (game->n_set == first)
    oxo_record_set_course(record, game->are_swapped ? OXO_COURSE_TAKE_X : OXO_COURSE_TAKE_O);
  else if (game->n_set == first + OXO_SWAP_ADDED_STONES)
    oxo_record_set_course(record, game->are_swapped ? OXO_COURSE_ADD_TWO_TAKE_O
                                                    : OXO_COURSE_ADD_TWO_TAKE_X);
  record->opening = game->n_set;
}

static bool read_facts(Game *game, GError **error)
{
  OxoDraft *draft = game->draft;
  OxoMark first = game->are_swapped ? OXO_MARK_O : OXO_MARK_X;
  const char *result = tag(game, "result");

  if (!oxo_draft_set_name(draft, first, tag(game, "black"), error) ||
      !oxo_draft_set_name(draft, oxo_opponent(first), tag(game, "white"), error))
    return false;
  if (game->score != NULL && oxo_results_is_score(result) && !g_str_equal(result, game->score))
    return OXO_THROW(error, INVALID_ARGS, "The result is given as %s, and as %s", result,
                     game->score);
  oxo_results_claim(draft, game->score != NULL ? game->score : result);
  oxo_results_claim_reason(draft, tag(game, "termination"));
  if (game->are_swapped && draft->record.status == OXO_STATUS_WON)
    draft->record.winner = oxo_opponent(draft->record.winner);
  oxo_dates_claim(draft, tag(game, "date"));
  note_choices(game);
  return true;
}

static bool read_game(Game *game, const char *text, GError **error)
{
  if (!read_tags(game, &text, error))
    return false;
  if (g_hash_table_size(game->tags) == 0 && !g_str_has_prefix(text, "1."))
    return true; /* a title */
  return begin(game, error) && read_moves(game, text, error) && read_facts(game, error) &&
         oxo_draft_end(game->draft, error);
}

static bool read_piece(OxoDraft *draft, const char *text, GError **error)
{
  g_autoptr(GHashTable) tags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  Game game = {.draft = draft, .tags = tags};
  bool was_read = read_game(&game, text, error);

  g_free(game.score);
  return was_read;
}

const OxoReader oxo_playok_reader = {.measure = measure, .read = read_piece};
