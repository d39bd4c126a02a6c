/* Lengths of time as they are typed, such as 500ms or 2s. A bare number is milliseconds, which is
 * the only unit that the daemon knows. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* `flag` is a name for the error, without its dashes. A time above 0 is at least 1 ms. */
bool duration_parse(const char *flag, const char *text, uint64_t *milliseconds, GError **error);

/* Prints a note if a bare number was more likely meant as seconds. `what` is the flag or the
 * option, as it was typed. */
void duration_warn_if_tiny(const char *what, const char *text);
