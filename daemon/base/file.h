/* Whole files: what tells one from another, and one version from the next; and removing them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Text that changes whenever the file does; NULL, with errno set, if it is not there. */
char *oxo_file_stamp(const char *path);

/* Its name without its folder and its last extension, fit to be part of a player's name. */
char *oxo_file_stem(const char *path);

/* Fails with BAD_BOT unless it is an ordinary file, and small enough to be read whole. */
bool oxo_file_check(const char *path, GError **error);

/* The SHA-256 of such a file, in hexadecimal. */
char *oxo_file_hash(const char *path, GError **error);

/* Removes what it can of a folder and all that is under it. It follows no link, and stays on one
 * file system. */
void oxo_file_remove_tree(const char *path);
