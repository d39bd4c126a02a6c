#include "oxoctl/analysis.h"

#include "common/object-path.h"
#include "oxoctl/bus.h"
#include "oxoctl/flags.h"
#include "oxoctl/players.h"

GVariant *analysis_ask(Ctl *ctl, const char *rules, const char *moves, const char *bot,
                       uint64_t milliseconds, GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);
  g_autofree char *spec = players_spec(ctl, flags_get_or(ctl, "bot", bot), true);

  g_variant_dict_insert(&options, "move-time", "t", milliseconds);
  if (!flags_to_options(ctl, &options, error))
    return NULL;
  return bus_call_one(
      ctl, OBJECT_PATH_ROOT, "Manager.Analyze",
      g_variant_new("(sss@a{sv})", rules, moves, spec, g_variant_dict_end(&options)), error);
}
