/* These are asked in turn, and the first with an answer is believed:
 *
 *   1. A byte-order mark.
 *   2. The caller.
 *   3. The bytes, if they are UTF-16 or valid UTF-8, whatever the file claims.
 *   4. The file's claim, in SGF's CA or XML's declaration, if the bytes bear it out.
 *   5. uchardet, which is a guess.
 *
 * A game file is nearly all ASCII, and may have just one name in another script. So 4 and 5 look at
 * a sample, which has only the words that are not ASCII. */
#include "records/encoding.h"

#include "base/error.h"
#include "base/text.h"

#include <uchardet.h>

#define MAX_SAMPLE (64 << 10)
#define DETECTOR_NEEDS 4096 /* bytes */
#define FEW_ACCENTS 4       /* too few to tell one Latin alphabet from another */
#define MOSTLY 4            /* times as many words */
#define WESTERN "WINDOWS-1252"

/* Files that name the first use the characters that the second added. And in iconv's SHIFT_JIS, a
 * backslash is a yen sign. */
static const struct {
  const char *name, *wider;
} supersets[] = {
    {"GB2312", "GB18030"},   {"GBK", "GB18030"},  {"EUC-CN", "GB18030"}, {"SHIFT_JIS", "CP932"},
    {"SHIFT-JIS", "CP932"},  {"SJIS", "CP932"},   {"EUC-KR", "CP949"},   {"UHC", "CP949"},
    {"ISO-8859-1", WESTERN}, {"LATIN1", WESTERN}, {"UTF8", "UTF-8"},
};

/* In the order in which they are tried if uchardet has no answer. */
static const char *const east_asian[] = {"GB18030", "CP932", "BIG5", "CP949", "EUC-JP", NULL};

/* For a short text uchardet may name others, such as VISCII, which no game program writes. */
static const char *const other_scripts[] = {"WINDOWS-1251", "KOI8-R",     "IBM866",
                                            "WINDOWS-1253", "ISO-8859-7", "WINDOWS-1256",
                                            "TIS-620",      NULL};
static const char *const latin[] = {WESTERN,       "WINDOWS-1250", "ISO-8859-2", "WINDOWS-1257",
                                    "ISO-8859-13", "WINDOWS-1258", "ISO-8859-9", NULL};

typedef struct {
  GString *sample;          /* the first words that are not UTF-8 */
  uint64_t n_utf8, n_other; /* all the words that are not ASCII */
  bool has_long_utf8; /* a character of three bytes or four, which seldom comes about by chance */
  size_t n_high, n_in_sequence; /* the sample's bytes past ASCII; those that follow another */
} Survey;

static void set_name(OxoEncoding *encoding, const char *name)
{
  g_strlcpy(encoding->name, name, sizeof encoding->name);
  for (char *p = encoding->name; *p != '\0'; p++)
    *p = g_ascii_toupper(*p);
  for (size_t i = 0; i < G_N_ELEMENTS(supersets); i++)
    if (g_str_equal(encoding->name, supersets[i].name))
      g_strlcpy(encoding->name, supersets[i].wider, sizeof encoding->name);
}

static bool decodes(const char *name, const char *bytes, size_t size)
{
  g_autofree char *text = g_convert(bytes, (gssize) size, "UTF-8", name, NULL, NULL, NULL);

  return text != NULL;
}

/* An empty name would be the locale's, and a slash starts iconv's own options. */
static bool is_known(const char *name)
{
  return *name != '\0' && strchr(name, '/') == NULL && decodes(name, "", 0);
}

static bool starts_with(const GString *head, const char *bytes, size_t size)
{
  return head->len >= size && memcmp(head->str, bytes, size) == 0;
}

static const char *by_byte_order_mark(const GString *head)
{
  if (starts_with(head, "\xff\xfe\0\0", 4) || starts_with(head, "\0\0\xfe\xff", 4))
    return "UTF-32";
  if (starts_with(head, "\xff\xfe", 2) || starts_with(head, "\xfe\xff", 2))
    return "UTF-16";
  return NULL;
}

/* By where the zero is in the first character. */
static const char *by_zeros(const GString *head)
{
  if (head->len < 2 || (head->str[0] == '\0') == (head->str[1] == '\0'))
    return NULL;
  return head->str[0] == '\0' ? "UTF-16BE" : "UTF-16LE";
}

