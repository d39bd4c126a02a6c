/* The real programs on a private bus, with folders of their own. One rig is up at a time.
 * Arguments and replies are written in GVariant's text form, and typed by the interface XML.
 * Whatever fails here ends the test, and gives the test's own file and line. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

#define ROOT "/org/oxod/Oxo1"
#define SCORES ROOT "/scoreboard"
/* U+202E, which reverses the text after it. A string literal may not hold it. */
#define RIGHT_TO_LEFT ((const char[]){'\342', '\200', '\256', '\0'})
#define U64 "%" G_GUINT64_FORMAT

typedef struct {
  char *folder; /* the working folder, and the home of all the XDG folders */
  char *address;
  GSubprocess *bus, *daemon;
  GDBusConnection *connection;
  GPtrArray *signals; /* each as "path Name (arguments)", in the order on the wire */
  guint subscription;
  GPtrArray *values;
} Rig;

extern Rig rig;

/* rig_up() starts a bus, and rig_start() a daemon on it, whose own words `prefix` may precede. */
void rig_init(int *argc, char ***argv);
void rig_up(void);
void rig_down(void);
void rig_start(void);
void rig_start_under(const char *prefix);
/* After SIGTERM the daemon must have ended well. The second also waits until no process is left. */
void rig_kill(int signal);
void rig_stop(int signal);
int rig_pid(void);
GDBusConnection *rig_connect(void);

/* A test that runs on a new rig; in the second, the test starts the daemon. */
void add_test(const char *name, GTestFunc func);
void add_bare_test(const char *name, GTestFunc func);
/* The same for one row of a table, as the test GROUP/NAME. `func` is given `data`. */
void add_case(const char *group, const char *name, GTestDataFunc func, const void *data);
void add_bare_case(const char *group, const char *name, GTestDataFunc func, const void *data);
/* For a test that this machine cannot run at all. */
void rig_skip(const char *reason) G_GNUC_NORETURN;

/* All that these return lives until rig_down(), or rig_forget(). */
const char *text(const char *format, ...) G_GNUC_PRINTF(1, 2);
GVariant *keep(GVariant *value); /* takes a reference, which may be NULL */
void rig_forget(void);
const char *built(const char *name);
const char *source(const char *name);
const char *slurp(const char *path); /* "" if it is missing */
void spit(const char *path, const char *contents);
void settings(const char *contents);
void install_plugin(const char *name, const char *as);

/* `method` is as "Game.Play". call() returns a reply's only value, or else the whole tuple. */
GVariant *try_call(const char *path, const char *method, const char *arguments, GError **error);
GVariant *call(const char *path, const char *method, const char *arguments);
void send_call(GDBusConnection *from, const char *path, const char *method,
               const char *arguments); /* and forget it */

/* A call whose reply is taken later. Calls reach the daemon in the order they are begun in. */
typedef struct Pending Pending;
Pending *begin_call(const char *path, const char *method, const char *arguments);
/* As begin_call(), from a connection of its own. */
Pending *begin_other_call(const char *path, const char *method, const char *arguments);
Pending *begin_call_with(const char *path, const char *method, GVariant *arguments);
void send_call_with(const char *path, const char *method, GVariant *arguments); /* and forget it */
bool has_ended(const Pending *pending);
GVariant *end_call(Pending *pending); /* as call() returns it */
/* While the daemon is held, calls pile up. It then finds them all at once. */
void rig_hold(void);
void rig_release(void);
/* Ends both, and checks that the first was answered while the second was still being worked on. */
#define assert_overtakes(quick, slow) check_overtakes(G_STRLOC, quick, slow)
void check_overtakes(const char *where, Pending *quick, Pending *slow);

