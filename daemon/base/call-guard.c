/* Each thread that makes guarded calls has a slot, which says whose code it is in and counts its
 * calls. A crash is blamed on whoever is in the crashing thread's slot.
 *
 * A hang is found by the watcher, a thread that looks at all the slots on each tick. It counts
 * ticks and not seconds, so time in which the process was suspended does not count. When nobody has
 * made a call for a while it sleeps, and the next caller wakes it. Callers take no lock and order
 * no memory, so it says that it is going to sleep one tick before it does: a caller who missed that
 * has been seen by then. */
#include "base/call-guard.h"

#include "base/fatal-signals.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

#define TICKS_A_SECOND 4
#define TICK_US (G_USEC_PER_SEC / TICKS_A_SECOND)

typedef struct {
  const OxoSuspect *_Atomic suspect; /* NULL between calls */
  _Atomic uint64_t calls;

  /* Under the mutex. */
  uint64_t calls_seen;  /* at the last look */
  unsigned looks_stuck; /* how many looks have found it in one and the same call */
} Slot;

static struct {
  OxoBlameFunc blame; /* NULL until it is set up */
  bool watch_for_hangs;

  GMutex mutex;
  GCond woken;
  GSList *slots;
  bool has_watcher;
  atomic_bool drowsy; /* the next caller must wake the watcher */
} guard;

static _Thread_local Slot *own_slot;

void oxo_call_guard_set_up(OxoBlameFunc blame, bool watch_for_hangs)
{
  guard.blame = blame;
  guard.watch_for_hangs = watch_for_hangs;
}

void oxo_call_guard_complain(G_GNUC_UNUSED const OxoSuspect *suspect, const char *charge)
{
  const struct iovec line[] = {{.iov_base = (char *) charge, .iov_len = strlen(charge)},
                               {.iov_base = (char *) "\n", .iov_len = 1}};

  if (writev(STDERR_FILENO, line, G_N_ELEMENTS(line)) < 0)
    return; /* there is nobody else to tell */
}

static const OxoSuspect *own_suspect(void)
{
  return own_slot != NULL ? atomic_load(&own_slot->suspect) : NULL;
}

bool oxo_call_guard_is_entered(void)
{
  return own_suspect() != NULL;
}

static void blame_crash(void)
{
  const OxoSuspect *suspect = own_suspect();

  if (suspect != NULL)
    guard.blame(suspect, suspect->crashed);
}

typedef struct {
  bool busy;               /* some thread is in a call, or has made one since the last look */
  const OxoSuspect *stuck; /* whose call has lasted for the given number of looks; or NULL */
} Sight;

/* Hold the mutex. */
static Sight look(unsigned looks_for_stuck)
{
  Sight sight = {0};

  for (const GSList *link = guard.slots; link != NULL; link = link->next) {
    Slot *slot = link->data;
    const OxoSuspect *suspect = atomic_load(&slot->suspect);
    uint64_t calls = atomic_load(&slot->calls);
    bool is_same_call = suspect != NULL && calls == slot->calls_seen;

    if (suspect != NULL || calls != slot->calls_seen)
      sight.busy = true;
    slot->calls_seen = calls;
    slot->looks_stuck = is_same_call ? slot->looks_stuck + 1 : 0;
    if (slot->looks_stuck >= looks_for_stuck)
      sight.stuck = suspect;
  }
  return sight;
}

/* Hold the mutex. */
static void wait_one_tick(void)
{
  g_mutex_unlock(&guard.mutex);
  g_usleep(TICK_US);
  g_mutex_lock(&guard.mutex);
}

static void *watch(G_GNUC_UNUSED void *data)
{
  Sight sight = {0};

  g_mutex_lock(&guard.mutex);
  while (sight.stuck == NULL) {
    wait_one_tick();
    sight = look(OXO_CALL_GUARD_SECONDS * TICKS_A_SECOND);
    if (sight.busy || !atomic_load(&guard.drowsy)) {
      atomic_store(&guard.drowsy, !sight.busy);
      continue;
    }
    while (atomic_load(&guard.drowsy))
      g_cond_wait(&guard.woken, &guard.mutex);
  }
  guard.blame(sight.stuck, sight.stuck->hung);
  _exit(EXIT_FAILURE);
}

bool oxo_call_guard_blame_if_stuck(void)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&guard.mutex);
  Sight sight = look(1);

  if (!sight.busy || guard.blame == NULL)
    return false;
  g_usleep(TICK_US); /* with the mutex, so that the watcher does not look in between */
  sight = look(1);
  if (sight.stuck == NULL)
    return false;
  guard.blame(sight.stuck, sight.stuck->hung);
  return true;
}

static void remove_slot(void *slot)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&guard.mutex);

  guard.slots = g_slist_remove(guard.slots, slot);
  own_slot = NULL;
  g_free(slot);
}

/* Gives this thread a slot if it has none, and has the watcher watching. */
static G_GNUC_NO_INLINE void get_ready(void)
{
  static GPrivate slot_to_remove = G_PRIVATE_INIT(remove_slot);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&guard.mutex);

  if (own_slot == NULL) {
    own_slot = g_new0(Slot, 1);
    guard.slots = g_slist_prepend(guard.slots, own_slot);
    g_private_set(&slot_to_remove, own_slot);
    if (guard.blame != NULL)
      oxo_fatal_signals_watch(blame_crash);
  }
  if (guard.watch_for_hangs && !guard.has_watcher) {
    guard.has_watcher = true;
    g_thread_unref(g_thread_new("call-guard", watch, NULL));
  }
  atomic_store(&guard.drowsy, false);
  g_cond_signal(&guard.woken);
}

void oxo_call_guard_enter(const OxoSuspect *suspect)
{
  uint64_t calls;

  if (G_UNLIKELY(own_slot == NULL || atomic_load_explicit(&guard.drowsy, memory_order_relaxed)))
    get_ready();
  calls = atomic_load_explicit(&own_slot->calls, memory_order_relaxed);
  atomic_store_explicit(&own_slot->calls, calls + 1, memory_order_relaxed);
  atomic_store_explicit(&own_slot->suspect, suspect, memory_order_release);
}

void oxo_call_guard_leave(void)
{
  atomic_store_explicit(&own_slot->suspect, NULL, memory_order_relaxed);
}
