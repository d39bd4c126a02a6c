#include "records/recognise.h"

#include "base/error.h"
#include "records/move-lists.h"
#include "records/playok.h"
#include "records/psq.h"
#include "records/sgf-tree.h"

#define BLANKS " \t\n"
#define LOOK_AT 2048 /* bytes, for a pattern */

#define UNPACK ": unpack it, and import what it holds"
#define CONVERT ", which oxod does not read: open it in its program, and save it as SGF"

static const struct {
  const char *start, *what;
} binaries[] = {
    {"\xffRenLib\xff", "a RenLib library, which holds a tree of openings and no games: save the "
                       "lines that you want as SGF, from RenLib or a converter"},
    {"PK\3\4", "a ZIP archive" UNPACK},
    {"Rar!\x1a", "a RAR archive" UNPACK},
    {"7z\xbc\xaf", "a 7-Zip archive" UNPACK},
    {"\x1f\x8b", "compressed with gzip" UNPACK},
    {"BZh91AY", "compressed with bzip2" UNPACK},
    {"\xfd"
     "7zXZ",
     "compressed with xz" UNPACK},
    {"\x28\xb5\x2f\xfd", "compressed with zstd" UNPACK},
    {"\x04\x22\x4d\x18",
     "compressed with LZ4, as Rapfi's databases and samples are, and those hold "
     "no games to import"},
    {"SQLite format 3", "an SQLite database: if it is oxod's, `oxoctl export` its games"},
    {"%PDF-", "a PDF document: import the games' own file, or their moves as text"},
    {"\x89PNG", "a picture: import the game's own file, or its moves as text"},
    {"\xff\xd8\xff", "a picture: import the game's own file, or its moves as text"},
};

/* Several of these could pass for a list of moves. */
static const struct {
  const char *pattern, *what;
} texts[] = {
    {"^(.*\\n){2}(\\d+,\\d+,\\d+\\n){2}", "Piskvork's REC format, which lacks the board's size: "
                                          "open it in Piskvork, and save it as PSQ"},
    {"^(\\d+)\\n\\1\\n\\d+\\n\\d+ \\d+(\\n|$)", "a game saved by Yixin Board" CONVERT},
    {"(^|\\n)\\d{4},[^=\\n]*=\\[", "a RenjuBase collection (BDT)" CONVERT},
    {"(?i)^\\s*<(!doctype html|html)", "a web page: save the game's own file, or paste its moves"},
};

bool oxo_recognise_check_bytes(const GString *head, GError **error)
{
  for (size_t i = 0; i < G_N_ELEMENTS(binaries); i++)
    if (g_str_has_prefix(head->str, binaries[i].start))
      return OXO_THROW(error, INVALID_ARGS, "This is %s", binaries[i].what);
  /* A count, and then a byte for each move. */
  if (head->len > 2 && (size_t) (guchar) head->str[0] == head->len - 1 &&
      !g_utf8_validate_len(head->str, head->len, NULL) && strpbrk(head->str + 1, "[\n") == NULL)
    return OXO_THROW(error, INVALID_ARGS, "This looks like a POS file" CONVERT);
  return true;
}

static const char *skip_blanks(const char *text)
{
  return text + strspn(text, BLANKS);
}

/* The format of a game that starts just here; else OXO_FORMAT_ANY. */
static OxoFormat format_starting_at(const char *text)
{
  if (g_ascii_strncasecmp(text, OXO_PSQ_HEADING, strlen(OXO_PSQ_HEADING)) == 0)
    return OXO_FORMAT_PSQ;
  if (oxo_sgf_starts_tree(text))
    return OXO_FORMAT_SGF;
  if (*text == '{' || (*text == '[' && *skip_blanks(text + 1) == '{'))
    return OXO_FORMAT_JSON;
  return OXO_FORMAT_ANY;
}

static bool is_rif(const char *text)
{
  return *skip_blanks(text) == '<' &&
         (strstr(text, "<database") != NULL || strstr(text, "<game ") != NULL);
}

static const char *next_line(const char *line)
{
  return skip_blanks(line + strcspn(line, "\n"));
}

/* By the first line that could start a game, since a title may come before it. A title may look
 * like a tag, so tags alone are the last resort. */
static OxoFormat guess_format(const char *text)
{
  bool has_tag = false;

  if (is_rif(text))
    return OXO_FORMAT_RIF;
  if (oxo_playok_has_choice(skip_blanks(text)))
    return OXO_FORMAT_PLAYOK;
  for (const char *line = skip_blanks(text); *line != '\0'; line = next_line(line)) {
    if (format_starting_at(line) != OXO_FORMAT_ANY)
      return format_starting_at(line);
    has_tag = has_tag || oxo_playok_is_tag(line);
    if (has_tag && g_str_has_prefix(line, "1."))
      return OXO_FORMAT_PLAYOK;
  }
  if (strstr(text, "(;") != NULL)
    return OXO_FORMAT_SGF;
  if (strstr(text, "<game ") != NULL)
    return OXO_FORMAT_RIF;
  return has_tag ? OXO_FORMAT_PLAYOK : OXO_FORMAT_ANY;
}

bool oxo_recognise_text(const char *head, OxoFormat *format, GError **error)
{
  g_autofree char *start = NULL;

  *format = guess_format(head);
  if (*format != OXO_FORMAT_ANY)
    return true;

  start = g_strndup(head, LOOK_AT);
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    if (g_regex_match_simple(texts[i].pattern, start, G_REGEX_RAW, 0))
      return OXO_THROW(error, INVALID_ARGS, "This is %s", texts[i].what);
  if (!oxo_move_lists_fit(head))
    return OXO_THROW(error, INVALID_ARGS,
                     "Line 1: This is not SGF, PSQ, RIF, PlayOK's text, a list of moves or oxod's "
                     "JSON");
  *format = OXO_FORMAT_MOVES;
  return true;
}
