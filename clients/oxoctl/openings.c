#include "oxoctl/openings.h"

#include "common/text.h"
#include "oxoctl/fail.h"
#include "oxoctl/resource.h"
#include "oxoctl/text-file.h"

#include <stdint.h>

#define MAX_OPENINGS (8 << 20) /* bytes; the daemon's limit */
#define OPENING_OVERHEAD 5     /* bytes that each counts for, besides its text */
#define TITLE_LETTERS 3
#define CONNECT4_COLUMNS "abcdefgABCDEFG"
#define NO_BREAK_SPACE "\xc2\xa0"
#define DOS_END_OF_FILE "\x1a"

/* No cell has three letters in a row, and nearly every title has. But so have connect four's
 * columns when they run together. */
static bool is_title(const char *line)
{
  unsigned letters = 0;

  if (line[strspn(line, CONNECT4_COLUMNS)] == '\0')
    return false;
  for (; *line != '\0' && letters < TITLE_LETTERS; line++) {
    bool is_ascii = (*line & 0x80) == 0;

    letters = g_ascii_isalpha(*line) || !is_ascii ? letters + 1 : 0;
  }
  return letters == TITLE_LETTERS;
}

static bool is_blank_or_comment(const char *line)
{
  return line[strspn(line, ",; ")] == '\0' || *line == ';' || g_str_has_prefix(line, "//");
}

/* A copy without its '#' comment, and without what editors and spreadsheets add. */
static char *clean_line(const char *line)
{
  GString *clean = g_string_new_len(line, (gssize) strcspn(line, "#"));

  g_string_replace(clean, NO_BREAK_SPACE, " ", 0);
  g_string_replace(clean, "，", ",", 0);
  g_string_replace(clean, "、", ",", 0);
  g_string_replace(clean, "→", " ", 0);
  g_string_replace(clean, TEXT_FILE_BYTE_ORDER_MARK, "", 0);
  g_strdelimit(clean->str, "\"" DOS_END_OF_FILE, ' ');
  g_strstrip(clean->str);
  return g_string_free(clean, FALSE);
}

static char *resource_of(const char *name)
{
  return g_strconcat("books/", name, ".txt", NULL);
}

bool openings_are_shipped(const char *name)
{
  g_autofree char *resource = resource_of(name);

  return resource_exists(resource) && !g_file_test(name, G_FILE_TEST_IS_REGULAR);
}

static char *read_text(const char *path, GError **error)
{
  g_autofree char *resource = resource_of(path);

  if (openings_are_shipped(path))
    return g_string_free(resource_read(resource), FALSE);
  return text_file_read(path, error);
}

bool openings_read(Openings *openings, const char *path, GError **error)
{
  g_autofree char *text = read_text(path, error);
  const char *newline;
  char *rest = text;
  size_t size = 0;

  if (text == NULL)
    return false;
  newline = strchr(text, '\n') != NULL ? "\n" : "\r";
  *openings = (Openings){
      .texts = g_ptr_array_new_with_free_func(g_free),
      .lines = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
  };

  for (uint64_t number = 1; rest != NULL; number++) {
    const char *raw = strsep(&rest, newline);
    g_autofree char *line = clean_line(raw);

    if (is_blank_or_comment(line) || (openings->texts->len == 0 && is_title(line)))
      continue;
    size += strlen(line) + OPENING_OVERHEAD;
    if (size > MAX_OPENINGS)
      return FAIL(error, REFUSED,
                  "%s:" U64
                  ": A match's openings may be at most %d MiB, and these go on: use fewer",
                  path, number, MAX_OPENINGS >> 20);
    g_ptr_array_add(openings->texts, g_strdup(line));
    g_array_append_val(openings->lines, number);
  }
  if (openings->texts->len == 0)
    return FAIL(error, REFUSED, "%s:1: There is no opening here", path);
  return true;
}

void openings_clear(Openings *openings)
{
  g_clear_pointer(&openings->texts, g_ptr_array_unref);
  g_clear_pointer(&openings->lines, g_array_unref);
}
