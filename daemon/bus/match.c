#include "bus/match.h"

#include "base/error.h"
#include "base/keys.h"
#include "bus/lineup-request.h"
#include "bus/match-live.h"
#include "bus/match-properties.h"
#include "bus/match-signals.h"
#include "bus/object-path.h"
#include "bus/query.h"
#include "bus/reply.h"
#include "matches/feedback.h"
#include "matches/merge.h"
#include "matches/report.h"
#include "oxo-interfaces.h"
#include "records/archive.h"

#define DEFAULT_PAIRS 100
#define MAX_PAIRS 1000

static bool pause_match(OxoCall *call, GError **error)
{
  if (!oxo_match_pause(call->match, error))
    return false;
  oxo_reply(call->invocation, NULL);
  return true;
}

/* `deed` is to be done to the match, and would start its bots. */
static bool check_may_start(const OxoCall *call, const char *deed, GError **error)
{
  g_autofree char *whole_deed = g_strconcat(deed, " a match whose bots were given by path", NULL);
  const OxoParts *parts = &call->bus->parts;

  if (oxo_match_needs_trust(call->match) &&
      !oxo_identity_check_trust(call->identity, whole_deed, error))
    return false;
  if (!oxo_catalogue_has_room(parts->catalogue, error))
    return false;
  return oxo_work_has_room(parts->work, error);
}

static bool resume(OxoCall *call, GError **error)
{
  if (!check_may_start(call, "resume", error))
    return false;
  return oxo_match_resume(call->match, call->identity->environment, oxo_reply_when_done,
                          call->invocation, error);
}

static bool extend(OxoCall *call, GError **error)
{
  uint64_t games;

  g_variant_get(call->arguments, "(t)", &games);
  if (games > OXO_MAX_GAMES)
    return OXO_THROW(error, INVALID_ARGS, "games may be at most %" G_GUINT64_FORMAT, OXO_MAX_GAMES);
  if (!check_may_start(call, "extend", error))
    return false;
  oxo_order_hold(call->bus->order, call->invocation);
  oxo_match_extend(call->match, games, call->identity->environment, oxo_reply_when_done,
                   call->invocation);
  return true;
}

static bool add_player(OxoCall *call, GError **error)
{
  g_autoptr(OxoSpec) spec = NULL;
  const char *text;

  g_variant_get(call->arguments, "(&s)", &text);
  spec = oxo_spec_parse(text, error);
  if (spec == NULL || !check_may_start(call, "add a player to", error))
    return false;
  if (oxo_spec_needs_trust(spec) && !oxo_lineup_request_check_trust(call->identity, error))
    return false;
  oxo_order_hold(call->bus->order, call->invocation);
  oxo_match_add_player(call->match, text, call->identity->trusted, call->identity->environment,
                       oxo_reply_when_done, call->invocation);
  return true;
}

static bool retire_player(OxoCall *call, GError **error)
{
  const char *name;

  g_variant_get(call->arguments, "(&s)", &name);
  if (!oxo_work_has_room(call->bus->parts.work, error))
    return false;
  oxo_order_hold(call->bus->order, call->invocation);
  oxo_match_retire_player(call->match, name, oxo_reply_when_done, call->invocation);
  return true;
}

static bool cancel(OxoCall *call, GError **error)
{
  if (!oxo_match_cancel(call->match, error))
    return false;
  oxo_reply(call->invocation, NULL);
  return true;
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

/* For a match whose MatchOver is still being prepared: the deletion waits behind that task. */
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
  if (oxo_match_signals_is_concluding(call->bus, call->match))
    return delete_later(call, error);
  if (!oxo_match_registry_delete(call->bus->parts.matches, call->match, error))
    return false;
  oxo_reply(call->invocation, NULL);
  return true;
}

/* Takes a value that is not floating, and may be NULL. */
static GVariant *as_reply(GVariant *value)
{
  g_autoptr(GVariant) owned = value;

  if (owned == NULL)
    return NULL;
  return g_variant_new_tuple(&owned, 1);
}

static GVariant *read_options(OxoStore *reader, G_GNUC_UNUSED GVariant *arguments,
                              const OxoMatchRow *row, GError **error)
{
  GVariant *value = oxo_match_options(reader, row, error);

  return as_reply(value);
}

static bool get_options(OxoCall *call, GError **error)
{
  return oxo_query_start(call, read_options, error);
}

