#include "bus/manager-lists.h"

#include "base/error.h"
#include "base/keys.h"
#include "bus/query.h"
#include "bus/reply.h"
#include "host/rules-lookup.h"
#include "matches/feedback.h"
#include "matches/report.h"
#include "records/formats.h"
#include "records/samples.h"

#define DEFAULT_PAGE 100
#define MAX_PAGE 1000
#define MAX_PAGE_BYTES (1 << 20) /* while the bus carries one message, it carries no other */
#define MAX_EXPORT_PAGE 100000
#define MAX_TEXT 8192

#define FILTER_ARGUMENT 0
#define FORMAT_ARGUMENT 1 /* of ExportGames and ExportSamples */

/* The methods that a key of the filter applies to. */
enum {
  GAME_LIST = 1 << 0,
  EXPORT = 1 << 1,
  MATCHES = 1 << 2,
  GAMES = GAME_LIST | EXPORT,
};

typedef struct {
  uint64_t after, before, after_sequence, limit, match;
  bool newest_first, feedback;
  char *player, *status, *reason, *tag, *rules;
  OxoMatchState state;
  uint64_t given;
} Filter;

#define AT(field) offsetof(Filter, field)

static const OxoKey keys[] = {
    {.name = "after", .type = OXO_KEY_COUNT, .offset = AT(after), .max = G_MAXUINT64},
    {.name = "before", .type = OXO_KEY_COUNT, .offset = AT(before), .max = G_MAXUINT64},
    {.name = "after-sequence",
     .type = OXO_KEY_COUNT,
     .offset = AT(after_sequence),
     .max = G_MAXUINT64,
     .scope = GAMES},
    {.name = "limit",
     .type = OXO_KEY_COUNT,
     .offset = AT(limit),
     .min = 1,
     .max = MAX_PAGE,
     .scope = GAME_LIST | MATCHES},
    {.name = "limit",
     .type = OXO_KEY_COUNT,
     .offset = AT(limit),
     .min = 1,
     .max = MAX_EXPORT_PAGE,
     .scope = EXPORT},
    {.name = "newest-first", .type = OXO_KEY_FLAG, .offset = AT(newest_first)},
    {.name = "player", .type = OXO_KEY_TEXT, .offset = AT(player), .max = MAX_TEXT},
    {.name = "feedback", .type = OXO_KEY_FLAG, .offset = AT(feedback), .scope = GAMES},
    {.name = "status", .type = OXO_KEY_TEXT, .offset = AT(status), .max = MAX_TEXT, .scope = GAMES},
    {.name = "reason", .type = OXO_KEY_TEXT, .offset = AT(reason), .max = MAX_TEXT, .scope = GAMES},
    {.name = "tag", .type = OXO_KEY_TEXT, .offset = AT(tag), .max = MAX_TEXT},
    {.name = "rules",
     .type = OXO_KEY_TEXT,
     .offset = AT(rules),
     .max = OXO_MAX_RULES_TEXT,
     .scope = GAMES},
    {.name = "match",
     .type = OXO_KEY_COUNT,
     .offset = AT(match),
     .min = 1,
     .max = G_MAXINT64,
     .scope = GAMES},
    {.name = "state",
     .type = OXO_KEY_CHOICE,
     .offset = AT(state),
     .choices = oxo_match_states,
     .scope = MATCHES},
    {0},
};

