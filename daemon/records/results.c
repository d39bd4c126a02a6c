#include "records/results.h"

#include "base/text.h"
#include "rules/notation.h"

#define MAX_TEXT 256 /* bytes that are looked at */

/* All texts here are in small letters. */

static const char *const x_scores[] = {"1-0", "1:0", "2-0", "2:0", NULL};
static const char *const o_scores[] = {"0-1", "0:1", "0-2", "0:2", NULL};
static const char *const drawn_scores[] = {"1/2-1/2", "1/2:1/2", "½-½", "½:½", "0.5-0.5",
                                           "0.5:0.5", "1/2",     "½",   NULL};

static const char *const no_results[] = {"", "?", "*", "unknown", "unfinished", "none", NULL};
static const char *const voids[] = {"void", "aborted", "cancelled", "canceled", NULL};
static const char *const short_draws[] = {"0", "d", "=", "1-1", "1:1", "0.5", "和", NULL};

static const char *const drawing[] = {"draw", "drawn", "jigo", "tie", "tied", NULL};
static const char *const winning[] = {"win", "wins", "won", NULL};
static const char *const losing[] = {"resign", "resigns", "resigned", "lose",      "loses",
                                     "lost",   "forfeit", "forfeits", "forfeited", NULL};

/* These may be anywhere in a text. */
static const char *const draws[] = {"和棋",     "和局",   "平局",  "満局",
                                    "引き分け", "무승부", "ничья", NULL};
static const char *const x_wins[] = {"黑胜",     "黑勝", "黒勝",  "黑方胜", "黑棋胜",
                                     "黑中盘胜", "흑승", "흑 승", NULL};
static const char *const o_wins[] = {"白胜",     "白勝", "白方胜", "白棋胜",
                                     "白中盘胜", "백승", "백 승",  NULL};

/* The first that is found in a text counts, so "time forfeit" is time. SGF's own "forfeit" is most
 * often an illegal move. The board shows the last few by itself. */
static const struct {
  const char *words;
  OxoReason reason;
} reasons[] = {
    {"time", OXO_REASON_TIME},
    {"超时", OXO_REASON_TIME},
    {"時間", OXO_REASON_TIME},
    {"forbidden", OXO_REASON_FOUL},
    {"foul", OXO_REASON_FOUL},
    {"禁", OXO_REASON_FOUL},
    {"illegal", OXO_REASON_ILLEGAL_MOVE},
    {"crash", OXO_REASON_CRASH},
    {"disconnect", OXO_REASON_CRASH},
    {"memory", OXO_REASON_MEMORY},
    {"adjudicat", OXO_REASON_ADJUDICATED},
    {"resign", OXO_REASON_RESIGNED},
    {"forfeit", OXO_REASON_ILLEGAL_MOVE},
    {"five", OXO_REASON_NONE},
    {"line", OXO_REASON_NONE},
    {"board", OXO_REASON_NONE},
    {"normal", OXO_REASON_NONE},
    {"unterminated", OXO_REASON_NONE},
};

static char *fold(const char *text)
{
  g_autofree char *start = oxo_text_one_line(text, MAX_TEXT);

  return g_strstrip(g_utf8_strdown(start, -1));
}

static bool holds_any(const char *text, const char *const *words)
{
  for (; *words != NULL; words++)
    if (strstr(text, *words) != NULL)
      return true;
  return false;
}

/* False if the words are not known. A number, which is a margin in go, says nothing. */
static bool read_reason(OxoRecord *record, const char *text)
{
  if (text[strspn(text, G_CSET_DIGITS ". ")] == '\0')
    return true;
  if (text[1] == '\0' && strchr("rtf", *text) != NULL) {
    record->reason = *text == 'r'   ? OXO_REASON_RESIGNED
                     : *text == 't' ? OXO_REASON_TIME
                                    : OXO_REASON_ILLEGAL_MOVE;
    return true;
  }
  for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++) {
    if (strstr(text, reasons[i].words) == NULL)
      continue;
    if (reasons[i].reason != OXO_REASON_NONE)
      record->reason = reasons[i].reason;
    return true;
  }
  return false;
}

static void say_not_understood(OxoDraft *draft, const char *what, const char *text)
{
  g_autofree char *line = oxo_text_one_line(text, OXO_EXCERPT_SIZE);

  oxo_draft_note(draft, "The %s '%s' was not understood.", what, line);
}

