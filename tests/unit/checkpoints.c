/* No two checkpoints run at once. Two of SQLite's functions are wrapped here, to hold the thread's
 * checkpoint back and to see the main thread's. */
#include "store/sql.h"
#include "stored.h"

#include <dlfcn.h>

#define PATIENCE (60 * G_USEC_PER_SEC)

static GAsyncQueue *thread_arrived, *thread_may_go;
static unsigned main_checkpoints;

int sqlite3_exec(sqlite3 *db, const char *sql, int (*callback)(void *, int, char **, char **),
                 void *data, char **errmsg)
{
  __typeof__(sqlite3_exec) *real = dlsym(RTLD_NEXT, "sqlite3_exec");

  if (strstr(sql, "wal_checkpoint") != NULL) {
    g_async_queue_push(thread_arrived, db);
    g_async_queue_pop(thread_may_go);
  }
  return real(db, sql, callback, data, errmsg);
}

int sqlite3_wal_checkpoint_v2(sqlite3 *db, const char *zDb, int eMode, int *pnLog, int *pnCkpt)
{
  __typeof__(sqlite3_wal_checkpoint_v2) *real = dlsym(RTLD_NEXT, "sqlite3_wal_checkpoint_v2");

  main_checkpoints++;
  return real(db, zDb, eMode, pnLog, pnCkpt);
}

/* Returns how many checkpoints the main thread ran for it. */
static unsigned fail_a_write(OxoStore *store)
{
  main_checkpoints = 0;
  g_assert_true(oxo_sql_begin(store, NULL));
  g_assert_false(oxo_sql_end(store, false, NULL));
  return main_checkpoints;
}

static void test_a_failed_write_runs_one(void)
{
  g_autoptr(OxoStore) store = open_store();

  g_assert_cmpuint(fail_a_write(store), ==, 1);
}

static void test_a_failed_write_runs_none_while_the_thread_s_is_pending(void)
{
  static const char enough_to_wake_it[] = "CREATE TABLE filler AS SELECT zeroblob(5000000)";
  g_autoptr(OxoStore) store = open_store();

  g_assert_cmpint(sqlite3_exec(store->db, enough_to_wake_it, NULL, NULL, NULL), ==, SQLITE_OK);
  g_assert_nonnull(g_async_queue_timeout_pop(thread_arrived, PATIENCE));
  g_assert_cmpuint(fail_a_write(store), ==, 0);
  g_async_queue_push(thread_may_go, store);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  thread_arrived = g_async_queue_new();
  thread_may_go = g_async_queue_new();
  g_test_add_func("/checkpoints/a-failed-write-runs-one", test_a_failed_write_runs_one);
  g_test_add_func("/checkpoints/a-failed-write-runs-none-while-the-thread-s-is-pending",
                  test_a_failed_write_runs_none_while_the_thread_s_is_pending);
  return g_test_run();
}
