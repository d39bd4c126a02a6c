#include "oxoctl/samples.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"

#include <unistd.h>

#define CSV_HEADINGS "game,rules,ply,position,mover,move,score,mate,result\n"

static bool write_page(Ctl *ctl, GVariantDict *filter, const char *format, FILE *out,
                       uint64_t *last, GError **error)
{
  g_autoptr(GVariant) samples = NULL;
  g_autoptr(GVariant) page =
      bus_call(ctl, OBJECT_PATH_ROOT, "Manager.ExportSamples",
               g_variant_new("(@a{sv}s)", g_variant_dict_end(filter), format), error);

  if (page == NULL)
    return false;
  g_variant_get(page, "(@ayt)", &samples, last);
  if (g_variant_get_size(samples) > 0)
    (void) fwrite(g_variant_get_data(samples), 1, g_variant_get_size(samples), out);
  return true;
}

static bool write_match(Ctl *ctl, const MatchGames *games, const char *format, FILE *out,
                        GError **error)
{
  uint64_t last = 0;

  do {
    g_auto(GVariantDict) filter;

    manager_init_filter(&filter, games, last);
    if (!write_page(ctl, &filter, format, out, &last, error))
      return false;
  } while (last != 0 && !ferror(out));
  return true;
}

static bool write_game(Ctl *ctl, const char *typed, const char *format, FILE *out, GError **error)
{
  g_autofree char *path = manager_find_game(ctl, typed, error);
  g_auto(GVariantDict) filter = G_VARIANT_DICT_INIT(NULL);
  g_autoptr(GVariant) record = NULL;
  uint64_t last;

  if (path != NULL)
    record = bus_call_one(ctl, path, "Game.GetRecord", NULL, error);
  if (record == NULL)
    return false;
  g_variant_dict_insert(&filter, "after", "t", dict_count(record, "id") - 1);
  g_variant_dict_insert(&filter, "before", "t", dict_count(record, "id") + 1);
  if (dict_has(record, "match"))
    g_variant_dict_insert(&filter, "match", "t", dict_count(record, "match"));
  return write_page(ctl, &filter, format, out, &last, error);
}

bool samples_write(Ctl *ctl, const MatchGames *games, const char *format, FILE *out, GError **error)
{
  if (g_str_equal(format, "csv"))
    (void) fputs(CSV_HEADINGS, out);
  else if (isatty(fileno(out)))
    return FAIL(error, USAGE, "%s is not text: give --output FILE", format);

  if (games->match != 0)
    return write_match(ctl, games, format, out, error);
  for (unsigned i = 0; i < ctl->n_args; i++)
    if (!write_game(ctl, ctl->args[i], format, out, error))
      return false;
  return true;
}
