/* A listener that takes longer to load in the daemon than a game plugin may take over a call. */
#include <oxo/listener.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

__attribute__((constructor)) static void dawdle(void)
{
  if (strcmp(program_invocation_short_name, "oxod") != 0)
    return;
  close(creat("loading", 0600));
  sleep(4);
}

static bool game_over(void *self, const OxoRecord *record, OxoError *error)
{
  return true;
}

OXO_LISTENER(.name = "slow", .game_over = game_over);
