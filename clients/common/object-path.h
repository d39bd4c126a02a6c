/* Where the daemon and its objects are on the bus. */
#pragma once

#include <stdint.h>

#define BUS_NAME "org.oxod.Oxo1"
#define OBJECT_PATH_ROOT "/org/oxod/Oxo1"
#define OBJECT_PATH_SCOREBOARD OBJECT_PATH_ROOT "/scoreboard"

char *object_path_of_game(uint64_t id);
char *object_path_of_match(uint64_t id);

/* The id in a game's or a match's path. */
uint64_t object_path_id(const char *path);
