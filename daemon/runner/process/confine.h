/* The inside of the sandbox: what `oxod-runner confine` takes away before any of a bot's code runs.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets this process's limits and its system call filter, for good. */
bool oxo_confine(unsigned max_tasks, bool may_fork, GError **error);
