/* Paths as they were typed. */
#pragma once

/* Expands a leading ~/, which a shell leaves alone after "=" or ":". */
char *path_expand_home(const char *path);

/* The same, and made absolute: the daemon has another working folder. */
char *path_make_absolute(const char *path);
