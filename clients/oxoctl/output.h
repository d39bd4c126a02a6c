/* Where --output goes, and in what format. */
#pragma once

#include "oxoctl/ctl.h"

typedef struct {
  FILE *file;
  char *path;
  char *temporary; /* what is being written, until it is renamed to `path`; or NULL */
} Output;

/* Standard output if `path` is NULL or "-". A pipe or a device is written as it is. An ordinary
 * file appears, whole, only at output_close(). */
bool output_open(Output *output, const char *path, GError **error);
bool output_close(Output *output, GError **error);
void output_clear(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

/* Whether it is a folder, or ends with a slash. `path` may be NULL. */
bool output_names_folder(const char *path);

/* What a file's extension says, in lower case; "" if there is no extension, or `path` is NULL. */
const char *output_format_named_by(const char *path);

/* One of `formats`, from --format, --json or --output, and else the first. */
const char *output_choose_format(const Ctl *ctl, const char *const *formats, GError **error);
