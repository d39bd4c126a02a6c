/* engine [QUIRK]: a Gomocup engine that plays at random, at once, with one habit of real ones. */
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
#define IS(word) (strcmp(quirk, word) == 0)
#define STARTS(word) (strncmp(line, word, sizeof(word) - 1) == 0)

static const char *quirk = "";
static char board[SIDE][SIDE];
static long width, height, n_stones;
static unsigned long long state = 1;
static atomic_bool thinking;
static int orders[2];

static void say(const char *words)
{
  printf("%s%s", words, IS("cr") ? "\r" : IS("crlf") ? "\r\n" : "\n");
  (void) fflush(stdout);
}

static void place(const char *cell)
{
  char *rest;
  long x = strtol(cell, &rest, 10), y = strtol(rest + 1, NULL, 10);

  board[y % SIDE][x % SIDE] = 1;
  n_stones++;
}

static void answer(void)
{
  char text[64];
  long x, y;

  do {
    state = state * 6364136223846793005u + 1442695040888963407u;
    x = (long) (state >> 33) % width;
    y = (long) (state >> 48) % height;
  } while (board[y][x] && n_stones < width * height);
  for (int i = 0; IS("chatty") && i < 20; i++)
    say(i % 2 == 0 ? "MESSAGE depth \x01\xff 7,7" : "DEBUG 1,1\nthinking 3, 4 deep");
  if (IS("late"))
    usleep(240000);
  (void) snprintf(text, sizeof text, "%s%ld,%ld", IS("suggest") ? "SUGGEST " : "",
                  x + (IS("plus32") ? 32 : 0), y);
  if (!IS("suggest"))
    place(text);
  say(IS("comma") ? "," : IS("far") ? "99,99" : text);
}

static void work(long microseconds)
{
  for (clock_t end = clock() + microseconds; clock() < end;)
    ;
}

static void *fill_table(void *unused)
{
  static char *volatile table;

  if ((table = malloc(TABLE_SIZE)) != NULL)
    memset(table, 1, TABLE_SIZE);
  work(700000);
  return unused;
}

/* It is still busy for a moment after it has answered, and until then commands are dropped. */
static void *search(void *unused)
{
  for (char order; read(orders[0], &order, 1) == 1; thinking = false) {
    answer();
    work(500);
  }
  return unused;
}

static void move(void)
{
  if (IS("warns") && n_stones > 2)
    say("ERROR no book");
  thinking = IS("threaded");
  if (!thinking || write(orders[1], "", 1) != 1)
    answer();
}

static void start(long columns, long rows)
{
  width = columns;
  height = rows;
  n_stones = 0;
  memset(board, 0, sizeof board);
  if (IS("chatty"))
    say("MESSAGE loading");
  if (IS("fussy"))
    usleep(250000);
  say(IS("only15") && width != 15 ? "ERROR only 15" : "OK");
}

/* Like some real engines, it keeps its old stones under a BOARD, and needs X's to come first. */
static void read_board(void)
{
  char line[64];
  int count = 0, first = 0, stale = n_stones > 0;

  for (; fgets(line, sizeof line, stdin) != NULL && !STARTS("DONE"); count++) {
    first = count == 0 ? strrchr(line, ',')[1] - '0' : first;
    place(line);
  }
  if (stale || first != 1 + count % 2)
    say("-1,-1");
  else
    move();
}

static void obey(const char *line)
{
  const char *rest = strchr(line, ' ');
  pthread_t helper;

  if (IS("big-table"))
    usleep(1000);
  if (IS("big-table") && STARTS("INFO max_memory") &&
      pthread_create(&helper, NULL, fill_table, NULL) == 0)
    pthread_join(helper, NULL);
  if (STARTS("TURN") || STARTS("PLAY"))
    place(rest);
  if (STARTS("TURN") || STARTS("BEGIN"))
    move();
  else if (STARTS("PLAY"))
    say(rest + 1);
  else if (STARTS("BOARD"))
    read_board();
  else if (STARTS("START") || STARTS("RECTSTART"))
    start(strtol(rest, NULL, 10),
          strtol(strchr(rest, ',') != NULL ? strchr(rest, ',') + 1 : rest, NULL, 10));
  else if (IS("fussy") && (STARTS("ABOUT") || STARTS("INFO thread") || STARTS("RESTART")))
    say("ERROR what?");
  else if (STARTS("RESTART") && !IS("no-restart") && !IS("silent"))
    start(width, height);
  else if (STARTS("ABOUT") && !IS("silent"))
    say(IS("nameless") ? "a fine engine"
        : IS("oxo")    ? "name=\"quirky\", oxo=\"1\""
                       : "name=\"quirky\", version=\"1\"");
  else if (STARTS("END") && !IS("spin"))
    exit(0);
  else if (!STARTS("INFO") && !IS("silent"))
    say("UNKNOWN");
}

int main(int argc, char **argv)
{
  char line[256];

  quirk = argc > 1 ? argv[1] : "";
  state = (unsigned long long) getpid();
  if (IS("needs-file") && access("weights", R_OK) != 0)
    return 1;
  if (IS("threaded") &&
      (pipe(orders) != 0 || pthread_create(&(pthread_t){0}, NULL, search, NULL) != 0))
    return 1;
  for (int i = 0; IS("fork") && i < 200; i++)
    if (fork() == 0)
      return pause();
  while (fgets(line, sizeof line, stdin) != NULL || IS("spin"))
    if (!thinking)
      obey(feof(stdin) ? "INFO" : line);
  return 0;
}
