/* @NAME@: a listener for oxod. It adds a line for each game to results.txt in its own folder,
 * which is ~/.local/state/oxod/@NAME@.
 *
 *   1. Build it:  cc -O2 -shared -fPIC $(pkg-config --cflags oxo-plugin) @NAME@.c -o @NAME@.so
 *   2. Check it:  oxoctl plugin check ./@NAME@.so
 *   3. Start it:  oxoctl plugin install ./@NAME@.so
 *   4. Feed it:   oxoctl match random greedy
 *
 * <oxo/listener.h> describes a record, and how to get each result exactly once. */
#include <oxo/listener.h>

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static bool open_file(const OxoContext *context, void **self, OxoError *error)
{
  char path[4096];

  (void) snprintf(path, sizeof path, "%s/results.txt", context->folder);
  *self = fopen(path, "a");
  if (*self == NULL)
    return oxo_fail(error, "cannot open %s: %s", path, strerror(errno));
  return true;
}

static const char *result_of(const OxoRecord *game)
{
  if (game->winner == OXO_MARK_NONE)
    return "-";
  return game->winner == OXO_MARK_X ? "1-0" : "0-1";
}

/* After a callback fails, the listener is opened again and given what it has not flushed. */
static bool game_over(void *self, const OxoRecord *game, OxoError *error)
{
  FILE *file = self; /* what open_file() made */

  if (fprintf(file, "%" PRIu64 "\t%s\t%s\t%s\n", game->id, game->x, game->o, result_of(game)) < 0)
    return oxo_fail(error, "cannot write: %s", strerror(errno));
  return true;
}

static bool flush(void *self, OxoError *error)
{
  if (fflush(self) != 0)
    return oxo_fail(error, "cannot write: %s", strerror(errno));
  return true;
}

static void close_file(void *self)
{
  (void) fclose(self);
}

OXO_LISTENER(.name = "@NAME@", .summary = "Writes a line for each game", .open = open_file,
             .game_over = game_over, .flush = flush, .close = close_file);
