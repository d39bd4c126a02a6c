/* Files as bytes: their encodings, their kinds, their size, and the bad games among the good. */
#include "archives.h"

typedef struct {
  GString *games; /* each as "x:moves;" */
  OxoEncoding encoding;
  char *skipped; /* the errors, a line each */
  unsigned n_parts;
  GError *error;
} Result;

static void result_clear(Result *result)
{
  g_string_free(result->games, TRUE);
  g_free(result->skipped);
  g_clear_error(&result->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Result, result_clear)

static void add_games(GString *out, const OxoCollection *part)
{
  for (unsigned i = 0; i < part->records->len; i++) {
    const OxoRecord *record = &g_array_index(part->records, OxoRecord, i);
    g_autofree char *moves = oxo_moves_format(record->rules, record->moves, record->n_moves);

    g_string_append_printf(out, "%s:%s;", record->x, moves);
  }
}

static Result read_bytes(const char *bytes, size_t size, const char *encoding, bool skip_bad)
{
  const OxoArchiveOptions options = {.format = OXO_FORMAT_ANY,
                                     .encoding = (char *) encoding,
                                     .skip_bad = skip_bad,
                                     .max_games = OXO_MAX_COLLECTION};
  Result result = {.games = g_string_new(NULL)};
  g_autoptr(OxoArchive) archive =
      oxo_archive_open(&(OxoSource){.bytes = bytes, .size = size}, &options, &result.error);
  g_autoptr(GString) skipped = g_string_new(NULL);
  const OxoArchiveState *state;

  if (archive == NULL)
    return result;
  for (state = oxo_archive_state(archive); !state->has_ended; result.n_parts++) {
    g_autoptr(OxoCollection) part = oxo_archive_read(archive, &result.error);

    if (part == NULL)
      break;
    add_games(result.games, part);
  }
  for (unsigned i = 0; i < state->skipped->len; i++)
    g_string_append_printf(skipped, "%s\n", (char *) state->skipped->pdata[i]);
  result.skipped = g_strdup(skipped->str);
  result.encoding = state->encoding;
  return result;
}

static Result read_saved(const char *text, const char *saved_as, const char *given)
{
  size_t size;
  g_autofree char *bytes = g_convert(text, -1, saved_as, "UTF-8", NULL, &size, NULL);

  g_assert_nonnull(bytes);
  return read_bytes(bytes, size, given, false);
}

static const struct Saving {
  const char *name, *encoding, *claim, *player, *given;
  bool is_guess;
} savings[] = {
    {"gbk", "GBK", "", "黑方", NULL, true},
    {"gbk-of-rare-characters", "GBK", "", "曹冬", NULL, true},
    {"gbk-that-claims-utf-8", "GBK", "CA[UTF-8]", "黑方", NULL, true},
    {"gbk-that-claims-latin-1", "GBK", "CA[ISO-8859-1]", "黑方", NULL, true},
    {"gbk-that-claims-gb2312", "GBK", "CA[gb2312]", "濤", NULL, false},
    {"utf-8-that-claims-gb2312", "UTF-8", "CA[gb2312]", "黑方", NULL, false},
    {"shift-jis-ending-in-a-backslash", "CP932", "", "可能", NULL, true},
    {"shift-jis-ending-in-a-bracket", "CP932", "CA[Shift_JIS]", "新江", NULL, false},
    {"big5-ending-in-a-backslash", "BIG5", "CA[Big5]", "成功", NULL, false},
    {"cyrillic", "WINDOWS-1251", "", "Иванов", NULL, true},
    {"czech", "WINDOWS-1250", "", "Štěpán Tesařík", NULL, true},
    {"one-western-accent", "WINDOWS-1252", "", "Zoë", NULL, true},
    {"western-as-claimed", "WINDOWS-1252", "CA[ISO-8859-1]", "Zoë", NULL, false},
    {"korean-as-given", "EUC-KR", "", "김철수", "euc-kr", false},
    {"utf-16", "UTF-16", "", "黑方", NULL, false},
    {"utf-16-whatever-is-given", "UTF-16", "", "黑方", "gbk", false},
    {"utf-16be-with-no-mark", "UTF-16BE", "", "黑方", NULL, false},
    {"iso-2022-as-claimed", "ISO-2022-JP", "CA[ISO-2022-JP]", "可能", NULL, false},
    {"accents-that-could-be-the-claimed-gbk", "UTF-8", "CA[GB2312]", "Zoë", NULL, true},
    {"utf-32", "UTF-32", "", "黑方", NULL, false},
};

static void test_decodes(const void *data)
{
  const struct Saving *row = data;
  g_autofree char *text = g_strdup_printf("(;%sPB[%s];B[hh];W[gg])", row->claim, row->player);
  g_autofree char *wanted = g_strconcat(row->player, ":h8 g7;", NULL);
  g_auto(Result) result = read_saved(text, row->encoding, row->given);

  g_assert_no_error(result.error);
  g_assert_cmpstr(result.games->str, ==, wanted);
  g_assert_cmpint(result.encoding.is_guess, ==, row->is_guess);
}

static void test_a_damaged_unit_of_utf_16_spoils_no_more(void)
{
  static const char bytes[] = "h\0008\0\n\0#\0\0\330\n\0\n\0a\0001\0";
  g_auto(Result) result = read_bytes(bytes, sizeof bytes - 1, NULL, false);

  g_assert_cmpstr(result.games->str, ==, "Black:h8;Black:a1;");
}

static void test_utf_8_with_a_damaged_byte_is_still_that(void)
{
  const char *text = "(;PB[黑方]C[é é é é \xff];B[hh])";
  g_auto(Result) result = read_bytes(text, strlen(text), NULL, false);

  g_assert_cmpstr(result.games->str, ==, "黑方:h8;");
  g_assert_true(result.encoding.is_guess);
}

#define BYTES(text) text, sizeof(text) - 1

static const struct Refusal {
  const char *name, *bytes;
  size_t size;
  const char *encoding, *pattern;
} refusals[] = {
    {"renlib", BYTES("\xffRenLib\xff\3\4\0"), NULL, "This is a RenLib library, *save *as SGF*"},
    {"zip", BYTES("PK\3\4\0\0"), NULL, "This is a ZIP archive: unpack it*"},
    {"pos", BYTES("\3\x70\x8e\x71"), NULL, "This looks like a POS file*"},
    {"rec", BYTES("a\r\nb\r\n7,7,38\r\n6,8,1\r\n"), NULL, "This is Piskvork's REC format*"},
    {"yixin", BYTES("15\n15\n2\n7 7\n6 6\n"), NULL, "This is a game saved by Yixin Board*"},
    {"bdt", BYTES("2002,1=[a,b,+,8889,J10,-]\n"), NULL, "This is a RenjuBase collection*"},
    {"html", BYTES("<!DOCTYPE html>\n<p>h8</p>"), NULL, "This is a web page*"},
    {"other-bytes", BYTES("abc\n\0def"), NULL, "Line 2: This is not text"},
    {"an-unknown-encoding", BYTES("h8"), "klingon", "'klingon' is no encoding: *"},
    {"a-byte-that-the-given-encoding-lacks", BYTES("(;PB[\xff])"), "utf-8",
     "Byte 6 is not valid in UTF-8: give another encoding"},
    {"a-fault-that-a-guess-may-have-caused", BYTES("(;PB[Zo\xeb]x])"), NULL,
     "Line 1: *. The file was read as WINDOWS-1252: if it is not that, give `--encoding`"},
};

static void test_names(const void *data)
{
  const struct Refusal *row = data;
  g_auto(Result) result = read_bytes(row->bytes, row->size, row->encoding, false);

  g_assert_error(result.error, OXO_ERROR, OXO_ERROR_INVALID_ARGS);
  if (result.error != NULL && !g_pattern_match_simple(row->pattern, result.error->message))
    g_test_fail_printf("wanted '%s', and got '%s'", row->pattern, result.error->message);
}

/* Each `game` has the move h8, and X is `x`. `bad` is on line `bad_line` if it follows one. */
static const struct Format {
  const char *name, *start, *game, *x, *bad;
  unsigned bad_line;
} formats[] = {
    {"json", "", "{\"x\":\"黑方\",\"rules\":\"gomoku\",\"moves\":\"h8\"}\r\n", "黑方",
     "{\"x\":\"torn\n", 2},
    {"sgf", "", "(;GM[4]PB[黑方]\r\n;B[hh])\r\n", "黑方", "(;GM[4];B[aa]\n", 3},
    {"psq", "", "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n黑方\r\nb\r\n-1\r\n", "黑方",
     "Piskvorky 15x15, 11:11, 0\n99,1,0\n", 7},
    {"playok", "", "[Black \"黑方\"]\r\n[GameType \"61,15\"]\r\n1. h8\r\n", "黑方",
     "[Black \"a\"]\n1. h8 h8\n", 5},
    {"rif", "<players><player id='1' name='黑方'/>",
     "<game black='1'>\r\n<move>h8</move></game>\r\n", "黑方", "<game black='&'><move>h8\n", 3},
    {"moves", "", "1. h8 # 黑方\r\n", "Black", "h8 h8\n", 2},
};

static void test_skips_only_the_bad_game(const void *data)
{
  const struct Format *row = data;
  g_autofree char *text = g_strconcat(row->start, row->game, row->bad, row->game, NULL);
  g_autofree char *wanted = g_strdup_printf("%s:h8;%s:h8;", row->x, row->x);
  g_autofree char *line = g_strdup_printf("Line %u: ", row->bad_line);
  g_auto(Result) result = read_bytes(text, strlen(text), NULL, true);

  g_assert_no_error(result.error);
  g_assert_cmpstr(result.games->str, ==, wanted);
  if (result.error == NULL &&
      (!g_str_has_prefix(result.skipped, line) || strchr(result.skipped, '\n')[1] != '\0'))
    g_test_fail_printf("wanted one error, at '%s'; and got '%s'", line, result.skipped);
}

/* Spaces of every width move the blocks' ends through all parts of a game, and of a character. */
static void test_a_long_file_comes_whole_in_parts(const void *data)
{
  const struct Format *row = data;
  g_autoptr(GString) text = g_string_new(row->start), wanted = g_string_new(NULL);
  OxoRandom random = {1};

  while (text->len < 4 * OXO_SOURCE_BLOCK) {
    g_string_append_printf(text, "%*s%s", (int) oxo_random_below(&random, 200), "", row->game);
    g_string_append_printf(wanted, "%s:h8;", row->x);
  }
  for (const char *const *name = (const char *[]){"UTF-8", "GBK", "UTF-16", NULL}; *name != NULL;
       name++) {
    g_auto(Result) result = read_saved(text->str, *name, NULL);

    g_assert_no_error(result.error);
    g_assert_cmpuint(result.n_parts, >, 1);
    if (!g_string_equal(result.games, wanted))
      g_test_fail_printf("in %s, wanted %zu bytes of games, and got %zu others", *name, wanted->len,
                         result.games->len);
  }
}

static void test_a_game_may_be_longer_than_a_block(void)
{
  g_autofree char *comment = g_strnfill((size_t) 3 * OXO_SOURCE_BLOCK, 'x');
  g_autofree char *text = g_strconcat("(;PB[a]C[", comment, "];B[hh])(;PB[b])", NULL);
  g_auto(Result) result = read_bytes(text, strlen(text), NULL, false);

  g_assert_cmpstr(result.games->str, ==, "a:h8;b:;");
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/archives/decodes", savings, test_decodes);
  ADD_ROWS("/archives/names", refusals, test_names);
  ADD_ROWS("/archives/skips-only-the-bad-game", formats, test_skips_only_the_bad_game);
  ADD_ROWS("/archives/a-long-file-comes-whole-in-parts", formats,
           test_a_long_file_comes_whole_in_parts);
  g_test_add_func("/archives/utf-8-with-a-damaged-byte-is-still-that",
                  test_utf_8_with_a_damaged_byte_is_still_that);
  g_test_add_func("/archives/a-game-may-be-longer-than-a-block",
                  test_a_game_may_be_longer_than_a_block);
  g_test_add_func("/archives/a-damaged-unit-of-utf-16-spoils-no-more",
                  test_a_damaged_unit_of_utf_16_spoils_no_more);
  return g_test_run();
}
