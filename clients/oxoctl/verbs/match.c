#include "oxoctl/report/report.h"
#include "oxoctl/shard.h"

static GVariant *make_options(const Ctl *ctl, Openings *openings, GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);
  const char *file = flags_get(ctl, "openings");

  if (!flags_to_options(ctl, &options, error) ||
      (file != NULL && !openings_read(openings, file, error)))
    return NULL;
  if (file != NULL)
    g_variant_dict_insert_value(
        &options, "openings",
        g_variant_new_strv((const char **) openings->openings->pdata, openings->openings->len));
  return g_variant_ref_sink(g_variant_dict_end(&options));
}

static GVariant *start(Ctl *ctl, GVariant *options, GError **error)
{
  g_auto(GVariantBuilder) players = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);

  if (!bus_connect(ctl, error))
    return NULL;
  for (unsigned i = 0; i < ctl->n_args; i++)
    g_variant_builder_add_value(&players,
                                g_variant_new_take_string(players_spec(ctl, ctl->args[i], true)));
  return bus_call_one(
      ctl, OBJECT_PATH_ROOT, "Manager.NewMatch",
      g_variant_new("(ass@a{sv})", &players, flags_get_or(ctl, "rules", ""), options), error);
}

static bool run(Ctl *ctl, GError **error)
{
  bool detach = flags_get(ctl, "detach") != NULL;
  g_auto(Openings) openings = {0};
  g_auto(Output) output = {0};
  g_autoptr(GVariant) options = NULL;
  g_autoptr(GVariant) match = NULL;
  g_autoptr(GVariant) properties = NULL;
  const char *path;

  if (!follower_check_detach(ctl, error) ||
      (options = make_options(ctl, &openings, error)) == NULL ||
      !shard_write_begin(ctl, &output, error))
    return false;
  if ((match = start(ctl, options, error)) == NULL) {
    if (openings.lines != NULL && g_str_has_prefix((*error)->message, "Opening "))
      text_file_locate_error(*error, flags_get(ctl, "openings"), "Opening ", openings.lines);
    return false;
  }

  path = g_variant_get_string(match, NULL);
  properties = bus_get_properties(ctl, path, "Match", NULL);
  if (properties != NULL)
    flags_warn_of_long_line(ctl, dict_text(properties, "Rules"));
  if (detach && ctl->json)
    print_json(stdout, g_variant_new_parsed("{'id': <%t>}", object_path_id(path)));
  else if (detach)
    print_to(stdout, U64 "\n", object_path_id(path));
  return detach ||
         (follower_run(ctl, path, true, error) && shard_write_finish(ctl, path, &output, error));
}

static const Flag flags[] = {
    {"openings", 0, "FILE", "One opening a line, as cells or as offsets from the centre"},
    {"detach", 'd', NULL, "Print the match's id, and leave it running"},
    SHARD_WRITE_FLAG,
    {0},
};

const Verb match_verb = {"match",
                         "BOT BOT...",
                         "Run a match; a BOT is a name, a .so or an engine's path",
                         run,
                         2,
                         ANY_NUMBER,
                         ARG_BOT,
                         TAKES_JSON | TAKES_RULES | TAKES_MATCH_OPTIONS,
                         flags};
