/* What the app remembers; data/org.oxod.Board.gschema.xml has the keys. */
#pragma once

#include <gio/gio.h>

/* Borrowed. NULL if the schema is not installed. */
GSettings *settings_get(void);

/* The names under which the user and a friend at the same computer play. They differ. */
char *settings_own_name(void);
char *settings_friend_name(void);
