/* No two checkpoints run at once. Two of SQLite's functions are wrapped here, to hold the thread's
 * checkpoint back and to see the main thread's. */
#include "store/sql.h"

#include <dlfcn.h>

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

static void fail_a_write(OxoStore *store)
{
  g_assert_true(oxo_sql_begin(store, NULL));
  g_assert_false(oxo_sql_end(store, false, NULL));
}

static void test_failed_write(void)
{
  g_autoptr(OxoStore) store = oxo_store_open(g_get_user_cache_dir(), NULL);

  fail_a_write(store);
  g_assert_cmpuint(main_checkpoints, ==, 1);

  /* Enough to wake the thread. */
  g_assert_cmpint(
      sqlite3_exec(store->db, "CREATE TABLE filler AS SELECT zeroblob(5000000)", NULL, NULL, NULL),
      ==, SQLITE_OK);
  g_async_queue_pop(thread_arrived);
  fail_a_write(store);
  g_assert_cmpuint(main_checkpoints, ==, 1);
  g_async_queue_push(thread_may_go, store);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  thread_arrived = g_async_queue_new();
  thread_may_go = g_async_queue_new();
  g_test_add_func("/checkpoints/a-failed-write-runs-none-while-the-thread-s-is-pending",
                  test_failed_write);
  return g_test_run();
}
