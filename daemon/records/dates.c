#include "records/dates.h"

#include "base/text.h"

#define YEAR_DIGITS 4
#define COMPACT_DIGITS 8
#define FIRST_YEAR 1001
#define TOO_LARGE 100000000
#define MONTHS 12
#define NOON 12

typedef struct {
  int year, month, day;
} Day;

/* Steps past the next number, and gives 0 if there is none. */
static int read_number(const char **cursor, size_t *n_digits)
{
  const char *start = *cursor + strcspn(*cursor, G_CSET_DIGITS);

  *n_digits = strspn(start, G_CSET_DIGITS);
  *cursor = start + *n_digits;
  return (int) MIN(g_ascii_strtoull(start, NULL, 10), TOO_LARGE);
}

/* Dots come after a day. Slashes may come after either. The year is 0 if it cannot be told. */
static Day with_year_last(int first, int second, int year, char mark)
{
  if (mark == '.' || first > MONTHS || first == second)
    return (Day){.year = year, .month = second, .day = first};
  return second > MONTHS ? (Day){.year = year, .month = first, .day = second} : (Day){0};
}

static Day read_day(const char *text)
{
  size_t n_digits, n_later;
  int first = read_number(&text, &n_digits), second, third;
  char mark = *text;

  /* A month in letters would be skipped. */
  if (mark != '\0' && g_ascii_isalpha(text[1]))
    return (Day){0};
  if (n_digits == COMPACT_DIGITS)
    return (Day){.year = first / 10000, .month = first / 100 % 100, .day = first % 100};
  second = read_number(&text, &n_later);
  third = read_number(&text, &n_later);
  if (n_digits == YEAR_DIGITS)
    return (Day){.year = first, .month = MAX(second, 1), .day = MAX(third, 1)};
  return with_year_last(first, second, third, mark);
}

void oxo_dates_claim(OxoDraft *draft, const char *text)
{
  g_autoptr(GDateTime) date = NULL;
  g_autofree char *line = NULL;
  Day day = read_day(text);

  if (text[strspn(text, "?.- ")] == '\0')
    return;
  if (draft->time_zone == NULL)
    draft->time_zone = g_time_zone_new_local();
  if (day.year >= FIRST_YEAR)
    date = g_date_time_new(draft->time_zone, day.year, day.month, day.day, NOON, 0, 0);
  if (date != NULL) {
    draft->record.started = g_date_time_to_unix(date) * G_USEC_PER_SEC;
    return;
  }
  line = oxo_text_one_line(text, OXO_EXCERPT_SIZE);
  oxo_draft_note(draft, "The date '%s' was not understood.", line);
}
