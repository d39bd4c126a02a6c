/* Running out of file descriptors. GLib aborts on that in places, and elsewhere it would pass for
 * a missing file, so it is looked for beforehand. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Fails with FAILED unless a few more could be opened now. */
bool oxo_spare_fds_check(GError **error);