static bool is_high(char byte)
{
  return (byte & 0x80) != 0;
}

/* No encoding has a digit, a space or such punctuation as the second of two bytes. But it may have
 * a bracket, so only one that follows ASCII ends a word. */
static bool is_in_word(const char *start, const char *p)
{
  return is_high(*p) || g_ascii_isalpha(*p) || (p > start && is_high(p[-1]) && *p >= '0');
}

static void survey_word(Survey *survey, const char *word, size_t length)
{
  if (g_utf8_validate_len(word, length, NULL)) {
    survey->n_utf8++;
    for (size_t i = 0; i < length; i++)
      survey->has_long_utf8 |= (guchar) word[i] >= 0xe0;
    return;
  }
  survey->n_other++;
  if (survey->sample->len >= MAX_SAMPLE)
    return;
  g_string_append_len(survey->sample, word, (gssize) length);
  g_string_append_c(survey->sample, ' ');
  for (size_t i = 0; i < length; i++) {
    survey->n_high += is_high(word[i]);
    survey->n_in_sequence += i > 0 && is_high(word[i - 1]) && is_high(word[i]);
  }
}

static void survey_block(Survey *survey, const char *start, const char *end)
{
  for (const char *p = start; p < end; p++) {
    const char *word = p;

    if (!is_high(*p))
      continue;
    while (word > start && g_ascii_isalpha(word[-1]))
      word--;
    while (p < end && is_in_word(start, p))
      p++;
    survey_word(survey, word, (size_t) (p - word));
  }
}

/* How much of a block to take, so that the next does not start in the middle of a character. */
static size_t whole_characters(const GString *block)
{
  for (size_t length = block->len; length > block->len / 2; length--)
    if (!is_high(block->str[length - 1]) && block->str[length - 1] < '0')
      return length;
  for (size_t length = block->len - 1; length > block->len / 2; length--)
    if ((block->str[length] & 0xc0) != 0x80)
      return length;
  return block->len;
}

static bool survey_source(Survey *survey, const OxoSource *source, GError **error)
{
  g_autoptr(GString) block = g_string_new(NULL);

  for (uint64_t offset = 0; offset < source->size; offset += block->len) {
    if (!oxo_source_read(source, offset, OXO_SOURCE_BLOCK, g_string_truncate(block, 0), error))
      return false;
    if (offset + block->len < source->size)
      g_string_truncate(block, whole_characters(block));
    survey_block(survey, block->str, block->str + block->len);
  }
  return true;
}

/* False if it makes none that could be true of bytes that are not UTF-8. */
static bool read_claim(const GString *head, OxoEncoding *claim)
{
  static const char *const starts[] = {"CA[", "encoding=\"", "encoding='"};

  for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
    const char *found = strstr(head->str, starts[i]);
    g_autofree char *name = NULL;

    if (found == NULL)
      continue;
    found += strlen(starts[i]);
    name = g_strndup(found, MIN(strcspn(found, "]\"'"), OXO_MAX_ENCODING_NAME));
    set_name(claim, g_strstrip(name));
    return !g_str_has_prefix(claim->name, "UTF") && is_known(claim->name);
  }
  return false;
}

/* uchardet takes a short sample for Western text, unless it is shown it many times. */
static void ask_uchardet(const GString *sample, OxoEncoding *answer)
{
  uchardet_t detector = uchardet_new();

  for (size_t shown = 0; shown < DETECTOR_NEEDS; shown += sample->len)
    uchardet_handle_data(detector, sample->str, sample->len);
  uchardet_data_end(detector);
  set_name(answer, uchardet_get_charset(detector));
  uchardet_delete(detector);
}

/* A Latin alphabet has an accent here and there. In another script they come in sequence. */
static bool is_plausible(const Survey *survey, const char *name)
{
  if (!decodes(name, survey->sample->str, survey->sample->len))
    return false;
  if (survey->n_in_sequence * 3 >= survey->n_high)
    return g_strv_contains(east_asian, name) || g_strv_contains(other_scripts, name);
  return survey->n_high >= FEW_ACCENTS && g_strv_contains(latin, name);
}

