#include "oxoctl/shard-write.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/report/report.h"
#include "oxoctl/shard.h"
#include "oxoctl/ui/print.h"

#define MAX_WARNINGS 6

/* These change neither the games nor the report, so shards may differ in them. */
static const char *const local_options[] = {"shard",    "concurrency", "affinity", "isolation",
                                            "announce", "start-time",  NULL};

/* Only a match whose order of play follows from its options can be put together again. */
static bool check_mergeable(Ctl *ctl, const char *path, GError **error)
{
  static const char *const formats[] = {"swiss", "knockout", "league", "tune", NULL};
  g_autofree char *format = g_ascii_strdown(flags_get_or(ctl, "format", ""), -1);
  g_autoptr(GVariant) match = NULL;

  if (path != NULL) {
    match = bus_call_one(ctl, path, "Match.Summarize", NULL, error);
    if (match == NULL)
      return false;
  }
  if (g_strv_contains(formats, match != NULL ? dict_text(match, "format") : format) ||
      (match != NULL && dict_has(match, "amended")))
    return FAIL(error, USAGE,
                "Here --output writes a file for `oxoctl merge`, which takes only a round robin or "
                "a gauntlet whose players have not changed: use `oxoctl export` afterwards");
  return true;
}

bool shard_write_begin(Ctl *ctl, const char *path, Output *output, GError **error)
{
  const char *file = flags_get(ctl, "output");

  if (file != NULL && !flags_has(ctl, "shard") && !check_mergeable(ctl, path, error))
    return false;
  if (g_strv_contains(
          (const char *[]){"csv", "html", "sgf", "psq", "rif", "pgn", "svg", "binpack", NULL},
          output_format_named_by(file)))
    return FAIL(error, USAGE,
                "Here --output writes JSON lines for `oxoctl merge`: for %s, use `oxoctl report` "
                "or `oxoctl export` afterwards",
                file);
  return output_open(output, file, error);
}

static GVariant *describe_players(const Report *report)
{
  g_auto(GVariantBuilder) players = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  g_autoptr(GVariant) names = g_variant_lookup_value(report->all, "players", NULL);

  EACH (name, names) {
    g_autoptr(GVariant) player =
        dict_find_named(report->standings, g_variant_get_string(name, NULL));

    if (player != NULL)
      g_variant_builder_add_parsed(&players, "{'name': <%s>, 'spec': <%s>, 'hash': <%s>}",
                                   dict_text(player, "name"), dict_text(player, "spec"),
                                   dict_text(player, "hash"));
  }
  return g_variant_builder_end(&players);
}

/* The first few. They quote engines, and a reader refuses a heading that is too intricate. */
static GVariant *pick_warnings(GVariant *match)
{
  g_autofree const char **warnings = NULL;

  if (!g_variant_lookup(match, "Warnings", "^a&s", &warnings))
    return g_variant_new_strv(NULL, 0);
  return g_variant_new_strv(warnings, MIN(g_strv_length((char **) warnings), MAX_WARNINGS));
}

/* The options that every shard of the match must have. */
static GVariant *pick_options(const Report *report, GVariant *options)
{
  g_auto(GVariantDict) shared = G_VARIANT_DICT_INIT(options);
  g_autofree char *seed = g_strdup_printf(U64, dict_count(report->all, "seed"));

  for (const char *const *key = local_options; *key != NULL; key++)
    g_variant_dict_remove(&shared, *key);
  g_variant_dict_insert(&shared, "seed", "s", seed);
  return g_variant_dict_end(&shared);
}

static bool write_heading(Ctl *ctl, const char *path, FILE *out, GError **error)
{
  g_autoptr(Report) report = report_fetch(ctl, path, NULL, error);
  g_autoptr(GVariant) options = NULL;
  g_autoptr(GVariant) match = NULL;

  if (report == NULL)
    return false;
  options = bus_call_one(ctl, path, "Match.GetOptions", NULL, error);
  if (options == NULL)
    return false;
  match = bus_get_properties(ctl, path, "Match", error);
  if (match == NULL)
    return false;

  print_json(
      out,
      g_variant_new_parsed(
          "{'oxod-shard': <%i>, 'shard': <%s>, 'games': <%t>, 'rules': <%s>, "
          "'rules-hash': <%s>, 'players': <%@aa{sv}>, 'options': <%@a{sv}>, 'warnings': <%@as>}",
          SHARD_VERSION, dict_has(options, "shard") ? dict_text(options, "shard") : "1/1",
          dict_count(report->all, "played"), dict_text(report->all, "rules"),
          dict_text(report->all, "rules-hash"), describe_players(report),
          pick_options(report, options), pick_warnings(match)));
  return true;
}

bool shard_write_finish(Ctl *ctl, const char *path, Output *output, GError **error)
{
  g_autofree char *command = ctl_command_for_later(ctl);

  if (!flags_has(ctl, "output"))
    return true;
  if (ctl->interrupted && command == NULL)
    return FAIL(error, REFUSED, "Interrupted, so %s is not written", flags_get(ctl, "output"));
  if (ctl->interrupted)
    return FAIL(error, REFUSED,
                "Interrupted, so %s is not written: `%s follow " U64 " --output FILE` writes it",
                flags_get(ctl, "output"), command, object_path_id(path));

  if (!write_heading(ctl, path, output->file, error))
    return false;
  if (!manager_write_match_games(ctl, &(MatchGames){.match = object_path_id(path)}, "json",
                                 output->file, error))
    return false;
  return output_close(output, error);
}
