/* Text files in the encodings in which people really save them. */
#pragma once

#include <glib.h>

#define TEXT_FILE_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The whole of a file, or of stdin for "-", as UTF-8 with no byte-order mark. */
char *text_file_read(const char *path, GError **error);

/* Turns "Line 3: …" from the daemon, where `word` is "Line ", into "path:3: …". `lines`, if it is
 * not NULL, has the file's own line for each number, as uint64_t. Any other error just gets the
 * path. */
void text_file_locate_error(GError *error, const char *path, const char *word, const GArray *lines);
