/* The flags of a run, kept as text under their long names. A switch that was given is "true". */
#pragma once

#include "oxoctl/ctl.h"
#include "oxoctl/verb.h"

/* Every Flag that a verb takes: its own, then the shared ones. */
GArray *flags_of(const Verb *verb);

/* Fills in the flags and arguments of `ctl` for its verb, which is the first word. At --help, it
 * prints that and exits. */
bool flags_parse(Ctl *ctl, char **words, GError **error);

bool flags_has(const Ctl *ctl, const char *name);
const char *flags_get(const Ctl *ctl, const char *name); /* NULL if it was not given */
const char *flags_get_or(const Ctl *ctl, const char *name, const char *fallback);

/* Leaves `*count` as it is if the flag was not given. */
bool flags_read_count(const Ctl *ctl, const char *name, uint64_t least, uint64_t most,
                      uint64_t *count, GError **error);

/* Each copies the value, but not the name. The second leaves a flag that was given as it is. */
void flags_set(Ctl *ctl, const char *name, const char *value);
void flags_set_default(Ctl *ctl, const char *name, const char *value);

/* Adds each flag that was given and is one of the daemon's options. */
bool flags_to_options(const Ctl *ctl, GVariantDict *options, GError **error);

/* The reverse: an option's value as it would be typed. It must not be a list. */
char *flags_value_text(GVariant *value);

/* If the daemon refused an option that came from a flag, makes that an error of usage. */
void flags_claim_error(const Ctl *ctl, GError *error);

/* Prints a note if --rules gave no k, and so needs a longer line than was likely meant. `taken` is
 * the rules as the daemon names them. */
void flags_warn_of_long_line(const Ctl *ctl, const char *taken);
