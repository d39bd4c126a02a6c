#include "base/fatal-signals.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#define SIGNAL_STACK_SIZE (64 << 10)
#define MAX_LAST_ACTS 2 /* for listeners, and for games */

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

static struct sigaction earlier_actions[NSIG];
static _Atomic OxoLastActFunc last_acts[MAX_LAST_ACTS];

static void do_last_acts(void)
{
  for (size_t i = 0; i < MAX_LAST_ACTS; i++) {
    OxoLastActFunc func = atomic_load(&last_acts[i]);

    if (func != NULL)
      func();
  }
}

static void on_fatal_signal(int number)
{
  do_last_acts();
  sigaction(number, &earlier_actions[number], NULL);
  (void) raise(number);
}

static void *install_handlers(G_GNUC_UNUSED void *data)
{
  const struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK};

  for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
    sigaction(fatal_signals[i], &action, &earlier_actions[fatal_signals[i]]);
  (void) atexit(do_last_acts);
  return NULL;
}

static void free_spare_stack(void *memory)
{
  const stack_t none = {.ss_flags = SS_DISABLE};

  sigaltstack(&none, NULL);
  g_free(memory);
}

/* A sanitizer may have given the thread one already. */
static void provide_spare_stack(void)
{
  static GPrivate spare_stack = G_PRIVATE_INIT(free_spare_stack);
  stack_t stack;

  if (sigaltstack(NULL, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0)
    return;
  stack = (stack_t){.ss_sp = g_malloc(SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE};
  g_private_set(&spare_stack, stack.ss_sp);
  sigaltstack(&stack, NULL);
}

void oxo_fatal_signals_watch(OxoLastActFunc func)
{
  static GOnce once = G_ONCE_INIT;

  g_once(&once, install_handlers, NULL);
  provide_spare_stack();
  for (size_t i = 0; i < MAX_LAST_ACTS; i++) {
    OxoLastActFunc there = NULL;

    if (atomic_compare_exchange_strong(&last_acts[i], &there, func) || there == func)
      return;
  }
  g_assert_not_reached();
}
