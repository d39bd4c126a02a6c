/* Running oxod and oxod-runner. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* An oxoctl that is run from its build folder uses that build's programs. */
char *program_path(const char *name);

/* Runs a program to its end, in the foreground. If `output` is not NULL, it gets what the program
 * printed. `status` gets the exit status, or minus the number of the signal that killed it. */
bool program_run(const char *const *argv, char **output, int *status, GError **error);
