#include "runner/tools/tools.h"

#include "base/error.h"
#include "base/process-tree.h"
#include "base/text.h"
#include "config/descriptor.h"
#include "config/plugin-options.h"
#include "host/rules-lookup.h"
#include "runner/tools/check-game.h"
#include "runner/tools/check-listener.h"
#include "runner/tools/check-strategy.h"
#include "runner/tools/debug.h"
#include "runner/tools/installed-games.h"

#include <stdio.h>

#define EXIT_USAGE 2
#define NOT_BY_HAND "oxod-runner is started by oxod and oxoctl, not by hand"

/* For a bot. The rules that a game is checked with name that game, which need not be installed. */
static bool has_usable_rules(const OxoTool *tool)
{
  g_autoptr(GError) error = NULL;
  OxoRules rules;

  if (tool->rules == NULL || oxo_rules_look_up(tool->rules, &rules, &error))
    return true;
  (void) fprintf(stderr, "%s\n", error->message);
  return false;
}

static int check_plugin(const OxoTool *tool, const OxoProfile *profile)
{
  if (profile->kind != OXO_KIND_GAME && !has_usable_rules(tool))
    return EXIT_USAGE;
  if (profile->kind == OXO_KIND_GAME)
    oxo_check_game_preload(tool);
  oxo_tool_report("ok", "loads", "the %s '%s'", oxo_kind_name(profile->kind), profile->name);
  if (profile->kind == OXO_KIND_GAME)
    return oxo_check_game(tool, profile->name);
  if (profile->kind == OXO_KIND_LISTENER)
    return oxo_check_listener(tool);
  return oxo_check_strategy(tool, (profile->flags & OXO_STRATEGY_GAME_PLUGINS) != 0);
}

static bool find_files(OxoTool *tool, const OxoProfile *profile)
{
  g_autoptr(GError) error = NULL;

  tool->files = oxo_spec_find_files(tool->spec, profile->options, tool->spec->target, &error);
  if (tool->files == NULL)
    oxo_tool_report("FAIL", "its files", "%s", error->message);
  return tool->files != NULL;
}

/* Its kind and its name. Then a line for each file that must go along with it: the option's
 * default, a tab, and where that file is. */
static int print_name(OxoTool *tool, const OxoProfile *profile)
{
  if (!find_files(tool, profile))
    return EXIT_FAILURE;
  printf("%s %s\n", oxo_kind_name(profile->kind), profile->name);
  for (size_t i = 0; i < g_variant_n_children(profile->options); i++) {
    OxoOption option = oxo_plugin_options_get(profile->options, i);
    bool is_relative = option.fallback[0] != '\0' && strchr("/~", option.fallback[0]) == NULL;

    if (option.type == OXO_OPTION_PATH && is_relative)
      printf("%s\t%s\n", option.fallback,
             oxo_plugin_options_given(tool->spec->options, option.name));
  }
  return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* A plugin that cannot be described is left for the debugger to show why. */
static int debug(OxoTool *tool)
{
  OxoBot model = oxo_tool_model(tool, 0);
  g_autoptr(OxoBot) bot = oxo_bot_new(&model, tool->spec);
  g_autoptr(OxoProfile) profile = NULL;

  if (!has_usable_rules(tool))
    return EXIT_USAGE;
  if (bot->kind == OXO_PLAYER_BOT && !tool->has_files)
    profile = oxo_tool_describe(bot, NULL);
  if (profile != NULL && !find_files(tool, profile))
    return EXIT_FAILURE;
  return oxo_debug(tool);
}

static int check(OxoTool *tool, bool only_name)
{
  OxoBot model = oxo_tool_model(tool, 0);
  g_autoptr(OxoBot) bot = oxo_bot_new(&model, tool->spec);
  g_autoptr(OxoProfile) profile = NULL;
  g_autoptr(GError) error = NULL;

  if (bot->kind == OXO_PLAYER_ENGINE)
    return has_usable_rules(tool) ? oxo_check_strategy(tool, false) : EXIT_USAGE;

  profile = oxo_tool_describe(bot, &error);
  if (profile == NULL) {
    oxo_tool_report("FAIL", "loads", "%s: %s", bot->path, error->message);
    return EXIT_FAILURE;
  }
  if (!oxo_text_is_word(profile->name))
    return EXIT_FAILURE;
  if (only_name)
    return print_name(tool, profile);
  return find_files(tool, profile) ? check_plugin(tool, profile) : EXIT_FAILURE;
}

static bool parse_word(OxoTool *tool, const char *word, GError **error)
{
  const char *sign = strchr(word, '='), *value = sign != NULL ? sign + 1 : "";

  if (g_str_has_prefix(word, "seed="))
    return oxo_text_parse_count("seed", NULL, value, 0, G_MAXUINT64, &tool->seed, error);
  if (g_str_has_prefix(word, "move-time="))
    return oxo_text_parse_count("move-time", "ms", value, 0, OXO_MAX_TIME, &tool->move_time, error);
  if (g_str_has_prefix(word, "memory="))
    return oxo_text_parse_count("memory", "MiB", value, 0, OXO_MAX_MEMORY, &tool->memory, error);
  if (g_str_has_prefix(word, "rules="))
    tool->rules = value;
  else if (g_str_has_prefix(word, "moves="))
    tool->moves = value;
  else if (g_str_has_prefix(word, "wrapper="))
    tool->wrapper = value;
  else if (g_str_equal(word, "has-files"))
    tool->has_files = true;
  else if (g_str_equal(word, "sandbox"))
    tool->isolation = OXO_ISOLATION_SANDBOX;
  return true;
}

static bool parse(OxoTool *tool, int argc, char **argv, GError **error)
{
  if (argc < 2)
    return OXO_THROW(error, INVALID_ARGS, NOT_BY_HAND);
  tool->spec_text = argv[1];
  tool->spec = oxo_spec_parse(tool->spec_text, error);
  if (tool->spec == NULL)
    return false;
  for (int i = 2; i < argc; i++)
    if (!parse_word(tool, argv[i], error))
      return false;
  if (tool->spec->has_isolation && tool->spec->isolation == OXO_ISOLATION_SANDBOX)
    tool->isolation = OXO_ISOLATION_SANDBOX;
  if (!oxo_spec_has_path(tool->spec))
    return OXO_THROW(error, INVALID_ARGS, NOT_BY_HAND);
  return true;
}

int oxo_tools_main(int argc, char **argv)
{
  OxoTool tool = {.argv = argv,
                  .seed = 1,
                  .move_time = OXO_DEFAULT_MOVE_TIME,
                  .memory = OXO_DEFAULT_MEMORY,
                  .isolation = OXO_ISOLATION_PROCESS};
  g_autoptr(GError) error = NULL;
  int status = EXIT_USAGE;

  oxo_installed_games_serve();
  if (!parse(&tool, argc, argv, &error))
    (void) fprintf(stderr, "%s\n", error->message);
  else if (g_str_equal(argv[0], "debug"))
    status = debug(&tool);
  else
    status = check(&tool, g_str_equal(argv[0], "name"));

  g_clear_pointer(&tool.files, g_ptr_array_unref);
  oxo_spec_free(tool.spec);
  oxo_process_tree_kill(NULL);
  return status;
}
