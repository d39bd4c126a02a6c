#include "runner/drivers/start.h"

#include "base/error.h"
#include "config/plugin-options.h"
#include "runner/drivers/codingame.h"
#include "runner/drivers/engine.h"
#include "runner/drivers/loaded-bot.h"
#include "runner/drivers/process.h"
#include "runner/drivers/shared.h"
#include "runner/now.h"
#include "runner/process/launch.h"
#include "runner/process/sandbox.h"
#include "runner/watchdog.h"

#include <oxo/strategy.h>

/* Gives the true cause if a plugin did not load because its file has gone. The daemon has seen the
 * file, so that is not the plugin's fault. */
static void explain_missing_copy(const OxoBot *bot, GError **error)
{
  if (g_file_test(bot->path, G_FILE_TEST_EXISTS))
    return;
  g_clear_error(error);
  g_set_error(error, OXO_ERROR, OXO_ERROR_FAILED,
              "oxod's copy of it, %s, has been deleted: trying again makes another", bot->path);
}

static OxoDriver *start_engine(OxoBot *bot, const OxoRules *rules, GError **error)
{
  if (bot->protocol == OXO_PROTOCOL_CODINGAME)
    return oxo_codingame_driver_new(bot, rules, error);
  return oxo_engine_driver_new(bot, rules, error);
}

static OxoDriver *start_once(OxoBot *bot, const OxoRules *rules, bool careful, GError **error)
{
  OxoDriver *driver;

  if (bot->kind == OXO_PLAYER_ENGINE)
    return start_engine(bot, rules, error);
  if (bot->isolation == OXO_ISOLATION_SHARED && !careful && oxo_launch_may_share(bot->path))
    driver = oxo_shared_driver_new(bot, rules, error);
  else
    driver = oxo_process_driver_new(bot, rules, error);
  if (driver == NULL)
    explain_missing_copy(bot, error);
  return driver;
}

OxoDriver *oxo_start_driver(OxoBot *bot, const OxoRules *rules, bool careful, GError **error)
{
  bool mounts_runner = bot->isolation == OXO_ISOLATION_SANDBOX && !oxo_sandbox_runner_is_gone();
  OxoDriver *driver = start_once(bot, rules, careful, error);

  /* An upgrade came just as the sandbox was being made. The next one gets a copy of the runner. */
  if (driver == NULL && mounts_runner && oxo_sandbox_runner_is_gone()) {
    g_clear_error(error);
    driver = start_once(bot, rules, careful, error);
  }
  return driver;
}

/* An engine may be slow to start, so that is avoided unless it must be asked something. */
static bool try_engine(OxoBot *bot, const OxoRules *rules, OxoDepth depth, GError **error)
{
  if (depth == OXO_DEPTH_OPEN || !oxo_bot_can_be_told(bot, rules)) {
    g_autoptr(OxoDriver) driver = start_engine(bot, rules, error);

    return driver != NULL;
  }
  if (bot->isolation == OXO_ISOLATION_SANDBOX)
    return oxo_sandbox_check(error);
  return true;
}

static OxoProfile *describe_here(OxoBot *bot, const OxoRules *rules, GError **error)
{
  g_autoptr(OxoLoadedBot) loaded = NULL;

  oxo_watchdog_arm(oxo_bot_start_deadline(bot), false);
  loaded = oxo_loaded_bot_new(bot, rules, OXO_DEPTH_DESCRIBE, error);
  oxo_watchdog_disarm();
  return loaded != NULL ? oxo_loaded_bot_profile(loaded) : NULL;
}

OxoProfile *oxo_start_probe(OxoBot *bot, const OxoRules *rules, OxoDepth depth, GError **error)
{
  OxoProfile *profile;

  if (depth == OXO_DEPTH_DESCRIBE_BUNDLED)
    return describe_here(bot, rules, error);
  if (bot->kind != OXO_PLAYER_ENGINE) {
    profile = oxo_process_driver_probe(bot, rules, depth, error);
    if (profile == NULL)
      explain_missing_copy(bot, error);
    return profile;
  }

  if (!try_engine(bot, rules, depth, error))
    return NULL;
  profile = g_new(OxoProfile, 1);
  *profile = (OxoProfile){.kind = OXO_KIND_STRATEGY,
                          .name = g_strdup(""),
                          .summary = g_strdup(""),
                          .options = oxo_plugin_options_pack(NULL, 0),
                          .suits = OXO_SUITS_LEGAL};
  return profile;
}
