/* A listener that notes each sequence in seen.txt. While the file `trouble` is in its folder, it
 * does what that says: fail, hang or crash; or hang in open() ("open") or close() ("shut"). */
#include <oxo/listener.h>

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

static const OxoOption options[] = {
    {"history", OXO_OPTION_BOOLEAN, "false", 0, 0, "Ask for all of it"}, {0}};

static FILE *open_file(const OxoContext *context, const char *name, const char *mode)
{
  char path[4096];

  (void) snprintf(path, sizeof path, "%s/%s", context->folder, name);
  return fopen(path, mode);
}

static int trouble(const OxoContext *context)
{
  FILE *file = open_file(context, "trouble", "r");
  int letter = file != NULL ? fgetc(file) : EOF;

  if (file != NULL)
    (void) fclose(file);
  return letter;
}

static void hang_while(const OxoContext *context, int letter)
{
  while (trouble(context) == letter)
    usleep(5000);
}

static bool note(const OxoContext *context, const char *word, uint64_t number, OxoError *error)
{
  FILE *file;

  hang_while(context, 'h');
  if (trouble(context) == 'c')
    (void) raise(SIGSEGV);
  if (trouble(context) == 'f' || (file = open_file(context, "seen.txt", "a")) == NULL)
    return oxo_fail(error, "not today");
  (void) fprintf(file, "%s%" PRIu64 " ", word, number);
  return fclose(file) == 0;
}

static bool open_witness(const OxoContext *context, void **self, OxoError *error)
{
  hang_while(context, 'o');
  if (context->options[0].integer != 0)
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

static void close_witness(void *self)
{
  hang_while(self, 's');
}

OXO_LISTENER(.name = "witness", .options = options, .open = open_witness, .game_over = game_over,
             .match_over = match_over, .close = close_witness);
