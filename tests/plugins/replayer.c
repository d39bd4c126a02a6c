/* A listener that replays each game, and then makes the file "replayed". Beforehand it makes
 * "trigger", which is what sets off a fault of odd.c. */
#include <oxo/listener.h>

#include <fcntl.h>
#include <unistd.h>

static bool game_over(void *self, const OxoRecord *record, OxoError *error)
{
  const OxoHost *host = ((const OxoContext *) self)->host;
  OxoGame *game = host->game_new(record->rules);

  close(creat("trigger", 0600));
  for (uint32_t i = 0; i < record->n_moves; i++)
    host->play(game, record->moves[i]);
  host->game_free(game);
  close(creat("replayed", 0600));
  return true;
}

OXO_LISTENER(.name = "replayer", .game_over = game_over);
