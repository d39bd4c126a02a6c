#include "oxoctl/new-match.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/flags.h"
#include "oxoctl/follower.h"
#include "oxoctl/openings.h"
#include "oxoctl/shard-write.h"
#include "oxoctl/text-file.h"
#include "oxoctl/ui/print.h"

static bool add_openings(const Ctl *ctl, GVariantDict *options, Openings *openings, GError **error)
{
  if (!flags_has(ctl, "openings"))
    return true;
  if (!openings_read(openings, flags_get(ctl, "openings"), error))
    return false;
  g_variant_dict_insert_value(
      options, "openings",
      g_variant_new_strv((const char **) openings->texts->pdata, openings->texts->len));
  return true;
}

/* Returns the match's path. */
static char *start(Ctl *ctl, char **players, GVariantDict *options, const Openings *openings,
                   GError **error)
{
  GError *cause = NULL;
  g_autoptr(GVariant) path =
      bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.NewMatch",
                   g_variant_new("(^ass@a{sv})", players, flags_get_or(ctl, "rules", ""),
                                 g_variant_dict_end(options)),
                   &cause);

  if (path == NULL) {
    if (openings->lines != NULL && g_str_has_prefix(cause->message, "Opening "))
      text_file_locate_error(cause, flags_get(ctl, "openings"), "Opening ", openings->lines);
    g_propagate_error(error, cause);
    return NULL;
  }
  return g_variant_dup_string(path, NULL);
}

static void print_id(const Ctl *ctl, uint64_t id)
{
  if (ctl->json)
    print_json(stdout, g_variant_new_parsed("{'id': <%t>}", id));
  else
    print_to(stdout, U64 "\n", id);
}

bool new_match_run(Ctl *ctl, GVariantDict *options, NewMatchPlayers list_players, const void *data,
                   GError **error)
{
  g_auto(Openings) openings = {0};
  g_auto(Output) output = {0};
  g_auto(GStrv) players = NULL;
  g_autoptr(GVariant) properties = NULL;
  g_autofree char *path = NULL;

  if (!flags_to_options(ctl, options, error) || !add_openings(ctl, options, &openings, error))
    return false;
  if (!shard_write_begin(ctl, NULL, &output, error) || !bus_connect(ctl, error))
    return false;
  players = list_players(ctl, data, error);
  if (players == NULL)
    return false;

  path = start(ctl, players, options, &openings, error);
  if (path == NULL)
    return false;
  properties = bus_get_properties(ctl, path, "Match", NULL);
  if (properties != NULL)
    flags_warn_of_long_line(ctl, dict_text(properties, "Rules"));

  if (flags_has(ctl, "detach")) {
    print_id(ctl, object_path_id(path));
    return true;
  }
  return follower_run(ctl, path, FOLLOWER_PAUSES_MATCH, &output, error);
}
