/* Whose fault it is that a bot's process has ended. */
#pragma once

#include "protocol/bot.h"

/* From now on, a death that may have come from outside is blamed only after a wait. When a whole
 * job is ended its bots may be signalled first, and that gives the runner and the daemon time to go
 * too, so that nothing is scored. */
void oxo_blame_slowly(void);

/* An OXO_FAULT. `status` is an exit status, or minus a signal's number. */
GError *oxo_blame_death(const OxoBot *bot, int status);

/* A file that the kernel will not run is a BAD_BOT, unlike lack of room. Neither loses a game. */
GError *oxo_blame_spawn(const GError *cause);
GError *oxo_blame_exec(const OxoBot *bot, int number);
