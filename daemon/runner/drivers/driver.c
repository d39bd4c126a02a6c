#include "runner/drivers/driver.h"

#include "base/error.h"
#include "base/text.h"
#include "rules/notation.h"
#include "runner/process/launch.h"
#include "runner/process/sandbox.h"

#define MAX_SAID 1024
#define QUICK_US 2000

void oxo_driver_init(OxoDriver *driver, const OxoDriverClass *class, OxoBot *bot,
                     const OxoRules *rules)
{
  *driver = (OxoDriver){.class = class, .bot = oxo_bot_ref(bot), .rules = *rules};
}

void oxo_driver_say(OxoDriver *driver, const char *text)
{
  g_autofree char *printable = NULL;

  if (driver->said == NULL || text == NULL || *text == '\0')
    return;
  printable = oxo_text_printable(text, -1, MAX_SAID);
  driver->said(printable, driver->listener);
}

static bool fail(OxoDriver *driver, GError **error)
{
  driver->broken = true;
  if (driver->child != NULL)
    oxo_child_add_tail(driver->child, *error);
  return false;
}

OxoDriver *oxo_driver_give_up(OxoDriver *driver, GError **error)
{
  bool boxed = driver->bot->isolation == OXO_ISOLATION_SANDBOX;
  g_autoptr(GError) no_sandbox = NULL;

  if (g_error_matches(*error, OXO_FAULT, OXO_REASON_TIME)) {
    g_clear_error(error);
    oxo_fault_set(error, OXO_REASON_TIME,
                  "it was not ready within its start-time of %" G_GUINT64_FORMAT " ms",
                  driver->bot->start_time);
  }
  if (driver->advice != NULL && (*error)->domain == OXO_FAULT) {
    g_autofree char *plain = (*error)->message;

    (*error)->message = g_strconcat(plain, ". ", driver->advice, NULL);
  }
  fail(driver, error);
  oxo_driver_free(driver);

  if (boxed && !g_error_matches(*error, OXO_ERROR, OXO_ERROR_UNSUPPORTED) &&
      !oxo_sandbox_check(&no_sandbox)) {
    g_clear_error(error);
    g_propagate_error(error, g_steal_pointer(&no_sandbox));
  }
  return NULL;
}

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

static OxoDriver *open_driver(OxoBot *bot, const OxoRules *rules, bool careful, GError **error)
{
  OxoDriver *driver;

  if (bot->kind == OXO_PLAYER_ENGINE)
    return oxo_engine_driver_new(bot, rules, error);
  if (bot->isolation == OXO_ISOLATION_SHARED && !careful && oxo_launch_may_share(bot->path))
    driver = oxo_shared_driver_new(bot, rules, error);
  else
    driver = oxo_process_driver_new(bot, rules, error);
  if (driver == NULL)
    explain_missing_copy(bot, error);
  return driver;
}

OxoDriver *oxo_driver_new(OxoBot *bot, const OxoRules *rules, bool careful, GError **error)
{
  bool mounts_runner = bot->isolation == OXO_ISOLATION_SANDBOX && !oxo_sandbox_runner_is_gone();
  OxoDriver *driver = open_driver(bot, rules, careful, error);

  /* An upgrade came just as the sandbox was being made. The next one gets a copy of the runner. */
  if (driver == NULL && mounts_runner && oxo_sandbox_runner_is_gone()) {
    g_clear_error(error);
    driver = open_driver(bot, rules, careful, error);
  }
  return driver;
}

void oxo_driver_free(OxoDriver *driver)
{
  driver->class->close(driver);
  oxo_bot_unref(driver->bot);
  g_free(driver->advice);
  g_free(driver);
}

GVariant *oxo_driver_probe(OxoBot *bot, const char *rules, OxoDepth depth, GError **error)
{
  g_autoptr(OxoDriver) driver = NULL;
  OxoRules parsed;

  if (bot->kind != OXO_PLAYER_ENGINE) {
    GVariant *profile = oxo_process_driver_probe(bot, rules, depth, error);

    if (profile == NULL)
      explain_missing_copy(bot, error);
    return profile;
  }

  if (!oxo_rules_parse(rules, &parsed, error))
    return NULL;
  if (depth == OXO_DEPTH_OPEN || (!bot->oxo && !oxo_rules_suit_gomocup(&parsed))) {
    if ((driver = oxo_engine_driver_new(bot, &parsed, error)) == NULL)
      return NULL;
  } else if (bot->isolation == OXO_ISOLATION_SANDBOX && !oxo_sandbox_check(error)) {
    return NULL;
  }
  return g_variant_ref_sink(g_variant_new(OXO_PROFILE_TYPE, OXO_KIND_STRATEGY, "", "", (uint64_t) 0,
                                          NULL, OXO_SUITS_LEGAL));
}

bool oxo_driver_prepare(OxoDriver *driver, const OxoGame *game, bool new_game, GError **error)
{
  return driver->class->prepare(driver, game, new_game, error) || fail(driver, error);
}

GError *oxo_driver_overrun(const OxoDriver *driver, int64_t left, int64_t used)
{
  const OxoTimeControl *control = &driver->bot->control;

  return g_error_new(OXO_FAULT, OXO_REASON_TIME,
                     "it had no move after %" G_GINT64_FORMAT " ms; its limit was %" G_GINT64_FORMAT
                     " ms, with a margin of %" G_GUINT64_FORMAT,
                     used / 1000, oxo_clock_limit(control, left) / 1000, control->margin);
}

static bool blame_move(OxoGame *game, OxoMove move, GError **error)
{
  unsigned cells = oxo_rules_cells(&game->rules);
  char name[OXO_CELL_NAME_SIZE];

  if (move == OXO_NO_MOVE)
    return OXO_BLAME(error, ILLEGAL_MOVE, "it answered with no move");
  if (move >= cells)
    return OXO_BLAME(error, ILLEGAL_MOVE, "it played cell %u, and the board's last is %u", move,
                     cells - 1);
  oxo_cell_name(&game->rules, move, name);
  if (oxo_board_get(&game->board, move) != OXO_MARK_NONE)
    return OXO_BLAME(error, ILLEGAL_MOVE, "it played %s, which is taken", name);
  if (oxo_game_is_foul(game, move))
    return OXO_BLAME(error, FOUL, "it played %s, which is a foul", name);
  return OXO_BLAME(error, ILLEGAL_MOVE, "it played %s, which has nothing under it", name);
}

bool oxo_driver_move(OxoDriver *driver, OxoRequest *request, OxoReply *reply, GError **error)
{
  int64_t allowance = oxo_clock_allowance(&driver->bot->control, request->left);
  int64_t start = request->asked;
  bool answered;

  request->deadline = allowance != 0 ? start + allowance : 0;
  answered = driver->class->choose(driver, request, reply, error);
  request->asked = oxo_now();
  reply->used = MAX(request->asked - start, 0);
  driver->quick = reply->used < QUICK_US;
  if (answered && driver->bot->kind == OXO_PLAYER_ENGINE && oxo_child_settle(driver->child))
    request->asked = oxo_now(); /* that was on nobody's clock */

  if (answered ? allowance != 0 && reply->used > allowance
               : g_error_matches(*error, OXO_FAULT, OXO_REASON_TIME)) {
    g_clear_error(error);
    *error = oxo_driver_overrun(driver, request->left, reply->used);
    return fail(driver, error);
  }
  if (answered &&
      (reply->reason == OXO_REASON_RESIGNED || oxo_game_play(request->game, reply->move) ||
       blame_move(request->game, reply->move, error)))
    return true;
  return fail(driver, error);
}
