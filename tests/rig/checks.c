/* Failing a test, with the place in it and what was wanted. */
#define RIG_ITSELF
#include "rig.h"

static const char *place = "the start of the test";

void rig_note_place(const char *where)
{
  place = where;
}

void rig_fail(const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list args;

  va_start(args, format);
  message = g_strdup_vprintf(format, args);
  va_end(args);
  g_printerr("FAILED %s\n%s: %s\n", g_test_get_path() != NULL ? g_test_get_path() : "", place,
             message);
  abort();
}

void check_text(const char *where, const char *what, const char *actual, const char *wanted)
{
  rig_note_place(where);
  if (!g_str_equal(actual, wanted))
    rig_fail("%s\n  wanted: %.4000s\n     got: %.4000s", what, wanted, actual);
}

void check_like(const char *where, const char *actual, const char *pattern)
{
  rig_note_place(where);
  if (!g_pattern_match_simple(pattern, actual))
    rig_fail("\n  wanted like: %s\n          got: %.4000s", pattern, actual);
}

void check_field(const char *where, GVariant *dictionary, const char *key, const char *wanted)
{
  rig_note_place(where);
  check_text(where, text("the key '%s'", key), show(entry(dictionary, key)), wanted);
}

void check_lacks(const char *where, GVariant *dictionary, const char *key)
{
  rig_note_place(where);
  if (value_of(dictionary, key) != NULL)
    rig_fail("wanted no key '%s', and it is %.4000s", key, field(dictionary, key));
}

void check_signals(const char *where, const char *pattern, unsigned wanted)
{
  unsigned count = count_signals(pattern);
  g_autoptr(GString) all = NULL;

  rig_note_place(where);
  if (count == wanted)
    return;
  all = g_string_new(NULL);
  for (unsigned i = 0; i < rig.signals->len; i++)
    g_string_append_printf(all, "\n  %.200s", (const char *) rig.signals->pdata[i]);
  rig_fail("wanted %u signals like %s, and got %u among these:%.6000s", wanted, pattern, count,
           all->str);
}
