/* Which games the user may play, and which was shown last. It is kept in a file that only the user
 * can read, and not with the settings, since a seat's path is a secret. */
#pragma once

#include <stdbool.h>

/* Whether the game was started here with no seats, so that any window may move for its people. */
bool rights_own_game(const char *game);
void rights_add_own_game(const char *game);

bool rights_have_seat(const char *game);
void rights_add_seat(const char *game, const char *seat);

/* The newest of the user's seats that no window has; or NULL. It is this window's until it is given
 * back, which frees it. */
char *rights_take_seat(const char *game);
void rights_give_back_seat(char *seat);

/* NULL if there is none. */
char *rights_last_game(void);
void rights_set_last_game(const char *game);
