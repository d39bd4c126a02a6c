#include "oxoctl/report/report.h"
#include "oxoctl/shard.h"

static GVariant *make_options(const Ctl *ctl, Openings *openings, GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);
  const char *file = flag(ctl, "openings");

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

  if (!ctl_connect(ctl, error))
    return NULL;
  for (unsigned i = 0; i < ctl->n_args; i++)
    g_variant_builder_add_value(&players,
                                g_variant_new_take_string(player_spec(ctl, ctl->args[i], true)));
  return call_one(ctl, ROOT, "Manager.NewMatch",
                  g_variant_new("(ass@a{sv})", &players, flag_or(ctl, "rules", ""), options),
                  error);
}

static bool run(Ctl *ctl, GError **error)
{
  bool detach = flag(ctl, "detach") != NULL;
  g_auto(Openings) openings = {0};
  g_auto(Output) output = {0};
  g_autoptr(GVariant) options = NULL;
  g_autoptr(GVariant) match = NULL;
  g_autoptr(GVariant) properties = NULL;
  const char *path;

  if (!check_detach(ctl, error) || (options = make_options(ctl, &openings, error)) == NULL ||
      !shard_open(ctl, &output, error))
    return false;
  if ((match = start(ctl, options, error)) == NULL) {
    if (openings.lines != NULL && g_str_has_prefix((*error)->message, "Opening "))
      locate_error(*error, flag(ctl, "openings"), "Opening ", openings.lines);
    return false;
  }

  path = g_variant_get_string(match, NULL);
  properties = get_properties(ctl, path, "Match", NULL);
  if (properties != NULL)
    warn_of_long_line(ctl, text_of(properties, "Rules"));
  if (detach && ctl->json)
    put_json(stdout, g_variant_new_parsed("{'id': <%t>}", id_of(path)));
  else if (detach)
    put(stdout, U64 "\n", id_of(path));
  return detach || (follow_match(ctl, path, true, error) && shard_close(ctl, path, &output, error));
}

static const Flag flags[] = {
    {"openings", 0, "FILE", "One opening a line, as cells or as offsets from the centre"},
    {"detach", 'd', NULL, "Print the match's id, and leave it running"},
    SHARD_FLAG,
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