void oxo_results_claim_reason(OxoDraft *draft, const char *text)
{
  g_autofree char *folded = *text != '\0' ? fold(text) : NULL;

  if (folded != NULL && !read_reason(&draft->record, folded))
    say_not_understood(draft, "reason", text);
}

static OxoMark side_named(const char *word)
{
  if (g_str_equal(word, "b") || g_str_equal(word, "black"))
    return OXO_MARK_X;
  return g_str_equal(word, "w") || g_str_equal(word, "white") ? OXO_MARK_O : OXO_MARK_NONE;
}

static OxoOutcome won_by(OxoMark winner)
{
  return oxo_outcome_loss(oxo_opponent(winner), OXO_REASON_NONE);
}

/* The first verb decides, for the side that was last named: "Black timed out, White wins". */
static OxoOutcome read_sentence(const char *text)
{
  g_autofree char *letters = g_strcanon(g_strdup(text), G_CSET_a_2_z, ' ');
  g_auto(GStrv) words = g_strsplit(letters, " ", -1);
  OxoMark side = OXO_MARK_NONE;

  for (char **word = words; *word != NULL; word++) {
    if (side_named(*word) != OXO_MARK_NONE)
      side = side_named(*word);
    if (g_strv_contains(drawing, *word))
      return oxo_outcome_draw(OXO_REASON_NONE);
    if (side != OXO_MARK_NONE && g_strv_contains(winning, *word))
      return won_by(side);
    if (side != OXO_MARK_NONE && g_strv_contains(losing, *word))
      return won_by(oxo_opponent(side));
  }
  return (OxoOutcome){0};
}

/* Its status is `waiting` if the text is not understood. */
static OxoOutcome read_outcome(const char *text)
{
  if (g_strv_contains(voids, text))
    return oxo_outcome_aborted();
  if (g_strv_contains(short_draws, text) || g_strv_contains(drawn_scores, text) ||
      holds_any(text, draws))
    return oxo_outcome_draw(OXO_REASON_NONE);
  if (g_strv_contains(x_scores, text) || holds_any(text, x_wins))
    return won_by(OXO_MARK_X);
  if (g_strv_contains(o_scores, text) || holds_any(text, o_wins))
    return won_by(OXO_MARK_O);
  return read_sentence(text);
}

/* SGF's own way: a side, and perhaps a plus sign and the reason. ORC writes a draw as "B+Draw". */
static bool claim_side_plus_reason(OxoDraft *draft, const char *text, const char *folded)
{
  const char *plus = strchrnul(folded, '+');
  g_autofree char *word = g_strndup(folded, (size_t) (plus - folded));
  OxoMark side = side_named(g_strchomp(word));

  if (side == OXO_MARK_NONE)
    return false;
  if (g_str_equal(plus, "+draw")) {
    oxo_draft_claim(draft, oxo_outcome_draw(OXO_REASON_NONE));
  } else {
    oxo_draft_claim(draft, won_by(side));
    if (*plus == '+')
      oxo_results_claim_reason(draft, strchr(text, '+') + 1);
  }
  return true;
}

void oxo_results_claim(OxoDraft *draft, const char *text)
{
  g_autofree char *folded = fold(text);
  OxoOutcome outcome;

  if (g_strv_contains(no_results, folded) || claim_side_plus_reason(draft, text, folded))
    return;
  outcome = read_outcome(folded);
  if (outcome.status == OXO_STATUS_WAITING) {
    say_not_understood(draft, "result", text);
    return;
  }
  oxo_draft_claim(draft, outcome);
  read_reason(&draft->record, folded);
}

bool oxo_results_is_score(const char *word)
{
  return g_strv_contains(x_scores, word) || g_strv_contains(o_scores, word) ||
         g_strv_contains(drawn_scores, word) || g_str_equal(word, "*");
}

void oxo_results_write(GString *out, const OxoRecord *record)
{
  if (record->status == OXO_STATUS_WON)
    g_string_append_printf(out, "%c+%s", record->winner == OXO_MARK_X ? 'B' : 'W',
                           oxo_reason_name(record->reason));
  else if (record->status == OXO_STATUS_DRAW)
    g_string_append(out, record->reason == OXO_REASON_ADJUDICATED ? "Draw, adjudicated" : "Draw");
  else
    g_string_append(out, record->status == OXO_STATUS_ABORTED ? "Void" : "?");
}
