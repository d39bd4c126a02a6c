/* oxoctl's frame: a verb, its flags, and the bus. Each verb is a file that defines one Verb. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define BUS_NAME "org.oxod.Oxo1"
#define OBJECT_PATH_ROOT "/org/oxod/Oxo1"
#define OBJECT_PATH_SCOREBOARD OBJECT_PATH_ROOT "/scoreboard"
#define U64 "%" G_GUINT64_FORMAT

/* An error of oxoctl's own has the exit status as its code. With no message it is not printed. */
#define CTL_ERROR (ctl_error_quark())
GQuark ctl_error_quark(void);
enum {
  EXIT_REFUSED = 1,
  EXIT_USAGE = 2,
  EXIT_NO_DAEMON = 3
};
#define FAIL(error, status, ...) (g_set_error(error, CTL_ERROR, EXIT_##status, __VA_ARGS__), false)
#define FAIL_NULL(error, status, ...)                                                              \
  (g_set_error(error, CTL_ERROR, EXIT_##status, __VA_ARGS__), NULL)
#define FAIL_QUIETLY(error) FAIL(error, REFUSED, "%s", "")

typedef struct {
  const char *name;
  char letter;
  const char *value; /* what it takes, as --help shows it; NULL for nothing */
  const char *help;
} Flag;

/* The groups of flags that verbs share. */
enum {
  TAKES_JSON = 1 << 0,
  TAKES_RULES = 1 << 1,
  TAKES_GAME_OPTIONS = 1 << 2,
  TAKES_MATCH_OPTIONS = 1 << 3,
  TAKES_SEARCH_OPTIONS = 1 << 4,
};

/* What its arguments are, for completion. */
typedef enum {
  ARG_NONE,
  ARG_GAME,
  ARG_MATCH,
  ARG_PLAYER,
  ARG_BOT,
  ARG_FILE,
  ARG_RULES
} ArgKind;

typedef struct Private Private;
typedef struct Verb Verb;

typedef struct {
  const Verb *verb;
  char **args;
  unsigned n_args;
  GHashTable *flags;
  bool json;
  bool is_private;
  char *private_folder; /* or NULL */
  Private *private;
  GDBusConnection *bus;
  bool interrupted;
} Ctl;

struct Verb {
  const char *name, *usage, *summary;
  bool (*run)(Ctl *ctl, GError **error);
  unsigned min_args, max_args;
  ArgKind args;
  unsigned takes;
  const Flag *flags; /* its own, ending with one that has no name; or NULL */
};

#define ANY_NUMBER G_MAXUINT
extern const Verb *const verbs[];

/* flags.c */
GArray *flags_of(const Verb *verb); /* every Flag that it takes */
bool flags_parse(Ctl *ctl, char **words, GError **error);
const char *flags_get(const Ctl *ctl, const char *name); /* NULL if it was not given */
const char *flags_get_or(const Ctl *ctl, const char *name, const char *fallback);
bool flags_to_options(const Ctl *ctl, GVariantDict *options, GError **error);
/* Makes the daemon's refusal of a flag's value the wrong usage that it is. */
void flags_claim_error(const Ctl *ctl, GError *error);
/* A shell leaves ~/ alone after "=" or ":". */
char *path_expand_home(const char *path);
bool duration_parse(const char *what, const char *text, uint64_t *milliseconds, GError **error);
/* Say so if a value is taken in a way that would surprise whoever typed it. `taken` is the rules as
 * the daemon names them. */
void duration_warn_if_tiny(const char *what, const char *text);
void flags_warn_of_long_line(const Ctl *ctl, const char *taken);

/* players.c: makes a path absolute; with `must_be_bot`, adds a missing prefix. */
char *players_spec(Ctl *ctl, const char *text, bool must_be_bot);
/* The same for a bot that oxod-runner is to run, which needs its path even if it is installed. */
char *players_trial_spec(Ctl *ctl, const char *text, GError **error);
/* "bot:" or "engine:", if a player's name starts with one; else NULL. */
const char *bot_prefix(const char *text);
/* The plugins; and from any array of dictionaries, the one with this `name`, or NULL. */
GVariant *manager_list_plugins(Ctl *ctl, GError **error);
GVariant *dict_find_named(GVariant *plugins, const char *name);

/* bus.c. A call connects if need be, runs the main context meanwhile, and gives up at Ctrl-C.
 * `method` is as "Game.Play". bus_call_one() returns the reply's only value. */
bool bus_connect(Ctl *ctl, GError **error);
void bus_disconnect(Ctl *ctl);
GVariant *bus_call(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                   GError **error);
GVariant *bus_call_one(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                       GError **error);
/* `fd` goes with it, as the handle 0. */
GVariant *bus_call_with_fd(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                           int fd, GError **error);
bool bus_call_void(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                   GError **error);
GVariant *bus_get_properties(Ctl *ctl, const char *path, const char *interface, GError **error);
/* From an id or "last". */
char *manager_find_game(Ctl *ctl, const char *text, GError **error);
char *manager_find_match(Ctl *ctl, const char *text, GError **error);
char *path_of(const char *kind, uint64_t id);
uint64_t object_path_id(const char *path);
bool manager_last_sequence(Ctl *ctl, uint64_t *sequence, GError **error);
/* Calls `func` on each item of ListGames or ListMatches, page after page. */
typedef bool (*ItemFunc)(Ctl *ctl, GVariant *item, void *data, GError **error);
bool manager_for_each(Ctl *ctl, const char *method, GVariant *filter, ItemFunc func, void *data,
                      GError **error);
/* Writes every game of a match. */
bool manager_write_match_games(Ctl *ctl, uint64_t match, const char *format, FILE *out,
                               GError **error);
/* Runs the main context until `*flag` is set, the time is up, or Ctrl-C. `flag` may be NULL. */
void ctl_pause(Ctl *ctl, unsigned milliseconds, const bool *flag);

/* private.c */
Private *private_start(const char *folder, GDBusConnection **bus, GError **error);
void private_stop(Private *private);
/* How a later command would reach the same store; or NULL if that will be gone. */
char *ctl_command_for_later(const Ctl *ctl);

/* programs.c: oxod and oxod-runner; and how to run one in the foreground, or for its output. */
char *program_path(const char *name);
bool program_run(const char *const *argv, char **output, int *status, GError **error);

/* complete.c: prints what could stand in place of the last word. */
void complete_print(Ctl *ctl, char **words);
