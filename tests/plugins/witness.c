/* A listener that notes each game's sequence, and each match's state and games, in seen.txt. While
 * the file `trouble` is in its folder, it does what that says: "fail", "hang" or "crash" on each
 * result; hang in open() ("open") or close() ("shut"); or forget all in flush() ("lose"). */
#include <oxo/listener.h>

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#define POLL_US 5000

/* Each is the first letter of its word in the file. */
enum {
  TROUBLE_FAIL = 'f',
  TROUBLE_HANG = 'h',
  TROUBLE_CRASH = 'c',
  TROUBLE_OPEN = 'o',
  TROUBLE_SHUT = 's',
  TROUBLE_LOSE = 'l',
};

enum {
  HISTORY
};

static const OxoOption options[] = {
    [HISTORY] = {"history", OXO_OPTION_BOOLEAN, "false", 0, 0, "Ask for all of it"},
    {0},
};

static FILE *open_file(const OxoContext *context, const char *name, const char *mode)
{
  char path[4096];

  (void) snprintf(path, sizeof path, "%s/%s", context->folder, name);
  return fopen(path, mode);
}

static int trouble(const OxoContext *context)
{
  FILE *file = open_file(context, "trouble", "r");
  int letter;

  if (file == NULL)
    return EOF;
  letter = fgetc(file);
  (void) fclose(file);
  return letter;
}

static void hang_while(const OxoContext *context, int letter)
{
  while (trouble(context) == letter)
    usleep(POLL_US);
}

static bool note(const OxoContext *context, const char *word, uint64_t number, OxoError *error)
{
  FILE *file;

  hang_while(context, TROUBLE_HANG);
  if (trouble(context) == TROUBLE_CRASH)
    (void) raise(SIGSEGV);
  if (trouble(context) == TROUBLE_FAIL)
    return oxo_fail(error, "not today");
  file = open_file(context, "seen.txt", "a");
  if (file == NULL)
    return oxo_fail(error, "not today");
  (void) fprintf(file, "%s%" PRIu64 " ", word, number);
  return fclose(file) == 0;
}

static bool open_witness(const OxoContext *context, void **self, OxoError *error)
{
  hang_while(context, TROUBLE_OPEN);
  if (context->options[HISTORY].integer != 0)
    context->resume_after(context, 0);
  return true;
}

static bool game_over(void *self, const OxoRecord *record, OxoError *error)
{
  return note(self, "", record->sequence, error);
}

static bool match_over(void *self, const OxoMatchRecord *match, OxoError *error)
{
  return note(self, match->state, match->played, error);
}

static bool flush(void *self, OxoError *error)
{
  FILE *emptied;

  if (trouble(self) != TROUBLE_LOSE)
    return true;
  emptied = open_file(self, "seen.txt", "w");
  if (emptied != NULL)
    (void) fclose(emptied);
  return oxo_fail(error, "all is lost");
}

static void close_witness(void *self)
{
  hang_while(self, TROUBLE_SHUT);
}

OXO_LISTENER(.name = "witness", .options = options, .open = open_witness, .game_over = game_over,
             .match_over = match_over, .flush = flush, .close = close_witness);
