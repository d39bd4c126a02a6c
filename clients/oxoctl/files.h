/* Text files as people really save them. */
#pragma once

#include "oxoctl/ctl.h"

/* The whole of a file, or of stdin for "-", as UTF-8 with no byte-order mark. */
char *text_file_read(const char *path, GError **error);

typedef struct {
  GPtrArray *openings;
  GArray *lines; /* uint64_t: where each one is in the file */
} Openings;

/* One opening a line. Comments, blank lines and a title are skipped; the daemon judges the rest. */
bool openings_read(Openings *openings, const char *path, GError **error);
void openings_clear(Openings *openings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Openings, openings_clear)

/* Turns "Line 3: …" from the daemon, where `word` is "Line ", into "path:3: …". `lines`, if it is
 * not NULL, has the file's own line for each number. Any other error just gets the path. */
void text_file_locate_error(GError *error, const char *path, const char *word, const GArray *lines);

/* What a file's extension says, in lower case; "" if there is no extension, or no file. */
const char *output_format_named_by(const char *path);
/* One of `formats`, from --format, --json or --output, and else the first. */
const char *output_choose_format(const Ctl *ctl, const char *const *formats, GError **error);

/* Standard output if `path` is NULL. Else the file appears, whole, only at output_close(). */
typedef struct {
  FILE *file;
  char *path, *temporary;
} Output;

bool output_open(Output *output, const char *path, GError **error);
bool output_close(Output *output, GError **error);
void output_clear(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

/* One of oxoctl's own files. */
GString *resource_read(const char *name);
