#include "bus/manager.h"

#include "bus/lineup-request.h"
#include "bus/manager-analyze.h"
#include "bus/manager-book.h"
#include "bus/manager-import-match.h"
#include "bus/manager-import.h"
#include "bus/manager-lists.h"
#include "bus/manager-new.h"
#include "bus/manager-plugins.h"
#include "bus/manager-rate.h"
#include "bus/object-path.h"
#include "config.h"
#include "oxo-interfaces.h"

static GVariant *get_property(G_GNUC_UNUSED const OxoCall *call, const char *name)
{
  if (g_str_equal(name, "Version"))
    return g_variant_new_string(OXO_VERSION);
  g_assert_not_reached();
}

static const OxoMethod methods[] = {
    {.name = "NewGame",
     .func = oxo_manager_new_game,
     .needs_identity = oxo_lineup_request_names_a_program,
     .takes_rules = true},
    {.name = "NewMatch",
     .func = oxo_manager_new_match,
     .needs_identity = oxo_lineup_request_names_a_program,
     .takes_rules = true},
    {.name = "ListGames", .func = oxo_manager_lists_games},
    {.name = "ListMatches", .func = oxo_manager_lists_matches},
    {.name = "Analyze",
     .func = oxo_manager_analyze,
     .needs_identity = oxo_lineup_request_names_a_program,
     .takes_rules = true},
    {.name = "DrawOpenings", .func = oxo_manager_draw_openings, .takes_rules = true},
    {.name = "ExportGames", .func = oxo_manager_lists_export},
    {.name = "ExportSamples", .func = oxo_manager_lists_samples},
    {.name = "Import", .func = oxo_manager_import_text},
    {.name = "ImportFile", .func = oxo_manager_import_file},
    {.name = "ImportMatch",
     .func = oxo_manager_import_match,
     .needs_identity = oxo_call_always,
     .takes_rules = true},
    {.name = "Rate", .func = oxo_manager_rate},
    {.name = "ListPlugins", .func = oxo_manager_plugins_list},
    {.name = "ReloadPlugins", .func = oxo_manager_plugins_reload},
    {0},
};

const OxoKindOfObject oxo_manager_object = {
    .path = OXO_ROOT,
    .interface = &oxo_manager_interface,
    .methods = methods,
    .property = get_property,
};
