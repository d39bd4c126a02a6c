/* What SQLite does not watch: whether the database's files are still there, and room for them.
 *
 * Deleting is itself a write, so on a full disk nothing could be freed. A file of empty blocks,
 * the reserve, is kept beside the database, and is given up when a deletion needs the room. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct OxoFiles OxoFiles;

/* Notes which files the database at this path and its log are. Both must be open already. */
OxoFiles *oxo_files_new(const char *database);
void oxo_files_free(OxoFiles *files);

/* Fails if either has been deleted or replaced since. */
bool oxo_files_check_in_place(const OxoFiles *files, GError **error);

/* Makes the reserve fit a log of this size, if the disk has room to spare. */
void oxo_files_keep_reserve(OxoFiles *files, uint64_t log_bytes);

/* Frees the reserve's room. False if there is no reserve. */
bool oxo_files_spend_reserve(OxoFiles *files);

/* Sets aside for the log what little room there is, before a listener can fill it. */
void oxo_files_give_room_to_log(OxoFiles *files);

/* Whether the disk is nearly full, or the reserve is spent and has not been made again. */
bool oxo_files_are_short_of_room(const OxoFiles *files);
