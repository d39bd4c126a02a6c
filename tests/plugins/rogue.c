/* A bot that misbehaves as it is told to, and otherwise plays at random.
 *
 * The option `do` names the misdeed. These are done in the callback that `when` names:
 *
 *   segfault, abort, exit   writes "last words" to stderr, and dies so; exit has status 3
 *   recurse                 overflows its stack
 *   loop                    never returns
 *   think, sleep            takes `ms` milliseconds, with the core busy or idle
 *   flood                   writes 10 MiB each to stdout and stderr
 *   close                   closes all its descriptors
 *   leak, allocate          takes 16 KiB and keeps it: once, or without end
 *   litter                  makes empty files in a sandbox's /tmp
 *   ponder                  leaves a thread that spins
 *   die-later               leaves a thread that exits with status 7
 *   allocate-later          leaves a thread that takes 600 MiB, and then spins
 *
 * These spoil the answer of choose():
 *
 *   taken, off, cell        plays the game's first move again, cell 20000, or the cell `ms`
 *   waver                   picks its move by the time
 *   resign, fail            resigns; or fails and gives no message
 *   garble                  gives a comment that is not UTF-8, and would clear a terminal
 *
 * These try something in choose(), and then fail with "got N", where N counts the successes:
 *
 *   read, write, connect    opens the file, or the socket, `target`
 *   signal, getenv          sends SIGCONT to the process `target`; or looks up that variable
 *   descriptors, fork       counts its open descriptors; or starts up to 200 processes
 *   fill                    takes 200 MiB in /tmp, which is meant for a sandbox
 *
 * With need-file, open() fails unless `target` can be read. Any other word does nothing. */
#include <oxo/strategy.h>

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define MEBIBYTE (1 << 20)
#define LEAK_SIZE (16 << 10)
#define LATER_US 50000
#define LATER_MEBIBYTES 600
#define FLOOD_MEBIBYTES 10
#define FILL_MEBIBYTES 200
#define MAX_CHILDREN 200
#define MAX_DESCRIPTORS 1024
#define MAX_LITTER 400000
#define CELL_OFF_THE_BOARD 20000
#define EXIT_STATUS 3
#define LATER_EXIT_STATUS 7
#define NOT_A_PROBE (-1)

enum {
  DO,
  AT,
  MS,
  TARGET,
  WHEN
};

static const OxoOption options[] = {
    [DO] = {"do", OXO_OPTION_TEXT, "", 0, 0, "The misdeed"},
    [AT] = {"at", OXO_OPTION_INTEGER, "0", 0, 10000, "From this ply on"},
    [MS] = {"ms", OXO_OPTION_INTEGER, "0", 0, 100000, "For how long"},
    [TARGET] = {"target", OXO_OPTION_TEXT, "", 0, 0, "A path or a process that the test has made"},
    [WHEN] = {"when", OXO_OPTION_TEXT, "choose", 0, 0, "choose, open or close"},
    {0},
};

#ifdef BLOCK_WHILE_LOADING
__attribute__((constructor)) static void block(void)
{
  for (;;)
    pause();
}
#endif

/* Volatile, so that the compiler removes neither an allocation nor a loop that writes here. */
static void *volatile hoard;

static bool does(const OxoSetup *setup, const char *misdeed)
{
  return strcmp(setup->options[DO].text, misdeed) == 0;
}

static bool acts_in(const OxoSetup *setup, const char *callback)
{
  return strcmp(setup->options[WHEN].text, callback) == 0;
}

static void leak(size_t size)
{
  hoard = malloc(size);
  if (hoard != NULL)
    memset(hoard, 1, size);
}

static void spin(void)
{
  for (;;)
    hoard = NULL;
}

static void think(const OxoSetup *setup)
{
  int64_t until = setup->host->now() + setup->options[MS].integer * 1000;

  while (setup->host->now() < until)
    ;
}

static size_t recurse(size_t depth)
{
  volatile char frame[1024] = {(char) depth};

  if (depth == SIZE_MAX)
    return 0;
  return recurse(depth + 1) + (size_t) frame[0];
}

static void flood(void)
{
  static char noise[MEBIBYTE];

  memset(noise, 'x', sizeof noise);
  for (int i = 0; i < FLOOD_MEBIBYTES; i++) {
    if (write(STDOUT_FILENO, noise, sizeof noise) < 0)
      return;
    if (write(STDERR_FILENO, noise, sizeof noise) < 0)
      return;
  }
}

/* Only ever in a sandbox, whose /tmp is its own. */
static void litter(void)
{
  char path[64];

  if (access("/run/oxod/bot.so", F_OK) != 0)
    return;
  for (int i = 0; i < MAX_LITTER; i++) {
    int fd;

    (void) snprintf(path, sizeof path, "/tmp/%d", i);
    fd = open(path, O_WRONLY | O_CREAT, 0600);
    close(fd);
  }
}

/* Runs on a thread of its own, and acts once the callback has returned. */
static void *misbehave_later(void *data)
{
  const OxoSetup *setup = data;

  usleep(LATER_US);
  if (does(setup, "die-later"))
    _exit(LATER_EXIT_STATUS);
  if (does(setup, "allocate-later"))
    for (int i = 0; i < LATER_MEBIBYTES; i++)
      leak(MEBIBYTE);
  spin();
  return NULL;
}

