/* Training samples, which the daemon makes a page at a time. */
#pragma once

#include "oxoctl/manager.h"

/* Writes those of the match's games; or if it is 0, of the games that the command names. `format`
 * is as ExportSamples takes it. If `out` fails, that is left for the caller to find. */
bool samples_write(Ctl *ctl, const MatchGames *games, const char *format, FILE *out,
                   GError **error);
