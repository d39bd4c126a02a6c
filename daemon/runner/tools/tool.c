#include "runner/tools/tool.h"

#include "host/rules-lookup.h"
#include "runner/drivers/start.h"

#include <stdio.h>

#define FORGIVEN_MS 2000

OxoBot oxo_tool_model(const OxoTool *tool, uint64_t move_time)
{
  return (OxoBot){.isolation = tool->isolation,
                  .name = "bot",
                  .path = tool->spec->target,
                  .files = tool->files != NULL ? (const char **) tool->files->pdata : NULL,
                  .control = {.move_time = move_time, .margin = FORGIVEN_MS},
                  .start_time = OXO_DEFAULT_START_TIME,
                  .memory = tool->memory,
                  .threads = 1};
}

OxoBot *oxo_tool_bot(const OxoTool *tool, const OxoBot *model, const OxoRules *rules,
                     GError **error)
{
  g_autofree char *game = oxo_rules_file(rules, error);
  OxoBot with_game = *model;

  if (game == NULL)
    return NULL;
  with_game.game = game;
  return oxo_bot_new(&with_game, tool->spec);
}

OxoProfile *oxo_tool_describe(OxoBot *bot, GError **error)
{
  OxoRules any_rules;

  oxo_rules_parse("", &any_rules, NULL);
  return oxo_start_probe(bot, &any_rules, OXO_DEPTH_DESCRIBE, error);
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
