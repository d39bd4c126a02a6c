/* oxo-board: play, review and watch oxod's games. It is a client of the bus, and holds no rules. */
#pragma once

#include <gio/gio.h>

/* NULL, after a message, if its settings are not installed. */
GApplication *application_new(void);
