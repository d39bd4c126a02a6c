#include "runner/tools/debug.h"

#include "base/error.h"
#include "host/rules-lookup.h"
#include "rules/notation.h"
#include "runner/drivers/shared.h"
#include "runner/drivers/start.h"
#include "runner/now.h"
#include "runner/process/launch.h"

#include <stdio.h>
#include <unistd.h>

#define VARIABLES_ARE_SET "OXOD_DEBUG_VARIABLES_ARE_SET"

/* Gives this process the plugin's @env, and says whether that changed anything. It is done only
 * once, since a wrapper such as valgrind may add to a variable. */
static bool set_variables(const OxoSpec *spec)
{
  g_auto(GStrv) before = g_get_environ();
  g_auto(GStrv) after = NULL;

  if (g_getenv(VARIABLES_ARE_SET) != NULL) {
    g_unsetenv(VARIABLES_ARE_SET);
    return false;
  }
  for (unsigned i = 0; i < spec->variables->len; i++)
    putenv(spec->variables->pdata[i]);
  after = g_get_environ();
  return !g_strv_equal((const char *const *) before, (const char *const *) after);
}

/* Outside the sandbox, a plugin runs in this very process. A wrapper, a sanitizer or a variable
 * that the loader reads must have that started again. */
static bool start_again_if_needed(const OxoTool *tool, char **wrapper, GError **error)
{
  g_autofree char *preload =
      g_getenv("LD_PRELOAD") == NULL ? oxo_launch_preload(tool->spec->target) : NULL;
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *seed = g_strdup_printf("seed=%" G_GUINT64_FORMAT, tool->seed);
  g_autofree char *time = g_strdup_printf("move-time=%" G_GUINT64_FORMAT, tool->move_time);
  g_autofree char *rules = g_strconcat("rules=", tool->rules, NULL);
  g_autofree char *moves = g_strconcat("moves=", tool->moves, NULL);
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_autofree char *spec = oxo_spec_format(tool->spec, tool->spec->target);
  bool has_new_variables = set_variables(tool->spec);
  g_auto(GStrv) argv = NULL;

  if (wrapper == NULL && preload == NULL && !has_new_variables)
    return true;
  if (wrapper != NULL) {
    g_strv_builder_addv(command, (const char **) wrapper);
  } else if (preload != NULL) {
    g_setenv("LD_PRELOAD", preload, TRUE);
    g_setenv("ASAN_OPTIONS", "detect_leaks=0", FALSE);
  }
  g_strv_builder_add_many(command, self, "debug", spec, "has-files", rules, moves, seed, time,
                          NULL);
  argv = g_strv_builder_end(command);
  g_setenv(VARIABLES_ARE_SET, "1", TRUE);
  execvp(argv[0], argv);
  return OXO_THROW(error, FAILED, "cannot run %s: %s", argv[0], g_strerror(errno));
}

/* An engine is run by its wrapper, and all that it says is shown. */
static OxoBot *make_bot(const OxoTool *tool, const char *game, char **wrapper)
{
  OxoBot model = oxo_tool_model(tool, tool->move_time);
  g_autoptr(OxoBot) plain = oxo_bot_new(&model, tool->spec);
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_autofree char *folder = g_path_get_dirname(plain->path);
  g_autofree char *program = NULL;
  g_auto(GStrv) args = NULL;

  model = *plain;
  model.control.margin = OXO_MAX_TIME;
  model.start_time = 0;
  model.game = game;
  if (model.isolation != OXO_ISOLATION_SANDBOX) {
    model.isolation = OXO_ISOLATION_SHARED;
    model.memory = 0;
  }
  oxo_last_words_echo();
  if (model.kind == OXO_PLAYER_ENGINE) {
    model.name = "engine";
    model.transcript = "/dev/stdout";
  }
  if (model.kind == OXO_PLAYER_ENGINE && wrapper != NULL) {
    g_strv_builder_addv(words, (const char **) wrapper + 1);
    g_strv_builder_add(words, plain->path);
    g_strv_builder_addv(words, plain->args);
    args = g_strv_builder_end(words);
    program = g_find_program_in_path(wrapper[0]);
    model.args = (const char **) args;
    model.path = program != NULL ? program : wrapper[0];
    model.dir = plain->dir[0] != '\0' ? plain->dir : folder;
  }
  return oxo_bot_new(&model, NULL);
}

static void on_said(const char *text, G_GNUC_UNUSED void *data)
{
  printf("It says: %s\n", text);
}

static OxoDriver *start(const OxoTool *tool, const OxoRules *rules, GError **error)
{
  bool boxed = tool->isolation == OXO_ISOLATION_SANDBOX;
  bool runs_here = tool->spec->kind == OXO_PLAYER_BOT && !boxed;
  g_autofree char *game = oxo_rules_file(rules, error);
  g_auto(GStrv) wrapper = NULL;
  g_autoptr(OxoBot) bot = NULL;

  if (game == NULL)
    return NULL;
  if (tool->wrapper != NULL && boxed)
    return OXO_THROW_NULL(error, INVALID_ARGS, "a wrapper cannot run in the sandbox");
  if (tool->wrapper != NULL && !g_shell_parse_argv(tool->wrapper, NULL, &wrapper, error))
    return NULL;
  if (!runs_here) {
    bot = make_bot(tool, game, wrapper);
    return oxo_start_driver(bot, rules, true, error);
  }

  if (!start_again_if_needed(tool, wrapper, error))
    return NULL;
  bot = make_bot(tool, game, wrapper);
  if (bot->dir[0] != '\0' && chdir(bot->dir) != 0)
    return OXO_THROW_NULL(error, BAD_BOT, "its @dir, %s: %s", bot->dir, g_strerror(errno));
  if (!oxo_launch_make_data_folder(bot, error))
    return NULL;
  if (bot->data[0] != '\0')
    g_setenv(OXO_DATA_VARIABLE, bot->data, TRUE);
  return oxo_shared_driver_new(bot, rules, error);
}

static bool ask(const OxoTool *tool, GError **error)
{
  g_autoptr(OxoGame) game = NULL;
  g_autoptr(OxoDriver) driver = NULL;
  OxoRequest request;
  char name[OXO_CELL_NAME_SIZE] = "";
  OxoRules rules;
  OxoReply reply;

  if (!oxo_rules_look_up(tool->rules != NULL ? tool->rules : "", &rules, error))
    return false;
  game = oxo_game_new(&rules);
  if (!oxo_opening_play(game, tool->moves != NULL ? tool->moves : "", error))
    return false;
  driver = start(tool, &rules, error);
  if (driver == NULL)
    return false;
  if (!oxo_driver_prepare(driver, game, true, error))
    return false;

  if (driver->bot->kind == OXO_PLAYER_BOT) /* an engine's words are in its transcript */
    driver->observer.said = on_said;
  request = (OxoRequest){.game = game,
                         .seed = tool->seed,
                         .left = (int64_t) driver->bot->control.game_time * 1000,
                         .asked = oxo_now()};
  if (oxo_driver_move(driver, &request, &reply, error) != OXO_MOVE_ANSWERED)
    return false;
  if (reply.reason == OXO_REASON_NONE)
    oxo_cell_name(&rules, reply.move, name);
  printf("It %s%s, after %.1f ms\n", *name != '\0' ? "plays " : "resigns", name,
         (double) reply.used / 1000);
  return true;
}

int oxo_debug(const OxoTool *tool)
{
  g_autoptr(GError) error = NULL;

  if (ask(tool, &error))
    return EXIT_SUCCESS;
  printf("It fails: %s\n", error->message);
  return EXIT_FAILURE;
}
