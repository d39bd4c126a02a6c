#include "runner/tools/tool.h"

#include "base/process-tree.h"
#include "base/text.h"

#define FORGIVEN_MS 2000
#define EXIT_USAGE 2

OxoBot oxo_tool_model(const OxoTool *tool, uint64_t move_time)
{
  return (OxoBot){.isolation = tool->isolation,
                  .name = "bot",
                  .path = tool->spec->target,
                  .control = {.move_time = move_time, .margin = FORGIVEN_MS},
                  .start_time = OXO_DEFAULT_START_TIME,
                  .memory = tool->memory,
                  .threads = 1};
}

void oxo_tool_report(const char *verdict, const char *check, const char *format, ...)
{
  g_autoptr(GString) text = g_string_new(NULL);
  va_list args;

  va_start(args, format);
  g_string_vprintf(text, format, args);
  va_end(args);
  g_string_replace(text, "\n", "\n      ", 0);
  printf("%-4s  %s: %s\n", verdict, check, text->str);
  (void) fflush(stdout);
}

/* With `only_name`, prints the plugin's kind and name and no more. */
static int check(const OxoTool *tool, bool only_name)
{
  OxoBot model = oxo_tool_model(tool, 0);
  g_autoptr(OxoBot) bot = oxo_bot_new(&model, tool->spec);
  g_autoptr(GVariant) profile = NULL;
  g_autoptr(GError) error = NULL;
  const char *name, *noun;
  uint32_t kind;

  if (bot->kind == OXO_PLAYER_ENGINE)
    return oxo_check_strategy(tool);
  if ((profile = oxo_driver_probe(bot, "", OXO_DEPTH_DESCRIBE, &error)) == NULL) {
    oxo_tool_report("FAIL", "loads", "%s: %s", bot->path, error->message);
    return EXIT_FAILURE;
  }
  g_variant_get_child(profile, 0, "u", &kind);
  g_variant_get_child(profile, 1, "&s", &name);
  noun = kind == OXO_KIND_LISTENER ? "listener" : "strategy";
  if (!oxo_text_is_word(name))
    return EXIT_FAILURE;
  if (only_name)
    return printf("%s %s\n", noun, name) > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
  oxo_tool_report("ok", "loads", "the %s '%s'", noun, name);
  return kind == OXO_KIND_LISTENER ? oxo_check_listener(tool) : oxo_check_strategy(tool);
}

/* ROLE SPEC [KEY=VALUE…] */
static bool parse(OxoTool *tool, char **words, GError **error)
{
  OxoRules rules;

  tool->spec_text = *words++;
  if ((tool->spec = oxo_spec_parse(tool->spec_text, error)) == NULL)
    return false;
  for (; *words != NULL && *error == NULL; words++) {
    const char *value = strchrnul(*words, '=');

    value += *value != '\0';
    if (g_str_has_prefix(*words, "rules=") && oxo_rules_parse(value, &rules, error))
      tool->rules = value;
    else if (g_str_has_prefix(*words, "moves="))
      tool->moves = value;
    else if (g_str_has_prefix(*words, "wrapper="))
      tool->wrapper = value;
    else if (g_str_has_prefix(*words, "seed="))
      oxo_text_parse_count("seed", NULL, value, 0, G_MAXUINT64, &tool->seed, error);
    else if (g_str_has_prefix(*words, "move-time="))
      oxo_text_parse_count("move-time", "ms", value, 0, OXO_MAX_TIME, &tool->move_time, error);
    else if (g_str_has_prefix(*words, "memory="))
      oxo_text_parse_count("memory", "MiB", value, 0, OXO_MAX_MEMORY, &tool->memory, error);
    else if (g_str_equal(*words, "sandbox"))
      tool->isolation = OXO_ISOLATION_SANDBOX;
  }
  return *error == NULL;
}

int oxo_tool_main(int argc, char **argv)
{
  OxoTool tool = {.seed = 1,
                  .move_time = OXO_DEFAULT_MOVE_TIME,
                  .memory = OXO_DEFAULT_MEMORY,
                  .isolation = OXO_ISOLATION_PROCESS};
  g_autoptr(GError) error = NULL;
  int status = EXIT_USAGE;

  if (argc < 2 || !parse(&tool, argv + 1, &error) || !oxo_spec_has_path(tool.spec))
    (void) fprintf(stderr, "%s\n",
                   error != NULL ? error->message
                                 : "oxod-runner is started by oxod and oxoctl, not by hand");
  else if (g_str_equal(argv[0], "debug"))
    status = oxo_debug(&tool);
  else
    status = check(&tool, g_str_equal(argv[0], "name"));
  oxo_spec_free(tool.spec);
  oxo_process_tree_kill(NULL);
  return status;
}
