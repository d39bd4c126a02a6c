#include "protocol/window.h"

#include "records/evaluation.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define SEALS (F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) /* so that a read can never fault */
#define MAX_TRIES 8

static OxoWindow *map(int fd, int protection, int flags)
{
  void *memory = mmap(NULL, sizeof(OxoWindow), protection, flags, fd, 0);

  return memory != MAP_FAILED ? memory : NULL;
}

OxoWindow *oxo_window_new(int *fd)
{
  OxoWindow *window = NULL;

  *fd = memfd_create("oxod-window", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (*fd < 0)
    return NULL;
  if (ftruncate(*fd, sizeof *window) == 0 && fcntl(*fd, F_ADD_SEALS, SEALS) == 0)
    window = map(*fd, PROT_READ, MAP_SHARED);
  if (window == NULL) {
    close(*fd);
    *fd = -1;
  }
  return window;
}

OxoWindow *oxo_window_inherit(void)
{
  int seals = fcntl(OXO_WINDOW_FD, F_GET_SEALS);
  OxoWindow *window = NULL;

  if (seals >= 0 && (seals & SEALS) == SEALS) {
    window = map(OXO_WINDOW_FD, PROT_READ | PROT_WRITE, MAP_SHARED);
    close(OXO_WINDOW_FD);
  }
  if (window == NULL)
    window = map(-1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
  if (window == NULL)
    g_error("Cannot map memory: %s", g_strerror(errno));
  return window;
}

void oxo_window_free(OxoWindow *window)
{
  munmap(window, sizeof *window);
}

void oxo_window_begin(OxoWindow *window, uint64_t number, bool is_swapped, const OxoGame *game,
                      const int64_t left[2], int64_t now)
{
  oxo_window_end(window);
  atomic_thread_fence(memory_order_release);

  memcpy(window->moves, oxo_game_moves(game), oxo_game_n_moves(game) * sizeof(OxoMove));
  atomic_store_explicit(&window->n_moves, oxo_game_n_moves(game), memory_order_relaxed);
  atomic_store_explicit(&window->is_swapped, is_swapped, memory_order_relaxed);
  atomic_store_explicit(&window->left[0], left[0], memory_order_relaxed);
  atomic_store_explicit(&window->left[1], left[1], memory_order_relaxed);
  atomic_store_explicit(&window->turn_began, now, memory_order_relaxed);
  atomic_store_explicit(&window->number, number, memory_order_release);
}

void oxo_window_evaluate(OxoWindow *window, unsigned index, int side,
                         const OxoEvaluation *evaluation)
{
  uint32_t changes = atomic_load_explicit(&window->changes, memory_order_relaxed);

  atomic_store_explicit(&window->changes, changes + 1, memory_order_relaxed);
  atomic_thread_fence(memory_order_release);
  window->evaluated[side] = atomic_load_explicit(&window->number, memory_order_relaxed);
  window->evaluations[side] = *evaluation;
  window->evaluations[side].index = index;
  atomic_store_explicit(&window->changes, changes + 2, memory_order_release);
}

/* Returns false if they changed meanwhile. */
static bool copy_evaluations(const OxoWindow *window, uint64_t number, OxoEvaluation copies[2])
{
  uint32_t changes = atomic_load_explicit(&window->changes, memory_order_acquire);

  for (int side = 0; side < 2; side++)
    if (window->evaluated[side] == number)
      oxo_evaluation_copy_bytes(&copies[side], &window->evaluations[side]);
  atomic_thread_fence(memory_order_acquire);
  return changes % 2 == 0 &&
         changes == atomic_load_explicit(&window->changes, memory_order_relaxed);
}

static OxoGlimpse *try_to_look(const OxoWindow *window)
{
  uint64_t number = atomic_load_explicit(&window->number, memory_order_acquire);
  unsigned n_moves = atomic_load_explicit(&window->n_moves, memory_order_acquire);
  int64_t turn_began = atomic_load_explicit(&window->turn_began, memory_order_relaxed);
  g_autofree OxoGlimpse *glimpse = NULL;
  int64_t now = g_get_monotonic_time();

  if (number == 0 || n_moves > OXO_MAX_MOVES)
    return NULL;
  glimpse = g_malloc0(sizeof *glimpse + n_moves * sizeof(OxoMove));
  glimpse->number = number;
  glimpse->is_swapped = atomic_load_explicit(&window->is_swapped, memory_order_relaxed) != 0;
  glimpse->thinking = now - CLAMP(turn_began, 0, now);
  glimpse->n_moves = n_moves;
  memcpy(glimpse->moves, window->moves, n_moves * sizeof(OxoMove));
  for (int side = 0; side < 2; side++)
    glimpse->left[side] = atomic_load_explicit(&window->left[side], memory_order_relaxed);
  if (!copy_evaluations(window, number, glimpse->evaluations))
    memset(glimpse->evaluations, 0, sizeof glimpse->evaluations);

  if (atomic_load_explicit(&window->number, memory_order_relaxed) != number)
    return NULL;
  return g_steal_pointer(&glimpse);
}

OxoGlimpse *oxo_window_look(const OxoWindow *window, const OxoRules *rules)
{
  OxoGlimpse *glimpse = NULL;

  for (int i = 0; i < MAX_TRIES && glimpse == NULL; i++)
    glimpse = try_to_look(window);
  if (glimpse == NULL)
    return NULL;

  for (int side = 0; side < 2; side++) {
    OxoEvaluation *evaluation = &glimpse->evaluations[side];

    glimpse->left[side] = MAX(glimpse->left[side], 0);
    if (evaluation->index >= glimpse->n_moves) {
      *evaluation = (OxoEvaluation){0};
      continue;
    }
    oxo_evaluation_tidy(evaluation, rules, glimpse->moves[evaluation->index]);
    evaluation->score = oxo_score_as_stored(evaluation->score);
  }
  return glimpse;
}
