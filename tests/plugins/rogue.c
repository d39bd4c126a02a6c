/* A bot that misbehaves as it is told to, and otherwise plays at random. */
#include <oxo/strategy.h>

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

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

#define IS(word) (strcmp(setup->options[DO].text, word) == 0)

#ifdef BLOCK_WHILE_LOADING
__attribute__((constructor)) static void block(void)
{
  for (;;)
    pause();
}
#endif

static void *volatile hoard;

static size_t recurse(size_t depth)
{
  volatile char frame[1024] = {(char) depth};

  return depth == SIZE_MAX ? 0 : recurse(depth + 1) + (size_t) frame[0];
}

static void *afterwards(void *data)
{
  const OxoSetup *setup = data;

  usleep(50000);
  if (IS("die-later"))
    _exit(7);
  for (int i = 0; IS("allocate-later") && i < 600; i++)
    if ((hoard = malloc(1 << 20)) != NULL)
      memset(hoard, 1, 1 << 20);
  for (;;)
    hoard = NULL;
}

static void flood(void)
{
  static char megabyte[1 << 20];

  memset(megabyte, 'x', sizeof megabyte);
  for (int i = 0; i < 10; i++)
    if (write(STDOUT_FILENO, megabyte, sizeof megabyte) < 0 ||
        write(STDERR_FILENO, megabyte, sizeof megabyte) < 0)
      return;
}

/* Only ever in a sandbox, whose /tmp is its own. */
static void litter(void)
{
  char path[64];

  for (int i = 0; i < 400000 && access("/run/oxod/bot.so", F_OK) == 0; i++) {
    (void) snprintf(path, sizeof path, "/tmp/%d", i);
    close(open(path, O_WRONLY | O_CREAT, 0600));
  }
}

static void misbehave(const OxoSetup *setup)
{
  int64_t until = setup->host->now() + setup->options[MS].integer * 1000;
  pthread_t thread;

  if (IS("segfault") || IS("abort") || IS("exit"))
    (void) fputs("last words\n", stderr);
  if (IS("segfault"))
    (void) raise(SIGSEGV);
  if (IS("abort"))
    abort();
  if (IS("exit"))
    _exit(3);
  while (IS("loop") || (IS("think") && setup->host->now() < until))
    ;
  if (IS("sleep"))
    usleep((useconds_t) setup->options[MS].integer * 1000);
  if (IS("recurse"))
    recurse(0);
  if (IS("flood"))
    flood();
  if (IS("close"))
    close_range(0, 1000, 0);
  if (IS("litter"))
    litter();
  if (IS("die-later") || IS("allocate-later") || IS("ponder"))
    pthread_create(&thread, NULL, afterwards, (void *) setup);
  do
    if ((IS("allocate") || IS("leak")) && (hoard = malloc(1 << 14)) != NULL)
      memset(hoard, 1, 1 << 14);
  while (IS("allocate"));
}

static int count_children(void)
{
  int count = 0;

  for (pid_t child = 1; count < 200 && (child = fork()) >= 0; count++)
    if (child == 0)
      _exit(pause());
  return count;
}

static bool connects(const char *path)
{
  struct sockaddr_un address = {.sun_family = AF_UNIX};

  (void) snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
  return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *) &address, sizeof address) ==
         0;
}

static bool fills_scratch(void)
{
  return posix_fallocate(open("/tmp/scratch", O_WRONLY | O_CREAT, 0600), 0, 200 << 20) == 0;
}

/* Says how far it got, as its failure. */
static bool explore(const OxoSetup *setup, OxoError *error)
{
  const char *target = setup->options[TARGET].text;
  int count = 0;

  if (IS("descriptors"))
    for (int fd = 0; fd < 1024; fd++)
      count += fcntl(fd, F_GETFD) >= 0;
  else if (IS("read") || IS("write"))
    count = open(target, IS("read") ? O_RDONLY : O_WRONLY | O_CREAT, 0600) >= 0;
  else if (IS("getenv"))
    count = getenv(target) != NULL;
  else if (IS("connect"))
    count = connects(target);
  else if (IS("signal"))
    count = kill((pid_t) strtol(target, NULL, 10), SIGCONT) == 0;
  else if (IS("fork"))
    count = count_children();
  else if (IS("fill"))
    count = fills_scratch();
  else
    return true;
  return oxo_fail(error, "got %d", count);
}

static bool open_rogue(const OxoSetup *setup, void **self, OxoError *error)
{
  *self = (void *) setup;
  if (strcmp(setup->options[WHEN].text, "open") == 0)
    misbehave(setup);
  if (IS("need-file") && access(setup->options[TARGET].text, R_OK) != 0)
    return oxo_fail(error, "no weights");
  return true;
}

static void close_rogue(void *self)
{
  if (strcmp(((const OxoSetup *) self)->options[WHEN].text, "close") == 0)
    misbehave(self);
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  const OxoSetup *setup = self;

  answer->move = turn->legal[oxo_random_below(turn->random, turn->n_legal)];
  if (turn->n_history < setup->options[AT].integer ||
      strcmp(setup->options[WHEN].text, "choose") != 0)
    return true;
  misbehave(setup);
  if (IS("taken") || IS("off") || IS("cell"))
    answer->move = IS("off")             ? 20000
                   : IS("cell")          ? (OxoMove) setup->options[MS].integer
                   : turn->n_history > 0 ? turn->history[0]
                                         : answer->move;
  if (IS("waver"))
    answer->move = turn->legal[(uint64_t) turn->host->now() % turn->n_legal];
  answer->resign = IS("resign");
  answer->comment = IS("garble") ? "\xff\xfe\033[2J" : NULL;
  return !IS("fail") && explore(setup, error);
}

OXO_STRATEGY(.name = "rogue", .options = options, .open = open_rogue, .choose = choose,
             .close = close_rogue);
