/* --fail-on: the results of a match that make oxoctl exit with 4, as in CI. Without that flag, each
 * of these succeeds. */
#pragma once

#include "oxoctl/report/report.h"

/* Fails if the list has a word that is not known. */
bool fail_on_check_list(const Ctl *ctl, GError **error);

/* Fails if it names a verdict, and the match has no SPRT to give one. */
bool fail_on_check_sprt(const Ctl *ctl, bool has_sprt, GError **error);

/* The same for a stored match, so that nobody waits for its end to learn this. */
bool fail_on_check_match(Ctl *ctl, const char *path, GError **error);

/* A match that has not finished fails too, but as a refusal: it has no result yet. */
bool fail_on_judge(const Ctl *ctl, const Report *report, GError **error);
