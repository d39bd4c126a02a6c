/* The methods and properties of a Match. */
#include "bus/private.h"

#include "base/keys.h"
#include "matches/merge.h"
#include "matches/report.h"
#include "records/formats.h"

#define DEFAULT_PAIRS 100
#define MAX_PAIRS 1000

static bool pause_match(OxoCall *call, GError **error)
{
  return oxo_match_pause(call->match, error) && oxo_reply(call->invocation, NULL);
}

static bool resume(OxoCall *call, GError **error)
{
  const OxoParts *parts = &call->bus->parts;

  if (oxo_match_needs_trust(call->match) &&
      !oxo_check_trust(call->identity, "resume a match whose bots were given by path", error))
    return false;
  if (!oxo_catalogue_has_room(parts->catalogue, error) || !oxo_work_has_room(parts->work, error))
    return false;
  return oxo_match_resume(call->match, call->identity->environment, oxo_reply_when_done,
                          call->invocation, error);
}

static bool cancel(OxoCall *call, GError **error)
{
  return oxo_match_cancel(call->match, error) && oxo_reply(call->invocation, NULL);
}

typedef struct {
  OxoMatchRegistry *matches;
  OxoMatch *match;
  GDBusMethodInvocation *invocation;
} Deletion;

static void finish_deletion(void *data, const GError *error)
{
  g_autofree Deletion *deletion = data;
  g_autoptr(OxoMatch) match = deletion->match;
  g_autoptr(GError) failure = NULL;

  if (error == NULL && !match->deleted)
    oxo_match_registry_delete(deletion->matches, match, &failure);
  oxo_reply_when_done(error != NULL ? error : failure, deletion->invocation);
}

/* The report for its MatchOver is still being read, so this takes its place in the match's queue.
 */
static bool delete_later(OxoCall *call, GError **error)
{
  static const OxoTaskClass class = {.finish = finish_deletion};
  Deletion *deletion;

  if (!oxo_work_has_room(call->bus->parts.work, error))
    return false;
  deletion = g_new(Deletion, 1);
  *deletion = (Deletion){.matches = call->bus->parts.matches,
                         .match = oxo_match_ref(call->match),
                         .invocation = call->invocation};
  oxo_call_start_work(call, &class, deletion, call->match);
  return true;
}

static bool delete_match(OxoCall *call, GError **error)
{
  if (g_hash_table_contains(call->bus->concluding, &call->match->row->id))
    return delete_later(call, error);
  if (!oxo_match_registry_delete(call->bus->parts.matches, call->match, error))
    return false;
  return oxo_reply(call->invocation, NULL);
}

/* Takes a value that is not floating, and may be NULL. */
static GVariant *as_reply(GVariant *value)
{
  g_autoptr(GVariant) owned = value;

  return owned != NULL ? g_variant_new_tuple(&owned, 1) : NULL;
}

static GVariant *read_options(OxoStore *reader, G_GNUC_UNUSED GVariant *arguments,
                              const OxoMatchRow *row, GError **error)
{
  return as_reply(oxo_match_options(reader, row, error));
}

static bool get_options(OxoCall *call, GError **error)
{
  return oxo_query(call, read_options, error);
}

static GVariant *read_report(OxoStore *reader, G_GNUC_UNUSED GVariant *arguments,
                             const OxoMatchRow *row, GError **error)
{
  return as_reply(oxo_match_report(reader, row, true, error));
}

static bool report(OxoCall *call, GError **error)
{
  return oxo_query(call, read_report, error);
}

static GVariant *read_summary(OxoStore *reader, G_GNUC_UNUSED GVariant *arguments,
                              const OxoMatchRow *row, GError **error)
{
  return as_reply(oxo_match_report(reader, row, false, error));
}

static bool summarize(OxoCall *call, GError **error)
{
  return oxo_query(call, read_summary, error);
}

