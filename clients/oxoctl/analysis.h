/* Asking a bot about one position. */
#pragma once

#include "oxoctl/ctl.h"

#define ANALYSIS_BOT_FLAG                                                                          \
  {                                                                                                \
    .name = "bot", .value = "BOT", .help = "Ask this bot in place of the solver"                   \
  }

/* Returns the dictionary from Manager.Analyze. `bot` and `milliseconds` are only defaults, for
 * --bot and --move-time. */
GVariant *analysis_ask(Ctl *ctl, const char *rules, const char *moves, const char *bot,
                       uint64_t milliseconds, GError **error);
