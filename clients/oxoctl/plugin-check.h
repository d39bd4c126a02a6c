/* `oxoctl plugin check`: has oxod-runner try plugins and engines. */
#pragma once

#include "oxoctl/ctl.h"

/* For one file it shows each check, and for several one summary. It fails unless all have passed.
 */
bool plugin_check(Ctl *ctl, char **files, GError **error);
