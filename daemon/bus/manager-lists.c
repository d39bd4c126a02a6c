/* Pages of games and of matches. */
#include "bus/private.h"

#include "formats/formats.h"
#include "host/keys.h"
#include "matches/report.h"
#include "rules/error.h"

#define DEFAULT_PAGE 100
#define MAX_PAGE 1000
#define MAX_PAGE_BYTES (16 << 20) /* the bus throws off the sender of an array over 64 MiB */
#define MAX_TEXT 8192

enum {
  GAMES = 1,
  MATCHES = 2
};

typedef struct {
  uint64_t after, before, after_sequence, limit, match;
  bool newest_first;
  char *player, *status, *reason, *tag;
  OxoMatchState state;
  uint64_t given;
} Filter;

#define AT(member) offsetof(Filter, member)

static const OxoKey keys[] = {
    {"after", OXO_KEY_COUNT, AT(after), .max = G_MAXUINT64},
    {"before", OXO_KEY_COUNT, AT(before), .max = G_MAXUINT64},
    {"after-sequence", OXO_KEY_COUNT, AT(after_sequence), .max = G_MAXUINT64, .scope = GAMES},
    {"limit", OXO_KEY_COUNT, AT(limit), 1, MAX_PAGE},
    {"newest-first", OXO_KEY_FLAG, .offset = AT(newest_first)},
    {"player", OXO_KEY_TEXT, AT(player), .max = MAX_TEXT},
    {"status", OXO_KEY_TEXT, AT(status), .max = MAX_TEXT, .scope = GAMES},
    {"reason", OXO_KEY_TEXT, AT(reason), .max = MAX_TEXT, .scope = GAMES},
    {"tag", OXO_KEY_TEXT, AT(tag), .max = MAX_TEXT},
    {"match", OXO_KEY_COUNT, AT(match), 1, G_MAXINT64, .scope = GAMES},
    {"state", OXO_KEY_CHOICE, AT(state), .choices = oxo_match_states, .scope = MATCHES},
    {0},
};

static void filter_clear(Filter *filter)
{
  oxo_keys_clear(keys, filter);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

static bool parse_filter(const OxoCall *call, unsigned scope, Filter *filter, GError **error)
{
  g_autoptr(GVariant) dictionary = g_variant_get_child_value(call->arguments, 0);

  return oxo_keys_parse(keys, scope, dictionary, filter, &filter->given, error);
}

static bool has(const Filter *filter, const char *key)
{
  return (filter->given & oxo_keys_bit(keys, key)) != 0;
}

typedef struct {
  GVariantBuilder builder;
  uint64_t room;
  size_t bytes;
} Page;

static void page_clear(Page *page)
{
  g_variant_builder_clear(&page->builder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

/* Returns whether there is room for more. */
static bool add(Page *page, GVariant *item)
{
  page->bytes += g_variant_get_size(item);
  g_variant_builder_add_value(&page->builder, item);
  return --page->room > 0 && page->bytes < MAX_PAGE_BYTES;
}

static bool add_game(const OxoRow *row, void *page)
{
  return add(page, oxo_record_variant(&row->record));
}

bool oxo_manager_list_games(OxoCall *call, GError **error)
{
  g_auto(Page) page = {.builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"))};
  g_auto(Filter) filter = {.limit = DEFAULT_PAGE};
  OxoQuery query;

  if (!parse_filter(call, GAMES, &filter, error))
    return false;
  query = (OxoQuery){.after = filter.after,
                     .before = filter.before,
                     .by_sequence = has(&filter, "after-sequence"),
                     .after_sequence = filter.after_sequence,
                     .newest_first = filter.newest_first,
                     .match = filter.match,
                     .player = filter.player,
                     .tag = filter.tag,
                     .has_status = filter.status != NULL};
  page.room = filter.limit;
  return (filter.status == NULL || oxo_status_parse(filter.status, &query.status, error)) &&
         (filter.reason == NULL || oxo_reason_parse(filter.reason, &query.reason, error)) &&
         oxo_store_visit(call->bus->parts.store, &query, add_game, &page, error) &&
         oxo_reply(call->invocation, "(aa{sv})", &page.builder);
}

bool oxo_manager_list_matches(OxoCall *call, GError **error)
{
  g_auto(Page) page = {.builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"))};
  g_auto(Filter) filter = {.limit = DEFAULT_PAGE};
  g_autoptr(GArray) ids = NULL;
  bool room = true;

  if (!parse_filter(call, MATCHES, &filter, error))
    return false;
  page.room = filter.limit;
  ids = oxo_store_list_matches(
      call->bus->parts.store,
      &(OxoMatchQuery){filter.after, filter.before, filter.limit, filter.newest_first,
                       filter.player, filter.tag,
                       has(&filter, "state") ? oxo_match_states[filter.state] : NULL},
      error);
  for (unsigned i = 0; ids != NULL && i < ids->len && room; i++) {
    g_autoptr(OxoMatch) match =
        oxo_matches_get(call->bus->parts.matches, g_array_index(ids, uint64_t, i), error);

    if (match == NULL)
      return false;
    room = add(&page, oxo_match_summary(match));
  }
  return ids != NULL && oxo_reply(call->invocation, "(aa{sv})", &page.builder);
}
