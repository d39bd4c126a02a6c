#include "oxoctl/report/report-forfeits.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "oxoctl/bus.h"
#include "oxoctl/ui/print.h"

#define MAX_GAMES 1000
#define MIN_GAMES_A_REASON 100u /* so that one way of failing cannot hide the others */
#define MAX_PAGES_A_REASON 50   /* a player's own may lie among many of its opponents' */
#define MAX_GROUPS 100

typedef struct {
  Report *report;
  GHashTable *by_likeness; /* Forfeits */
} Grouping;

static void forfeits_free(void *data)
{
  Forfeits *group = data;

  g_free(group->player);
  g_free(group->reason);
  g_free(group->detail);
  g_array_unref(group->ids);
  g_free(group);
}

static const char *loser_of(GVariant *game)
{
  return dict_text(game, *dict_text(game, "winner") == 'X' ? "o" : "x");
}

/* What is the same for forfeits that are alike. Times, addresses and cells all have a digit. */
static char *likeness_of(GVariant *game)
{
  GString *key = g_string_new(NULL);

  g_string_printf(key, "%s %s ", dict_text(game, "reason"), loser_of(game));
  for (const char *p = dict_text(game, "detail"); *p != '\0';) {
    size_t length = MAX(strspn(p, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS), 1);

    if (strcspn(p, G_CSET_DIGITS) < length)
      g_string_append_c(key, '0');
    else
      g_string_append_len(key, p, (gssize) length);
    p += length;
  }
  return g_string_free(key, FALSE);
}

static void add_game(Grouping *grouping, GVariant *game)
{
  g_autofree char *likeness = likeness_of(game);
  Forfeits *group = g_hash_table_lookup(grouping->by_likeness, likeness);
  uint64_t id = dict_count(game, "id");

  if (group == NULL) {
    if (grouping->report->forfeits->len == MAX_GROUPS)
      return;
    group = g_new(Forfeits, 1);
    *group = (Forfeits){.player = g_strdup(loser_of(game)),
                        .reason = g_strdup(dict_text(game, "reason")),
                        .detail = g_strdup(dict_text(game, "detail")),
                        .ids = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    g_ptr_array_add(grouping->report->forfeits, group);
    g_hash_table_insert(grouping->by_likeness, g_steal_pointer(&likeness), group);
  }
  g_array_append_val(group->ids, id);
}

static bool fetch_reason(Ctl *ctl, Grouping *grouping, const char *reason, GError **error)
{
  const MatchGames games = report_match_games(grouping->report);
  uint64_t room = MAX_GAMES - MIN(report_forfeits_count(grouping->report), MAX_GAMES);
  uint64_t after = 0;

  room = MIN(MAX(room, MIN_GAMES_A_REASON), dict_count(grouping->report->reasons, reason));
  for (int i = 0; i < MAX_PAGES_A_REASON && room > 0; i++) {
    g_autoptr(GVariant) page = NULL;
    g_auto(GVariantDict) filter;

    manager_init_filter(&filter, &games, after);
    g_variant_dict_insert(&filter, "reason", "s", reason);
    g_variant_dict_insert(&filter, "limit", "t", room);
    page = bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.ListGames",
                        g_variant_new("(@a{sv})", g_variant_dict_end(&filter)), error);
    if (page == NULL)
      return false;
    if (g_variant_n_children(page) == 0)
      break;

    EACH (game, page) {
      after = dict_count(game, "id");
      if (games.player != NULL && !g_str_equal(loser_of(game), games.player))
        continue;
      add_game(grouping, game);
      room--;
    }
  }
  return true;
}

bool report_forfeits_fetch(Ctl *ctl, Report *report, GError **error)
{
  g_autoptr(GHashTable) by_likeness = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Grouping grouping = {.report = report, .by_likeness = by_likeness};

  report->forfeits = g_ptr_array_new_with_free_func(forfeits_free);
  if (report->n_forfeits == 0)
    return true;
  for (const char *const *reason = report_forfeit_reasons; *reason != NULL; reason++)
    if (!fetch_reason(ctl, &grouping, *reason, error))
      return false;
  return true;
}

uint64_t report_forfeits_count(const Report *report)
{
  uint64_t count = 0;

  for (unsigned i = 0; i < report->forfeits->len; i++)
    count += ((const Forfeits *) report->forfeits->pdata[i])->ids->len;
  return count;
}

void report_forfeits_print_json(const Report *report, FILE *out)
{
  g_auto(GVariantBuilder) groups = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));

  for (unsigned i = 0; i < report->forfeits->len; i++) {
    const Forfeits *group = report->forfeits->pdata[i];

    g_variant_builder_add_parsed(
        &groups, "{'player': <%s>, 'reason': <%s>, 'detail': <%s>, 'games': <%@at>}", group->player,
        group->reason, group->detail,
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, group->ids->data, group->ids->len,
                                  sizeof(uint64_t)));
  }
  print_json(out, dict_with(report->all, "forfeits", g_variant_builder_end(&groups)));
}
