/* The files that `oxoctl import` is given, and their way to the daemon. */
#pragma once

#include "oxoctl/ctl.h"

/* The arguments, each folder replaced by the game files in it and below it, in order of name. */
GPtrArray *game_files_list(const Ctl *ctl, GError **error);

/* The bytes of a file; 0 if that is not known. */
uint64_t game_files_size(const char *path);

/* Has the daemon import a file, and returns ImportFile's summary. "-" is stdin. A pipe is first
 * copied to a temporary file, and what gzip has compressed is unpacked into one. A floating
 * `options` is consumed. An error does not name the file. */
GVariant *game_files_send(Ctl *ctl, const char *path, GVariant *options, GError **error);
