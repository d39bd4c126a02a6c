#include "oxoctl/listing.h"

#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/ui/describe.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/verb.h"

#define PAGE 1000
#define DEFAULT_LIMIT 20
#define MAX_LIMIT 1000000

static bool add_filters(Ctl *ctl, GVariantDict *filter, GError **error)
{
  for (const Flag *flag = ctl->verb->flags; flag->name != NULL; flag++) {
    const char *text = flags_get(ctl, flag->name);
    g_autofree char *path = NULL;

    if (text == NULL)
      continue;
    if (g_str_equal(flag->name, "match")) {
      path = manager_find_match(ctl, text, error);
      if (path == NULL)
        return false;
      text = strrchr(path, '/') + 1;
    }
    g_variant_dict_insert(filter, flag->name, "s", text);
  }
  return true;
}

/* Those that come next after `items`, going back in time. */
static GVariant *fetch_page(Ctl *ctl, const char *method, const GPtrArray *items, uint64_t limit,
                            GError **error)
{
  g_auto(GVariantDict) filter = G_VARIANT_DICT_INIT(NULL);

  g_variant_dict_insert(&filter, "newest-first", "b", TRUE);
  if (items->len > 0)
    g_variant_dict_insert(&filter, "before", "t", dict_count(items->pdata[items->len - 1], "id"));
  if (!add_filters(ctl, &filter, error))
    return NULL;
  g_variant_dict_insert(&filter, "limit", "t", MIN(limit - items->len, PAGE));
  return bus_call_one(ctl, OBJECT_PATH_ROOT, method,
                      g_variant_new("(@a{sv})", g_variant_dict_end(&filter)), error);
}

static GVariant *fetch_newest(Ctl *ctl, const char *method, GError **error)
{
  g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func((GDestroyNotify) g_variant_unref);
  g_auto(GVariantBuilder) oldest_first = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  uint64_t limit = DEFAULT_LIMIT;

  if (!flags_read_count(ctl, "limit", 1, MAX_LIMIT, &limit, error))
    return NULL;
  while (items->len < limit) {
    g_autoptr(GVariant) page = fetch_page(ctl, method, items, limit, error);

    if (page == NULL)
      return NULL;
    if (g_variant_n_children(page) == 0)
      break;
    EACH (item, page)
      g_ptr_array_add(items, g_variant_ref(item));
  }
  for (unsigned i = items->len; i > 0; i--)
    g_variant_builder_add_value(&oldest_first, items->pdata[i - 1]);
  return g_variant_ref_sink(g_variant_builder_end(&oldest_first));
}

/* `match greedy` takes a bot's bare name, so `--player greedy` does too, if it is no person's. */
static GVariant *fetch_for_player(Ctl *ctl, const char *method, GError **error)
{
  static const char *const prefixes[] = {BOT_PLUGIN_PREFIX, BOT_ENGINE_PREFIX};
  g_autoptr(GVariant) items = fetch_newest(ctl, method, error);
  g_autofree char *given = g_strdup(flags_get(ctl, "player"));

  if (given == NULL || bot_prefix(given) != NULL)
    return g_steal_pointer(&items);
  for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    g_autofree char *prefixed = g_strconcat(prefixes[i], given, NULL);

    if (items == NULL || g_variant_n_children(items) > 0)
      break;
    flags_set(ctl, "player", prefixed);
    g_variant_unref(items);
    items = fetch_newest(ctl, method, error);
  }
  return g_steal_pointer(&items);
}

static void print_table(const Listing *listing, GVariant *items)
{
  g_autoptr(Table) table = table_new("rlllll");

  table_heading(table, "Id|Started|Rules");
  table_heading(table, listing->heading);
  EACH (item, items) {
    g_autofree char *started = describe_instant((int64_t) dict_count(item, "started"));

    table_cell(table, U64, dict_count(item, "id"));
    table_cell(table, "%s", started);
    table_cell(table, "%s", dict_text(item, "rules"));
    listing->add_cells(table, item);
  }
  table_print(table, stdout);
  (void) fflush(stdout);
}

bool listing_print(Ctl *ctl, const Listing *listing, GError **error)
{
  g_autoptr(GVariant) items = fetch_for_player(ctl, listing->method, error);

  if (items == NULL)
    return false;
  if (ctl->json) {
    print_json(stdout, items);
    return true;
  }

  print_table(listing, items);
  if (g_variant_n_children(items) > 0)
    return true;
  if (listing->explain_none != NULL)
    listing->explain_none(ctl);
  if (flags_has(ctl, "player"))
    print_to(stderr, "A player's name is as `oxoctl scores` lists it, with a bot's options\n");
  return true;
}
