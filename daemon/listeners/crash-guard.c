#include "listeners/crash-guard.h"

#include <signal.h>
#include <stdlib.h>

#define SIGNAL_STACK_SIZE (64 << 10)

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
static struct sigaction earlier_actions[NSIG];

static _Thread_local const OxoBookmark *guarded;
static _Thread_local stack_t own_stack, earlier_stack;

static void blame_this_thread(void)
{
  if (guarded != NULL)
    oxo_bookmark_blame(guarded);
}

static void on_fatal_signal(int number)
{
  blame_this_thread();
  sigaction(number, &earlier_actions[number], NULL);
  (void) raise(number);
}

static void *install_handlers(G_GNUC_UNUSED void *data)
{
  const struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK};

  for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
    sigaction(fatal_signals[i], &action, &earlier_actions[fatal_signals[i]]);
  (void) atexit(blame_this_thread);
  return NULL;
}

void oxo_crash_guard_begin(const OxoBookmark *bookmark)
{
  static GOnce once = G_ONCE_INIT;

  g_assert(guarded == NULL);
  g_once(&once, install_handlers, NULL);
  guarded = bookmark;

  /* A stack of its own lets the handler run when the listener has overflowed the thread's. */
  own_stack = (stack_t){.ss_sp = g_malloc(SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE};
  sigaltstack(&own_stack, &earlier_stack);
}

void oxo_crash_guard_end(void)
{
  guarded = NULL;
  sigaltstack(&earlier_stack, NULL);
  g_free(own_stack.ss_sp);
}
