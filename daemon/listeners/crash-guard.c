#include "listeners/crash-guard.h"

#include "base/fatal-signals.h"

static _Thread_local const OxoBookmark *guarded;

static void blame_this_thread(void)
{
  if (guarded != NULL)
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
