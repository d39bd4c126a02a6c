/* A set-up file is a key file with one group, [match]. Its keys are `players`, the flags of `oxoctl
 * match` that say what is played, and `opening-list`, which has the openings themselves. */
#pragma once

#include "oxoctl/report/report.h"

typedef struct {
  char *folder;    /* the file's, from which its relative paths go */
  char **players;  /* or NULL */
  char **openings; /* or NULL */
} SetupFile;

/* Sets each flag that the file has and that was not given. */
bool setup_file_read(Ctl *ctl, SetupFile *setup, const char *path, GError **error);
void setup_file_clear(SetupFile *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SetupFile, setup_file_clear)

/* Its players as specs for the daemon. */
char **setup_file_specs(Ctl *ctl, const SetupFile *setup, GError **error);

/* Writes the file that gives a match's games again. */
bool setup_file_write(Ctl *ctl, const Report *report, FILE *out, GError **error);
