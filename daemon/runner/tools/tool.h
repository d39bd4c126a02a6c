/* What `oxoctl plugin check` and `oxoctl debug` ask of the runner, and what those tools share. */
#pragma once

#include "protocol/bot.h"

typedef struct {
  const char *spec_text; /* with an absolute path */
  OxoSpec *spec;
  const char *rules, *moves, *wrapper; /* or NULL */
  uint64_t seed, move_time, memory;
  OxoIsolation isolation;
} OxoTool;

/* The bot, with a margin that forgives it up to two seconds more than `move_time`. */
OxoBot oxo_tool_model(const OxoTool *tool, uint64_t move_time);

/* Prints "ok", "note" or "FAIL", the check's name and the text; more lines are indented. */
void oxo_tool_report(const char *verdict, const char *check, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