static void filter_clear(Filter *filter)
{
  oxo_keys_clear(keys, filter);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

static bool parse_filter(GVariant *arguments, unsigned scope, Filter *filter, GError **error)
{
  g_autoptr(GVariant) dictionary = g_variant_get_child_value(arguments, FILTER_ARGUMENT);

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
  page->room--;
  return page->room > 0 && page->bytes < MAX_PAGE_BYTES;
}

static bool add_game(const OxoRow *row, void *page)
{
  return add(page, oxo_record_variant_with_turn(&row->record, row->turn));
}

/* Whether the caller pages upwards by id. It will not ask for lower ids again, so its page must end
 * before those of an import that is still hidden. */
static bool follows_ids(const Filter *filter)
{
  return has(filter, "after") && !has(filter, "after-sequence") && !filter->newest_first &&
         filter->match == 0;
}

typedef struct {
  const char *player;
  OxoRowFunc func;
  void *data;
} Screen;

/* Passes a game on as its player may be shown it. */
static bool screen_game(const OxoRow *row, void *data)
{
  const Screen *screen = data;
  g_auto(OxoFeedback) feedback;
  OxoRow shown = *row;

  oxo_feedback_init(&feedback, &row->record, screen->player);
  shown.record = feedback.record;
  return screen->func(&shown, screen->data);
}

/* The games of a plugin that has gone are still found, by the name that their records have. */
static const char *spell_rules(const char *text, char name[OXO_RULES_NAME_SIZE], GError **error)
{
  g_autoptr(GError) cause = NULL;
  OxoRules rules;

  if (oxo_rules_look_up(text, &rules, &cause))
    return oxo_rules_name(&rules, name);
  if (oxo_rules_name_a_plugin(text))
    return text;
  g_propagate_error(error, g_steal_pointer(&cause));
  return NULL;
}

static bool visit_games(OxoStore *reader, const Filter *filter, OxoRowFunc func, void *data,
                        GError **error)
{
  OxoQuery query = {.after = filter->after,
                    .before = filter->before,
                    .by_sequence = has(filter, "after-sequence"),
                    .after_sequence = filter->after_sequence,
                    .newest_first = filter->newest_first,
                    .match = filter->match,
                    .player = filter->player,
                    .tag = filter->tag,
                    .has_status = filter->status != NULL};
  char rules[OXO_RULES_NAME_SIZE];

  if (filter->rules != NULL) {
    query.rules = spell_rules(filter->rules, rules, error);
    if (query.rules == NULL)
      return false;
  }
  if (filter->feedback && filter->player == NULL)
    return OXO_THROW(error, INVALID_ARGS, "feedback needs a player");
  if (filter->status != NULL && !oxo_status_parse(filter->status, &query.status, error))
    return false;
  if (filter->reason != NULL && !oxo_reason_parse(filter->reason, &query.reason, error))
    return false;
  /* A visit reads through several cursors, which must all see the store at the same moment. */
  if (!oxo_store_begin_snapshot(reader, error))
    return false;
  if (follows_ids(filter) && !oxo_store_stop_before_imports(reader, &query, error))
    return false;
  if (filter->feedback)
    return oxo_store_visit(reader, &query, screen_game,
                           &(Screen){.player = filter->player, .func = func, .data = data}, error);
  return oxo_store_visit(reader, &query, func, data, error);
}

static GVariant *list_games(OxoStore *reader, GVariant *arguments,
                            G_GNUC_UNUSED const OxoMatchRow *match, GError **error)
{
  g_auto(Page) page = {.builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"))};
  g_auto(Filter) filter = {.limit = DEFAULT_PAGE};

  if (!parse_filter(arguments, GAME_LIST, &filter, error))
    return NULL;
  page.room = filter.limit;
  if (!visit_games(reader, &filter, add_game, &page, error))
    return NULL;
  return g_variant_new("(aa{sv})", &page.builder);
}

bool oxo_manager_lists_games(OxoCall *call, GError **error)
{
  return oxo_query_start(call, list_games, error);
}

/* A page of games as text, or of their samples. */
typedef struct {
  GString *bytes;
  bool of_samples;
  OxoFormat format;
  OxoSampleFormat sample_format;
  bool by_sequence;
  uint64_t room, last;
  GError *error;
} ExportPage;

static bool write_game(const OxoRow *row, void *data)
{
  ExportPage *page = data;
  bool written;

  if (page->of_samples)
    written = oxo_samples_append(page->bytes, &row->record, page->sample_format, &page->error);
  else
    written = oxo_record_append(page->bytes, &row->record, page->format, &page->error);
  if (!written)
    return false;
  page->last = page->by_sequence ? row->record.sequence : row->record.id;
  page->room--;
  return page->room > 0 && page->bytes->len < MAX_PAGE_BYTES;
}

static bool fill_export_page(OxoStore *reader, GVariant *arguments, ExportPage *page,
                             GError **error)
{
  g_auto(Filter) filter = {.limit = MAX_EXPORT_PAGE};
  const char *format;
  bool is_known;

  if (!parse_filter(arguments, EXPORT, &filter, error))
    return false;
  g_variant_get_child(arguments, FORMAT_ARGUMENT, "&s", &format);
  if (page->of_samples)
    is_known = oxo_sample_format_parse(format, &page->sample_format, error);
  else
    is_known = oxo_format_parse(format, &page->format, error);
  if (!is_known)
    return false;

  page->by_sequence = has(&filter, "after-sequence");
  page->room = filter.limit;
  if (!visit_games(reader, &filter, write_game, page, error))
    return false;
  if (page->error != NULL) {
    g_propagate_error(error, page->error);
    return false;
  }
  return true;
}

static GVariant *export_games(OxoStore *reader, GVariant *arguments,
                              G_GNUC_UNUSED const OxoMatchRow *match, GError **error)
{
  g_autoptr(GString) text = g_string_new(NULL);
  ExportPage page = {.bytes = text};
  char *written;

  if (!fill_export_page(reader, arguments, &page, error))
    return NULL;
  written = g_string_free(g_steal_pointer(&text), FALSE);
  return g_variant_new("(@st)", g_variant_new_take_string(written), page.last);
}

bool oxo_manager_lists_export(OxoCall *call, GError **error)
{
  return oxo_query_start(call, export_games, error);
}

static GVariant *export_samples(OxoStore *reader, GVariant *arguments,
                                G_GNUC_UNUSED const OxoMatchRow *match, GError **error)
{
  g_autoptr(GString) bytes = g_string_new(NULL);
  ExportPage page = {.bytes = bytes, .of_samples = true};

  if (!fill_export_page(reader, arguments, &page, error))
    return NULL;
  return g_variant_new("(@ayt)",
                       g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes->str, bytes->len, 1),
                       page.last);
}

bool oxo_manager_lists_samples(OxoCall *call, GError **error)
{
  return oxo_query_start(call, export_samples, error);
}

/* The ids are found on a thread. The matches are then described on the main thread, which knows
 * their present states. */
typedef struct {
  const OxoParts *parts;
  GDBusMethodInvocation *invocation;
  GArray *ids;
  unsigned next;
  Page page;
} MatchListing;

static bool find_matches(void *data, OxoStore *reader, GError **error)
{
  g_auto(Filter) filter = {.limit = DEFAULT_PAGE};
  MatchListing *listing = data;

  if (!parse_filter(g_dbus_method_invocation_get_parameters(listing->invocation), MATCHES, &filter,
                    error))
    return false;
  listing->page.room = filter.limit;
  listing->ids = oxo_store_list_matches(
      reader,
      &(OxoMatchQuery){.after = filter.after,
                       .before = filter.before,
                       .limit = filter.limit,
                       .newest_first = filter.newest_first,
                       .player = filter.player,
                       .tag = filter.tag,
                       .state = has(&filter, "state") ? oxo_match_states[filter.state] : NULL},
      error);
  return listing->ids != NULL;
}

static OxoStep describe_match(void *data, G_GNUC_UNUSED OxoTask *task, GError **error)
{
  MatchListing *listing = data;
  g_autoptr(OxoMatch) match = NULL;
  g_autoptr(GError) cause = NULL;
  uint64_t id;

  if (listing->next == listing->ids->len)
    return OXO_STEP_DONE;
  id = g_array_index(listing->ids, uint64_t, listing->next);
  listing->next++;

  match = oxo_match_registry_get(listing->parts->matches, id, &cause);
  if (g_error_matches(cause, OXO_ERROR, OXO_ERROR_UNKNOWN_OBJECT))
    return OXO_STEP_AGAIN; /* it was deleted meanwhile */
  if (match == NULL) {
    g_propagate_error(error, g_steal_pointer(&cause));
    return OXO_STEP_FAILED;
  }
  if (!add(&listing->page, oxo_match_summary(match->row)))
    return OXO_STEP_DONE;
  return OXO_STEP_AGAIN;
}

static void finish_listing(void *data, const GError *error);

static const OxoTaskClass listing_class = {
    .prepare = find_matches, .reads_store = true, .step = describe_match, .finish = finish_listing};

static void finish_listing(void *data, const GError *error)
{
  MatchListing *listing = data;

  /* All that were found have been deleted since, and an empty page would say that none is left. */
  if (error == NULL && listing->ids->len > 0 && listing->page.bytes == 0) {
    g_clear_pointer(&listing->ids, g_array_unref);
    listing->next = 0;
    oxo_work_start(listing->parts->work, &listing_class, listing, NULL);
    return;
  }
  if (error != NULL)
    oxo_reply_error(listing->invocation, error);
  else
    oxo_reply(listing->invocation, "(aa{sv})", &listing->page.builder);
  page_clear(&listing->page);
  g_clear_pointer(&listing->ids, g_array_unref);
  g_free(listing);
}

bool oxo_manager_lists_matches(OxoCall *call, GError **error)
{
  MatchListing *listing;

  if (!oxo_work_has_room(call->bus->parts.work, error))
    return false;
  listing = g_new(MatchListing, 1);
  *listing = (MatchListing){.parts = &call->bus->parts, .invocation = call->invocation};
  g_variant_builder_init(&listing->page.builder, G_VARIANT_TYPE("aa{sv}"));
  oxo_call_start_work(call, &listing_class, listing, NULL);
  return true;
}
