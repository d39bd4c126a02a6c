/* --fail-on: the results of a match that make oxoctl exit with 4, as in CI. Without that flag, each
 * of these succeeds. */
#pragma once

#include "oxoctl/report/report.h"

/* Fails if the list has a word that is not known. */
bool fail_on_check_list(const Ctl *ctl, GError **error);

/* Fails if it names a verdict, and the match has no SPRT to give one. */
bool fail_on_check_sprt(const Ctl *ctl, bool has_sprt, GError **error);

bool fail_on_judge(const Ctl *ctl, const Report *report, GError **error);