static GVariant *read_report(OxoStore *reader, G_GNUC_UNUSED GVariant *arguments,
                             const OxoMatchRow *row, GError **error)
{
  GVariant *value = oxo_match_report(reader, row, OXO_EVERY_PLAYER, error);

  return as_reply(value);
}

static bool report(OxoCall *call, GError **error)
{
  return oxo_query_start(call, read_report, error);
}

static GVariant *read_summary(OxoStore *reader, G_GNUC_UNUSED GVariant *arguments,
                              const OxoMatchRow *row, GError **error)
{
  GVariant *value = oxo_match_report(reader, row, OXO_NO_PLAYER, error);

  return as_reply(value);
}

static bool summarize(OxoCall *call, GError **error)
{
  return oxo_query_start(call, read_summary, error);
}

static GVariant *read_feedback(OxoStore *reader, GVariant *arguments, const OxoMatchRow *row,
                               GError **error)
{
  const char *player;
  GVariant *value;

  g_variant_get(arguments, "(&s)", &player);
  value = oxo_feedback_report(reader, row, player, error);
  return as_reply(value);
}

static bool report_for(OxoCall *call, GError **error)
{
  return oxo_query_start(call, read_feedback, error);
}

static GVariant *read_pairs(OxoStore *reader, GVariant *arguments, const OxoMatchRow *row,
                            GError **error)
{
  struct Page {
    uint64_t skip, limit;
  } page = {.limit = DEFAULT_PAIRS};
  static const OxoKey keys[] = {
      {.name = "skip",
       .type = OXO_KEY_COUNT,
       .offset = offsetof(struct Page, skip),
       .max = G_MAXUINT64},
      {.name = "limit",
       .type = OXO_KEY_COUNT,
       .offset = offsetof(struct Page, limit),
       .min = 1,
       .max = MAX_PAIRS},
      {0},
  };
  g_autoptr(GVariant) options = g_variant_get_child_value(arguments, 0);
  GVariant *pairs;

  if (!oxo_keys_parse(keys, 0, options, &page, NULL, error))
    return NULL;
  pairs = oxo_match_pairs(reader, row, page.skip, page.limit, error);
  return as_reply(pairs);
}

static bool list_pairs(OxoCall *call, GError **error)
{
  return oxo_query_start(call, read_pairs, error);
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

  if (!oxo_identity_check_trust(call->identity,
                                "hand in games, whose results are taken on its word", error))
    return false;
  if (!oxo_work_has_room(work, error))
    return false;
  addition = g_new(Addition, 1);
  *addition = (Addition){.work = work, .invocation = call->invocation};
  oxo_order_hold(call->bus->order, call->invocation);
  oxo_merge_add(call->match, read_games, on_games_added, addition);
  return true;
}

static bool find_match(OxoCall *call, const char *node, GError **error)
{
  uint64_t id;

  if (!oxo_object_path_parse_id(node, &id, error))
    return false;
  call->match = oxo_match_registry_get(call->bus->parts.matches, id, error);
  return call->match != NULL;
}

static GArray *newest_matches(OxoBus *bus, unsigned count, GError **error)
{
  return oxo_store_list_matches(bus->parts.store,
                                &(OxoMatchQuery){.limit = count, .newest_first = true}, error);
}

static const OxoMethod methods[] = {
    {.name = "Pause", .func = pause_match},
    {.name = "Resume", .func = resume, .needs_identity = oxo_call_always},
    {.name = "Extend", .func = extend, .needs_identity = oxo_call_always},
    {.name = "AddPlayer", .func = add_player, .needs_identity = oxo_call_always},
    {.name = "RetirePlayer", .func = retire_player},
    {.name = "Cancel", .func = cancel},
    {.name = "Delete", .func = delete_match},
    {.name = "Wait", .func = oxo_match_signals_wait},
    {.name = "Report", .func = report},
    {.name = "Summarize", .func = summarize},
    {.name = "ListPairs", .func = list_pairs},
    {.name = "ReportFor", .func = report_for},
    {.name = "ListLive", .func = oxo_match_live_list},
    {.name = "Watch", .func = oxo_match_live_watch},
    {.name = "Unwatch", .func = oxo_match_live_unwatch},
    {.name = "GetOptions", .func = get_options},
    {.name = "AddGames", .func = add_games, .needs_identity = oxo_call_always},
    {0},
};

const OxoKindOfObject oxo_match_object = {
    .path = OXO_MATCHES,
    .interface = &oxo_match_interface,
    .methods = methods,
    .property = oxo_match_properties_get,
    .find = find_match,
    .newest = newest_matches,
};