static void guess(const Survey *survey, OxoEncoding *encoding)
{
  ask_uchardet(survey->sample, encoding);
  if (is_known(encoding->name) && is_plausible(survey, encoding->name))
    return;
  for (const char *const *name = east_asian; *name != NULL; name++) {
    if (is_plausible(survey, *name)) {
      set_name(encoding, *name);
      return;
    }
  }
  set_name(encoding, WESTERN);
}

/* Any bytes are valid in an encoding of one byte to a character. So a claim of one is sure only if
 * the guess agrees. Programs claim Western text by default, so that yields to the guess. */
static void choose_legacy(const Survey *survey, const GString *head, OxoEncoding *encoding)
{
  OxoEncoding claim = {.unit = 1};

  guess(survey, encoding);
  encoding->is_guess = true;
  if (!read_claim(head, &claim) || !decodes(claim.name, survey->sample->str, survey->sample->len))
    return;
  claim.is_guess =
      !g_strv_contains(east_asian, claim.name) && !g_str_equal(claim.name, encoding->name);
  if (!claim.is_guess || !g_str_equal(claim.name, WESTERN))
    *encoding = claim;
}

/* A few East Asian characters may be valid UTF-8 by chance. And ISO-2022 is all ASCII. */
static void choose_utf8(const Survey *survey, const GString *head, OxoEncoding *encoding)
{
  OxoEncoding claim = {.unit = 1};
  bool has_claim = read_claim(head, &claim);

  set_name(encoding, "UTF-8");
  encoding->is_guess = has_claim && survey->n_utf8 > 0 && !survey->has_long_utf8 &&
                       g_strv_contains(east_asian, claim.name);
  if (has_claim && g_str_has_prefix(claim.name, "ISO-2022") && survey->n_utf8 == 0)
    *encoding = claim;
}

static bool find_by_bytes(const OxoSource *source, const GString *head, OxoEncoding *encoding,
                          GError **error)
{
  g_autoptr(GString) sample = g_string_new(NULL);
  Survey survey = {.sample = sample};

  if (!survey_source(&survey, source, error))
    return false;
  /* UTF-8 with a few damaged words is still that. */
  if (survey.n_utf8 >= MOSTLY * survey.n_other)
    choose_utf8(&survey, head, encoding);
  else
    choose_legacy(&survey, head, encoding);
  return true;
}

static bool drop_padding(OxoSource *source, GError **error)
{
  g_autoptr(GString) tail = g_string_new(NULL);
  uint64_t start = source->size - MIN(source->size, OXO_SOURCE_BLOCK);

  if (!oxo_source_read(source, start, OXO_SOURCE_BLOCK, tail, error))
    return false;
  while (source->size > start && tail->str[source->size - start - 1] == '\0')
    source->size--;
  return true;
}

static bool is_wide(const char *name)
{
  return g_str_has_prefix(name, "UCS") || (g_str_has_prefix(name, "UTF") && name[4] != '8');
}

bool oxo_encoding_find(OxoSource *source, const char *given, OxoEncoding *encoding, GError **error)
{
  g_autoptr(GString) head = g_string_new(NULL);
  const char *name;

  *encoding = (OxoEncoding){0};
  if (given != NULL) {
    set_name(encoding, given);
    if (!is_known(encoding->name))
      return OXO_THROW(error, INVALID_ARGS,
                       "'%s' is no encoding: give one that `iconv --list` has, such as GBK, BIG5, "
                       "SHIFT_JIS or WINDOWS-1251",
                       OXO_EXCERPT(given));
  }
  if (!oxo_source_read(source, 0, OXO_SOURCE_BLOCK, head, error))
    return false;

  name = by_byte_order_mark(head);
  if (name == NULL && given == NULL)
    name = by_zeros(head);
  if (name != NULL)
    set_name(encoding, name);
  encoding->is_given = name == NULL && given != NULL;

  encoding->unit = 1;
  if (is_wide(encoding->name)) {
    encoding->unit = strpbrk(encoding->name, "34") != NULL ? 4 : 2;
    return true;
  }
  if (!drop_padding(source, error))
    return false;
  return given != NULL || find_by_bytes(source, head, encoding, error);
}