static GVariant *read_pairs(OxoStore *reader, GVariant *arguments, const OxoMatchRow *row,
                            GError **error)
{
  struct Page {
    uint64_t skip, limit;
  } page = {.limit = DEFAULT_PAIRS};
  static const OxoKey keys[] = {
      {"skip", OXO_KEY_COUNT, offsetof(struct Page, skip), .max = G_MAXUINT64},
      {"limit", OXO_KEY_COUNT, offsetof(struct Page, limit), 1, MAX_PAIRS},
      {0},
  };
  g_autoptr(GVariant) options = g_variant_get_child_value(arguments, 0);

  if (!oxo_keys_parse(keys, 0, options, &page, NULL, error))
    return NULL;
  return as_reply(oxo_match_pairs(reader, row, page.skip, page.limit, error));
}

static bool list_pairs(OxoCall *call, GError **error)
{
  return oxo_query(call, read_pairs, error);
}

typedef struct {
  OxoWork *work;
  GDBusMethodInvocation *invocation;
  OxoCollection *games;
} Addition;

static const GArray *read_games(void *data, GError **error)
{
  Addition *addition = data;
  const char *text;

  g_variant_get(g_dbus_method_invocation_get_parameters(addition->invocation), "(&s)", &text);
  addition->games = oxo_collection_read(text, OXO_FORMAT_JSON, NULL, error);
  return addition->games != NULL ? addition->games->records : NULL;
}

static void on_games_added(const GError *error, void *data)
{
  g_autofree Addition *addition = data;

  oxo_reply_when_done(error, addition->invocation);
  if (addition->games != NULL)
    oxo_work_dispose(addition->work, addition->games, (GDestroyNotify) oxo_collection_free);
}

static bool add_games(OxoCall *call, GError **error)
{
  OxoWork *work = call->bus->parts.work;
  Addition *addition;

  if (!oxo_check_trust(call->identity, "hand in games, whose results are taken on its word",
                       error) ||
      !oxo_work_has_room(work, error))
    return false;
  addition = g_new(Addition, 1);
  *addition = (Addition){.work = work, .invocation = call->invocation};
  oxo_order_hold(call->bus->order, call->invocation);
  oxo_merge_add(call->match, read_games, on_games_added, addition);
  return true;
}

static GVariant *get_property(const OxoCall *call, const char *name)
{
  const OxoMatchRow *row = call->match->row;

  if (g_str_equal(name, "Players"))
    return oxo_match_players(row);
  if (g_str_equal(name, "Warnings"))
    return oxo_match_warnings(row);
  if (g_str_equal(name, "Rules"))
    return g_variant_new_string(row->rules_name);
  if (g_str_equal(name, "Error"))
    return g_variant_new_string(row->error);
  if (g_str_equal(name, "State"))
    return g_variant_new_string(oxo_match_states[row->state]);
  if (g_str_equal(name, "HandedIn"))
    return g_variant_new_boolean(row->handed_in > 0);
  if (g_str_equal(name, "Id"))
    return g_variant_new_uint64(row->id);
  return g_variant_new_uint64(g_str_equal(name, "Total") ? row->total : row->played);
}

static bool find_match(OxoCall *call, const char *node, GError **error)
{
  uint64_t id;

  return oxo_parse_id(node, &id, error) &&
         (call->match = oxo_match_registry_get(call->bus->parts.matches, id, error)) != NULL;
}

static GArray *newest_matches(OxoBus *bus, unsigned count, GError **error)
{
  return oxo_store_list_matches(bus->parts.store,
                                &(OxoMatchQuery){.limit = count, .newest_first = true}, error);
}

static const OxoMethod methods[] = {
    {"Pause", pause_match},
    {"Resume", resume, oxo_always},
    {"Cancel", cancel},
    {"Delete", delete_match},
    {"Wait", oxo_match_wait},
    {"Report", report},
    {"Summarize", summarize},
    {"ListPairs", list_pairs},
    {"GetOptions", get_options},
    {"AddGames", add_games, oxo_always},
    {0},
};

const OxoKindOfObject oxo_match_object = {OXO_MATCHES,  &oxo_match_interface, methods,
                                          get_property, find_match,           newest_matches};
