#include "listeners/crash-guard.h"

#include "base/call-guard.h"
#include "base/fatal-signals.h"

static _Thread_local const OxoBookmark *guarded;

/* A listener may replay a game, and the crash of that game's plugin is not its own. */
static void blame_this_thread(void)
{
  if (guarded != NULL && !oxo_call_guard_is_entered())
    oxo_bookmark_blame(guarded);
}

void oxo_crash_guard_begin(const OxoBookmark *bookmark)
{
  g_assert(guarded == NULL);
  oxo_fatal_signals_watch(blame_this_thread);
  guarded = bookmark;
}

void oxo_crash_guard_end(void)
{
  guarded = NULL;
}