const char *show(GVariant *value);
const char *property(const char *path, const char *name);
GVariant *item(GVariant *array, size_t index);
/* These fail if the key is missing, or has another kind of value. */
GVariant *entry(GVariant *dictionary, const char *key);
uint64_t number(GVariant *dictionary, const char *key);
double double_of(GVariant *dictionary, const char *key);
/* For a key that may be missing: its value or NULL; and that as text, or "". */
GVariant *value_of(GVariant *dictionary, const char *key);
const char *field(GVariant *dictionary, const char *key);
const char *error_of(const char *path, const char *method,
                     const char *arguments); /* "Name: message" */

const char *new_game(const char *x, const char *o, const char *rules, const char *options);
const char *new_match(const char *players, const char *rules, const char *options);
GVariant *finish_game(const char *game);   /* its record */
GVariant *finish_match(const char *match); /* its report */
void play(const char *game, const char *moves);
const char *moves_of(const char *match);  /* of all its games, a line each */
GVariant *plugin_named(const char *name); /* once it has loaded, or failed to */
void await_plugin_error(const char *name, const char *pattern);
const char *rogue(const char *options);
const char *thinker(const char *name, const char *options); /* see plugins/thinker.c */
const char *engine(const char *quirk);
/* The engine FOLDER/run: a shell script that runs `commands`, and then an ordinary engine. */
const char *script_engine(const char *folder, const char *commands);
/* A size that is there only to take time. Under a sanitizer a tenth of it takes as long. */
#ifdef PRODUCT_IS_SANITIZED
#define SLOW_SIZE(size) ((size) / 10)
#else
#define SLOW_SIZE(size) (size)
#endif
const char *many_bots(unsigned count);  /* as new_match() takes players */
const char *json_games(unsigned count); /* a text to import */

/* Before the daemon starts: a scoreboard of p1, p2…, each of whom has met the next and two others.
 */
void fill_scoreboard(unsigned n_players);

/* Runs a shell command with the build on its PATH. Returns stdout and stderr together. */
const char *shell(int status, const char *command);
GSubprocess *spawn_shell(const char *command); /* with a pipe from its stdout */

/* The daemon's descendants, zombies too; and its open descriptors. */
unsigned count_processes(void);
unsigned count_descriptors(void);
bool has_orphans(void); /* once the daemon has ended */
typedef enum {
  DAEMON,
  RUNNERS,
  BOTS, /* and all that those have started */
} Generation;
void signal_generation(Generation generation, int signal);
uint64_t store_kibibytes(void); /* the room that the database and its log take */
/* The start of a command that runs the rest as root of namespaces in which it may mount. */
#define IN_NAMESPACE "unshare -rm bash -ec "
/* The start of one whose programs have 256 MiB. A sanitizer needs far more than that for itself. */
#ifdef PRODUCT_IS_SANITIZED
#define CAP_MEMORY ""
#else
#define CAP_MEMORY "ulimit -d 262144; "
#endif
/* The start of one that runs the rest as a Flatpak app would: with other mounts, and that file. */
#define IN_FLATPAK                                                                                 \
  "bwrap --ro-bind /usr /usr --ro-bind-try /bin /bin --ro-bind-try /lib /lib --ro-bind-try "       \
  "/lib64 /lib64 --ro-bind /etc /etc "                                                             \
  "--proc /proc --dev /dev --tmpfs /tmp --ro-bind \"$BUILD\" \"$BUILD\" --bind . \"$PWD\" "        \
  "--ro-bind bus.conf /.flatpak-info "
/* A size from /proc/PID/status. The second gives 0 for a process that has ended. */
uint64_t status_of(int pid, const char *key);
uint64_t status_while_alive(int pid, const char *key);

