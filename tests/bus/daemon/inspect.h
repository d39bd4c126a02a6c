/* Ways to look at a daemon from outside, for the tests in this folder. */
#pragma once

#include "rig.h"

#define DB "state/oxod/oxod.db"
#define GAME_LOG "state/oxod/logger/games.jsonl"

/* What sqlite3 prints for a query of the store. */
static inline const char *ask_store(const char *query)
{
  return shell(0, text("sqlite3 -readonly " DB " '%s'", query));
}

/* The ids of a process's children; none if it has gone. Free it with g_array_unref(). */
static inline GArray *children_of(int pid)
{
  GArray *children = g_array_new(FALSE, FALSE, sizeof(int));
  const char *folder = text("/proc/%d/task", pid);
  g_autoptr(GDir) threads = g_dir_open(folder, 0, NULL);
  const char *thread;

  if (threads == NULL)
    return children;
  while ((thread = g_dir_read_name(threads)) != NULL) {
    g_auto(GStrv) ids = g_strsplit(slurp(text("%s/%s/children", folder, thread)), " ", -1);

    for (char **id = ids; *id != NULL; id++) {
      int child = (int) g_ascii_strtoll(*id, NULL, 10);

      if (child > 0)
        g_array_append_val(children, child);
    }
  }
  return children;
}

static inline uint64_t count_played(const char *match)
{
  return g_ascii_strtoull(property(match, "Played"), NULL, 10);
}

static inline bool is_in_state(const char *match, const char *state)
{
  return g_str_equal(property(match, "State"), state);
}

/* A report leaves out a reason for which no game ended. */
static inline uint64_t count_ended_by(GVariant *report, const char *reason)
{
  GVariant *reasons = entry(report, "reasons");

  return value_of(reasons, reason) != NULL ? number(reasons, reason) : 0;
}

/* A match also finishes if every game is forfeited, so its state alone says little. */
#define assert_no_forfeits(report) check_no_forfeits(G_STRLOC, report)

static inline void check_no_forfeits(const char *where, GVariant *report)
{
  GVariant *standings = entry(report, "standings");

  if (g_variant_n_children(standings) < 2 || number(report, "played") == 0) {
    rig_note_place(where);
    rig_fail("wanted two bots and some games in %.4000s", show(report));
  }
  for (size_t place = 0; place < g_variant_n_children(standings); place++) {
    if (number(item(standings, place), "forfeits") != 0) {
      rig_note_place(where);
      rig_fail("wanted no forfeit in %.4000s", show(report));
    }
  }
}

/* Waits until the logger has had `count` results, and checks that it wrote each once. */
#define assert_logged(count)                                                                       \
  G_STMT_START                                                                                     \
  {                                                                                                \
    UNTIL(number(plugin_named("logger"), "sequence") == (count));                                  \
    assert_text(shell(0, "cat state/oxod/logger/* | wc -l"), text(U64 "\n", (uint64_t) (count)));  \
  }                                                                                                \
  G_STMT_END
