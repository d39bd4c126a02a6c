/* engine [QUIRK]: a Gomocup engine that plays at random, at once, with one habit of real ones.
 *
 *   cr, crlf     ends its lines so
 *   chatty       writes MESSAGE, DEBUG and stray lines
 *   warns        writes an ERROR before its later moves, and plays on
 *   silent       ignores ABOUT, RESTART and what it does not know
 *   nameless     answers ABOUT with plain words
 *   oxo          says in ABOUT that it takes INFO oxo_rules
 *   fussy        refuses ABOUT, INFO thread_num and RESTART, and is slow to answer START
 *   no-restart   does not know RESTART
 *   only15       refuses a board of any other width
 *   suggest      answers with SUGGEST, and waits for PLAY
 *   threaded     searches on a thread, and drops the commands that come meanwhile
 *   lingers      likewise, and for 25 ms after it has set the third stone
 *   late         takes 240 ms over each move
 *   big-table    fills 64 MiB, and works for 0.7 s, when it is told max_memory
 *   spin         ignores END, and spins once its input is closed
 *   fork         starts 200 processes
 *   needs-file   exits with status 1 unless the file `weights` is in its working folder
 *   comma, far   answers "," or "99,99"
 *   plus32       adds 32 to the column of each answer
 *   no-clock     answers INFO time_left with ERROR, and plays on
 *   owners       wants the stones of SWAP2BOARD as those of BOARD, as Rapfi does
 *
 * It knows SWAP2BOARD if $SWAP0, $SWAP3 or $SWAP5 is set, which is its answer to so many stones. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SIDE 100
#define TABLE_SIZE (64 << 20)
#define N_CHILDREN 200
#define N_CHATTER_LINES 20
#define LATE_MOVE_US 240000
#define FUSSY_START_US 250000
#define TABLE_WORK_US 700000
#define TABLE_PAUSE_US 1000
#define AFTER_ANSWER_US 500
#define LINGER_US 25000
#define LINGERS_AT 3 /* stones */

typedef struct {
  long x, y;
} Cell;

static const char *quirk = "";
static bool taken[SIDE][SIDE];
static long width, height, n_stones;
static unsigned long long random_state;
static atomic_bool thinking;
static int orders[2]; /* a pipe to the search thread, with a byte for each move that is wanted */

static bool is(const char *name)
{
  return strcmp(quirk, name) == 0;
}

static bool starts(const char *line, const char *command)
{
  return strncmp(line, command, strlen(command)) == 0;
}

static void say(const char *words)
{
  const char *end = "\n";

  if (is("cr"))
    end = "\r";
  else if (is("crlf"))
    end = "\r\n";
  printf("%s%s", words, end);
  (void) fflush(stdout);
}

/* Keeps a core busy, which a runner can tell from sleeping. */
static void work(long microseconds)
{
  clock_t end = clock() + microseconds;

  while (clock() < end)
    ;
}

/* `cell` is as "X,Y". */
static void place(const char *cell)
{
  char *comma;
  long x = strtol(cell, &comma, 10);
  long y = strtol(comma + 1, NULL, 10);

  taken[y % SIDE][x % SIDE] = true;
  n_stones++;
}

static Cell pick_free_cell(void)
{
  Cell cell;

  do {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u; /* Knuth's MMIX */
    cell.x = (long) (random_state >> 33) % width;
    cell.y = (long) (random_state >> 48) % height;
  } while (taken[cell.y][cell.x] && n_stones < width * height);
  return cell;
}

/* Much of it looks like a move, and some of it is not UTF-8. */
static void chatter(void)
{
  for (int i = 0; i < N_CHATTER_LINES; i++)
    say(i % 2 == 0 ? "MESSAGE depth \x01\xff 7,7" : "DEBUG 1,1\nthinking 3, 4 deep");
}

static void answer(void)
{
  Cell cell = pick_free_cell();
  char text[64];

  if (is("chatty"))
    chatter();
  if (is("late"))
    usleep(LATE_MOVE_US);
  if (is("plus32"))
    cell.x += 32;
  (void) snprintf(text, sizeof text, "%s%ld,%ld", is("suggest") ? "SUGGEST " : "", cell.x, cell.y);
  if (!is("suggest"))
    place(text);

  if (is("comma"))
    say(",");
  else if (is("far"))
    say("99,99");
  else
    say(text);
}