/* For what sends no event: looks again every few milliseconds, and fails after a long time. */
bool keep_waiting(int64_t since);
#define UNTIL(condition)                                                                           \
  for (int64_t since_ = g_get_monotonic_time(); !(condition);)                                     \
    if (!keep_waiting(since_))                                                                     \
  FAIL("never true: %s", #condition)

/* Stops noting signals, for what sends too many. */
void rig_go_deaf(void);
unsigned count_signals(const char *pattern);

/* Ends the test with a message, which should say what was wanted. */
#define FAIL(...) (rig_note_place(G_STRLOC), rig_fail(__VA_ARGS__))

/* Exact values, as show() prints them. assert_field() fails if the key is missing. */
#define assert_text(actual, wanted) check_text(G_STRLOC, #actual, actual, wanted)
#define assert_field(dictionary, key, wanted) check_field(G_STRLOC, dictionary, key, wanted)
#define assert_lacks(dictionary, key) check_lacks(G_STRLOC, dictionary, key)
#define assert_property(path, name, wanted) check_text(G_STRLOC, name, property(path, name), wanted)
/* Each `pattern` is a glob, for text with parts that vary or do not matter. */
#define assert_like(actual, pattern) check_like(G_STRLOC, actual, pattern)
#define assert_reply(path, method, arguments, pattern)                                             \
  assert_like(show(call(path, method, arguments)), pattern)
#define assert_refused(path, method, arguments, pattern)                                           \
  assert_like(error_of(path, method, arguments), pattern)
#define assert_signals(pattern, count) check_signals(G_STRLOC, pattern, count)

/* What those macros call. */
void rig_note_place(const char *where);
void rig_fail(const char *format, ...) G_GNUC_PRINTF(1, 2) G_GNUC_NORETURN;
void check_text(const char *where, const char *what, const char *actual, const char *wanted);
void check_field(const char *where, GVariant *dictionary, const char *key, const char *wanted);
void check_lacks(const char *where, GVariant *dictionary, const char *key);
void check_like(const char *where, const char *actual, const char *pattern);
void check_signals(const char *where, const char *pattern, unsigned wanted);

/* In a test, each function that can fail first notes where it was called from. */
#ifndef RIG_ITSELF
#define FROM_HERE(invocation) (rig_note_place(G_STRLOC), invocation)
#define call(...) FROM_HERE(call(__VA_ARGS__))
#define end_call(...) FROM_HERE(end_call(__VA_ARGS__))
#define entry(...) FROM_HERE(entry(__VA_ARGS__))
#define error_of(...) FROM_HERE(error_of(__VA_ARGS__))
#define double_of(...) FROM_HERE(double_of(__VA_ARGS__))
#define fill_scoreboard(...) FROM_HERE(fill_scoreboard(__VA_ARGS__))
#define finish_game(...) FROM_HERE(finish_game(__VA_ARGS__))
#define finish_match(...) FROM_HERE(finish_match(__VA_ARGS__))
#define install_plugin(...) FROM_HERE(install_plugin(__VA_ARGS__))
#define item(...) FROM_HERE(item(__VA_ARGS__))
#define moves_of(...) FROM_HERE(moves_of(__VA_ARGS__))
#define new_game(...) FROM_HERE(new_game(__VA_ARGS__))
#define new_match(...) FROM_HERE(new_match(__VA_ARGS__))
#define number(...) FROM_HERE(number(__VA_ARGS__))
#define play(...) FROM_HERE(play(__VA_ARGS__))
#define plugin_named(...) FROM_HERE(plugin_named(__VA_ARGS__))
#define property(...) FROM_HERE(property(__VA_ARGS__))
#define rig_kill(...) FROM_HERE(rig_kill(__VA_ARGS__))
#define rig_start(...) FROM_HERE(rig_start(__VA_ARGS__))
#define rig_start_under(...) FROM_HERE(rig_start_under(__VA_ARGS__))
#define rig_stop(...) FROM_HERE(rig_stop(__VA_ARGS__))
#define script_engine(...) FROM_HERE(script_engine(__VA_ARGS__))
#define shell(...) FROM_HERE(shell(__VA_ARGS__))
#define status_of(...) FROM_HERE(status_of(__VA_ARGS__))
#endif
