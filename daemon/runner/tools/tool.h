/* What `oxoctl plugin check` and `oxoctl debug` ask of the runner, and what those tools share. */
#pragma once

#include "protocol/messages.h"

typedef struct {
  char **argv;           /* that it was started with, from the tool's name on */
  const char *spec_text; /* with an absolute path */
  OxoSpec *spec;
  GPtrArray *files; /* those of a plugin's options, once they are found; else NULL */
  bool has_files;   /* its spec has their paths already, so the plugin need not be asked */
  const char *rules, *moves, *wrapper; /* or NULL */
  uint64_t seed, move_time, memory;
  OxoIsolation isolation;
} OxoTool;

/* The bot, with a margin that forgives it up to two seconds more than `move_time`. */
OxoBot oxo_tool_model(const OxoTool *tool, uint64_t move_time);

/* Makes a bot from a model and the tool's spec, to play these rules. */
OxoBot *oxo_tool_bot(const OxoTool *tool, const OxoBot *model, const OxoRules *rules,
                     GError **error);

/* Reads a plugin's descriptor, in a process of its own. */
OxoProfile *oxo_tool_describe(OxoBot *bot, GError **error);

/* Prints "ok", "note" or "FAIL", the check's name and the text; more lines are indented. */
void oxo_tool_report(const char *verdict, const char *check, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
