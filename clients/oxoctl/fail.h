/* oxoctl's own errors, whose code is the exit status. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
  EXIT_REFUSED = 1,
  EXIT_USAGE = 2,
  EXIT_NO_DAEMON = 3,
  EXIT_UNWANTED = 4 /* a result that --fail-on names */
};

#define FAIL_ERROR (fail_error_quark())
GQuark fail_error_quark(void);

/* Each sets the error and gives false or NULL, as in `return FAIL(error, USAGE, "...")`. */
#define FAIL(error, status, ...) (g_set_error(error, FAIL_ERROR, EXIT_##status, __VA_ARGS__), false)
#define FAIL_NULL(error, status, ...)                                                              \
  (g_set_error(error, FAIL_ERROR, EXIT_##status, __VA_ARGS__), NULL)

/* For when all has been said already: an error with no message is not printed. */
#define FAIL_QUIETLY(error, status) FAIL(error, status, "%s", "")

/* The exit status for an error of any domain. */
int fail_exit_status(const GError *error);
