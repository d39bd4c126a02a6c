/* `oxod --check`: what can be known of an installation without serving. */
#pragma once

#include <stdbool.h>

/* Prints a line for each check, starting "ok: " or "problem: ". True if there is no problem. */
bool oxo_self_check(const char *state);