static long now(void)
{
  struct timespec time;

  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

/* By the wall's clock, so that it takes no longer on a busy machine. */
static void linger(void)
{
  for (long end = now() + LINGER_US; now() < end;)
    continue;
}

/* It is still busy for a moment after it has answered, and until then commands are dropped. */
static void *search(void *unused)
{
  char order;

  while (read(orders[0], &order, 1) == 1) {
    answer();
    if (is("lingers") && n_stones == LINGERS_AT)
      linger();
    work(AFTER_ANSWER_US);
    thinking = false;
  }
  return unused;
}

static bool start_search_thread(void)
{
  pthread_t thread;

  if (pipe(orders) != 0)
    return false;
  return pthread_create(&thread, NULL, search, NULL) == 0;
}

static void move(void)
{
  if (is("warns") && n_stones > 2)
    say("ERROR no book");
  if (is("threaded") || is("lingers")) {
    thinking = true;
    if (write(orders[1], "", 1) == 1)
      return;
  }
  answer();
}

static void *fill_table(void *unused)
{
  static char *volatile table;

  table = malloc(TABLE_SIZE);
  if (table != NULL)
    memset(table, 1, TABLE_SIZE);
  work(TABLE_WORK_US);
  return unused;
}

/* The work is on another thread, so the main one seems to be at rest throughout. */
static void set_up_table(const char *line)
{
  pthread_t thread;

  usleep(TABLE_PAUSE_US);
  if (!starts(line, "INFO max_memory"))
    return;
  if (pthread_create(&thread, NULL, fill_table, NULL) == 0)
    pthread_join(thread, NULL);
}

static void start(long columns, long rows)
{
  width = columns;
  height = rows;
  n_stones = 0;
  memset(taken, 0, sizeof taken);
  if (is("chatty"))
    say("MESSAGE loading");
  if (is("fussy"))
    usleep(FUSSY_START_US);
  say(is("only15") && width != 15 ? "ERROR only 15" : "OK");
}

/* `size` is as "15", or as "20,9". */
static void start_with_size(const char *size)
{
  const char *comma = strchr(size, ',');

  start(strtol(size, NULL, 10), strtol(comma != NULL ? comma + 1 : size, NULL, 10));
}

/* Like some real engines, it keeps its old stones under a BOARD, and needs X's to come first.
 * Each line is "X,Y,OWNER", where 1 is the engine and 2 its opponent. */
static void read_board(void)
{
  bool has_old_stones = n_stones > 0;
  int count = 0, first_owner = 0;
  char line[64];

  while (fgets(line, sizeof line, stdin) != NULL) {
    if (starts(line, "DONE"))
      break;
    if (count == 0)
      first_owner = strrchr(line, ',')[1] - '0';
    place(line);
    count++;
  }
  if (has_old_stones || first_owner != 1 + count % 2)
    say("-1,-1");
  else
    move();
}

/* Like Rapfi, it goes on without the stones that it has refused. */
static void read_swap_board(void)
{
  bool has_old_stones = n_stones > 0;
  char line[64], name[32];
  const char *reply;
  int count = 0;

  while (fgets(line, sizeof line, stdin) != NULL && !starts(line, "DONE")) {
    bool has_owner = strchr(line, ',') != strrchr(line, ',');

    if (has_owner != is("owners") || (has_owner && strrchr(line, ',')[1] != '2' - count % 2)) {
      say("ERROR bad stone");
      continue;
    }
    place(line);
    count++;
  }
  (void) snprintf(name, sizeof name, "SWAP%d", count);
  reply = getenv(name);
  n_stones++; /* those of its answer */
  if (is("chatty"))
    chatter();
  if (has_old_stones)
    say("-1,-1");
  else if (reply != NULL && strcmp(reply, "exit") == 0)
    exit(EXIT_FAILURE);
  else if (reply != NULL)
    say(reply);
}

static bool knows_swap2(void)
{
  return getenv("SWAP0") != NULL || getenv("SWAP3") != NULL || getenv("SWAP5") != NULL;
}

static const char *about(void)
{
  if (is("nameless"))
    return "a fine engine";
  if (is("oxo"))
    return "name=\"quirky\", oxo=\"1\"";
  return "name=\"quirky\", version=\"1\"";
}

static bool refuses(const char *line)
{
  if (is("no-clock"))
    return starts(line, "INFO time_left");
  return is("fussy") &&
         (starts(line, "ABOUT") || starts(line, "INFO thread") || starts(line, "RESTART"));
}

static void obey(const char *line)
{
  const char *rest = strchr(line, ' ');

  if (is("big-table"))
    set_up_table(line);

  if (starts(line, "BEGIN")) {
    move();
  } else if (starts(line, "TURN")) {
    place(rest);
    move();
  } else if (starts(line, "PLAY")) {
    place(rest);
    say(rest + 1);
  } else if (starts(line, "BOARD")) {
    read_board();
  } else if (starts(line, "SWAP2BOARD") && knows_swap2()) {
    read_swap_board();
  } else if (starts(line, "START") || starts(line, "RECTSTART")) {
    start_with_size(rest);
  } else if (refuses(line)) {
    say("ERROR what?");
  } else if (starts(line, "RESTART") && !is("no-restart") && !is("silent")) {
    start(width, height);
  } else if (starts(line, "ABOUT") && !is("silent")) {
    say(about());
  } else if (starts(line, "END") && !is("spin")) {
    exit(EXIT_SUCCESS);
  } else if (!starts(line, "INFO") && !is("silent")) {
    say("UNKNOWN");
  }
}

static void start_children(void)
{
  for (int i = 0; i < N_CHILDREN; i++) {
    pid_t child = fork();

    if (child == 0) {
      pause();
      _exit(EXIT_FAILURE);
    }
  }
}

int main(int argc, char **argv)
{
  char line[256];

  if (argc > 1)
    quirk = argv[1];
  random_state = (unsigned long long) getpid();
  if (is("needs-file") && access("weights", R_OK) != 0)
    return EXIT_FAILURE;
  if (is("threaded") || is("lingers")) {
    if (!start_search_thread())
      return EXIT_FAILURE;
  }
  if (is("fork"))
    start_children();

  while (fgets(line, sizeof line, stdin) != NULL) {
    bool is_whole = !feof(stdin);

    if (is_whole && !thinking)
      obey(line);
  }
  if (is("spin"))
    for (;;)
      ;
  return EXIT_SUCCESS;
}