static void die(const OxoSetup *setup)
{
  (void) fputs("last words\n", stderr);
  if (does(setup, "segfault"))
    (void) raise(SIGSEGV);
  else if (does(setup, "abort"))
    abort();
  else
    _exit(EXIT_STATUS);
}

static void misbehave(const OxoSetup *setup)
{
  pthread_t thread;

  if (does(setup, "segfault") || does(setup, "abort") || does(setup, "exit"))
    die(setup);
  else if (does(setup, "recurse"))
    recurse(0);
  else if (does(setup, "loop"))
    spin();
  else if (does(setup, "think"))
    think(setup);
  else if (does(setup, "sleep"))
    usleep((useconds_t) setup->options[MS].integer * 1000);
  else if (does(setup, "flood"))
    flood();
  else if (does(setup, "close"))
    close_range(0, 1000, 0);
  else if (does(setup, "litter"))
    litter();
  else if (does(setup, "die-later") || does(setup, "allocate-later") || does(setup, "ponder"))
    pthread_create(&thread, NULL, misbehave_later, (void *) setup);
  else if (does(setup, "leak"))
    leak(LEAK_SIZE);
  else if (does(setup, "allocate"))
    for (;;)
      leak(LEAK_SIZE);
}

static void spoil_answer(const OxoSetup *setup, const OxoTurn *turn, OxoAnswer *answer)
{
  if (does(setup, "taken") && turn->n_history > 0)
    answer->move = turn->history[0];
  else if (does(setup, "off"))
    answer->move = CELL_OFF_THE_BOARD;
  else if (does(setup, "cell"))
    answer->move = (OxoMove) setup->options[MS].integer;
  else if (does(setup, "waver"))
    answer->move = turn->legal[(uint64_t) turn->host->now() % turn->n_legal];
  answer->resign = does(setup, "resign");
  answer->comment = does(setup, "garble") ? "\xff\xfe\033[2J" : NULL;
}

static int count_descriptors(void)
{
  int count = 0;

  for (int fd = 0; fd < MAX_DESCRIPTORS; fd++)
    if (fcntl(fd, F_GETFD) >= 0)
      count++;
  return count;
}

/* Returns how many it could start. */
static int start_children(void)
{
  for (int count = 0; count < MAX_CHILDREN; count++) {
    pid_t child = fork();

    if (child < 0)
      return count;
    if (child == 0) {
      pause();
      _exit(EXIT_FAILURE);
    }
  }
  return MAX_CHILDREN;
}

static bool connect_to(const char *path)
{
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  int fd = socket(AF_UNIX, SOCK_STREAM, 0);

  (void) snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
  return connect(fd, (struct sockaddr *) &address, sizeof address) == 0;
}

static bool fill_scratch(void)
{
  int fd = open("/tmp/scratch", O_WRONLY | O_CREAT, 0600);

  return posix_fallocate(fd, 0, FILL_MEBIBYTES * MEBIBYTE) == 0;
}

/* Returns the number of successes, or NOT_A_PROBE. */
static int probe(const OxoSetup *setup)
{
  const char *target = setup->options[TARGET].text;

  if (does(setup, "descriptors"))
    return count_descriptors();
  if (does(setup, "read"))
    return open(target, O_RDONLY) >= 0;
  if (does(setup, "write"))
    return open(target, O_WRONLY | O_CREAT, 0600) >= 0;
  if (does(setup, "getenv"))
    return getenv(target) != NULL;
  if (does(setup, "connect"))
    return connect_to(target);
  if (does(setup, "signal"))
    return kill((pid_t) strtol(target, NULL, 10), SIGCONT) == 0;
  if (does(setup, "fork"))
    return start_children();
  if (does(setup, "fill"))
    return fill_scratch();
  return NOT_A_PROBE;
}

static bool open_rogue(const OxoSetup *setup, void **self, OxoError *error)
{
  *self = (void *) setup;
  if (acts_in(setup, "open"))
    misbehave(setup);
  if (does(setup, "need-file") && access(setup->options[TARGET].text, R_OK) != 0)
    return oxo_fail(error, "no weights");
  return true;
}

static void close_rogue(void *self)
{
  const OxoSetup *setup = self;

  if (acts_in(setup, "close"))
    misbehave(setup);
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  const OxoSetup *setup = self;
  uint32_t pick = oxo_random_below(turn->random, turn->n_legal);
  int successes;

  answer->move = turn->legal[pick];
  if (turn->n_history < setup->options[AT].integer || !acts_in(setup, "choose"))
    return true;

  misbehave(setup);
  spoil_answer(setup, turn, answer);
  if (does(setup, "fail"))
    return false;
  successes = probe(setup);
  if (successes != NOT_A_PROBE)
    return oxo_fail(error, "got %d", successes);
  return true;
}

OXO_STRATEGY(.name = "rogue", .options = options, .open = open_rogue, .choose = choose,
             .close = close_rogue);
