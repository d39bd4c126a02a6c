/* What a verb declares. Parsing, --help, completion and the man page all follow from it. */
#pragma once

#include "oxoctl/ctl.h"

#define VERB_ANY_NUMBER G_MAXUINT

/* The groups of flags that verbs share; shared-flags.c has their members. */
enum {
  TAKES_JSON = 1 << 0,
  TAKES_RULES = 1 << 1,
  TAKES_GAME_OPTIONS = 1 << 2,
  TAKES_MATCH_OPTIONS = 1 << 3,
  TAKES_SEARCH_OPTIONS = 1 << 4,
  TAKES_LIVE = 1 << 5,
  TAKES_FAIL_ON = 1 << 6,
  TAKES_TUNE_OPTIONS = 1 << 7,
  TAKES_ANY_OPTIONS =
      TAKES_GAME_OPTIONS | TAKES_MATCH_OPTIONS | TAKES_SEARCH_OPTIONS | TAKES_TUNE_OPTIONS,
};

/* Some names of a `value` have a meaning. A "TIME" may have a unit, and a "FILE" may start with ~/.
 * "FILE", "RULES", "BOT" and "MATCH" are completed. */
typedef struct {
  const char *name;
  char letter;       /* its short form; or 0 */
  const char *value; /* what it takes, as --help shows it; NULL for a switch */
  const char *help;
  bool repeats;    /* it may be given several times, and its values are joined by spaces */
  unsigned groups; /* of a shared flag: the TAKES_ groups that it is in */
} Flag;

/* What a verb's arguments are, for completion. Only the name of a file may be other than UTF-8. */
typedef enum {
  ARG_NONE,
  ARG_GAME,
  ARG_MATCH,
  ARG_PLAYER,
  ARG_BOT,
  ARG_FILE,
  ARG_RULES
} ArgKind;

typedef struct Verb {
  const char *name, *usage, *summary;
  bool (*run)(Ctl *ctl, GError **error); /* called with from `min_args` to `max_args` arguments */
  unsigned min_args, max_args;
  ArgKind args;
  unsigned takes;    /* TAKES_ groups */
  const Flag *flags; /* its own, ending with one that has no name; or NULL */
} Verb;
