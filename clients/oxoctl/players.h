/* Turns a player as it was typed into a spec for the daemon.
 *
 * A bot's spec is a prefix, a target and options: "engine:/bin/eng,depth=3,@move-time=500". Commas
 * part them, and two commas stand for one within a part. What is typed may leave out the prefix,
 * give relative paths or a command line, and give times with units. The daemon takes none of these.
 */
#pragma once

#include "oxoctl/ctl.h"

/* Text with no prefix is a person's name, and is only copied; unless `must_be_bot`. */
char *players_spec(Ctl *ctl, const char *text, bool must_be_bot);

/* That for each of some bots. */
char **players_bot_specs(Ctl *ctl, char **texts);

/* The same for a bot that oxod-runner is to run, which needs its path even if it is installed. */
char *players_trial_spec(Ctl *ctl, const char *text, GError **error);
