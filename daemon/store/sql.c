#include "store/sql.h"

#include "base/error.h"

static void bind(OxoSql *sql, const char *types, va_list args)
{
  for (int index = 1; types[index - 1] != '\0'; index++) {
    const void *data;

    switch (types[index - 1]) {
    case 'i':
      sqlite3_bind_int(sql, index, va_arg(args, int));
      break;
    case 'x':
    case 't':
      sqlite3_bind_int64(sql, index, va_arg(args, int64_t));
      break;
    case 'd':
      sqlite3_bind_double(sql, index, va_arg(args, double));
      break;
    case 's':
      sqlite3_bind_text(sql, index, va_arg(args, const char *), -1, SQLITE_STATIC);
      break;
    case 'b':
      data = va_arg(args, const void *);
      sqlite3_bind_blob64(sql, index, data != NULL ? data : "", va_arg(args, size_t),
                          SQLITE_STATIC);
      break;
    default:
      g_assert_not_reached();
    }
  }
}

OxoSql *oxo_sql(OxoStore *store, const char *text, const char *types, ...)
{
  OxoSql *sql = g_hash_table_lookup(store->statements, text);
  va_list args;

  if (sql == NULL) {
    if (sqlite3_prepare_v3(store->db, text, -1, SQLITE_PREPARE_PERSISTENT, &sql, NULL) != SQLITE_OK)
      return NULL;
    g_hash_table_insert(store->statements, (char *) text, sql);
  }
  va_start(args, types);
  bind(sql, types, args);
  va_end(args);
  return sql;
}

void oxo_sql_release(OxoSql *sql)
{
  sqlite3_reset(sql);
}

bool oxo_sql_fail(OxoStore *store, GError **error)
{
  int code = sqlite3_errcode(store->db), number = sqlite3_system_errno(store->db);
  const char *advice = "";

  if (store->files != NULL && !oxo_store_check_in_place(store, error))
    return false;
  if (code == SQLITE_CANTOPEN && (number == EMFILE || number == ENFILE))
    return OXO_THROW(error, FAILED, "Cannot open %s: %s", store->path, g_strerror(number));
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
    advice = ": restore it from a backup, or move it aside to start anew";
  else if (code == SQLITE_FULL || code == SQLITE_IOERR)
    advice = ": nothing was changed; make room on the disk, or free some with `oxoctl prune` or "
             "`oxoctl delete`";
  else if (code == SQLITE_READONLY || code == SQLITE_CANTOPEN)
    advice = ": it and its folder must be writable";
  if (code == SQLITE_IOERR && number != 0)
    return OXO_THROW(error, STORAGE, "The store %s failed (%s, %s)%s", store->path,
                     sqlite3_errmsg(store->db), g_strerror(number), advice);
  return OXO_THROW(error, STORAGE, "The store %s failed (%s)%s", store->path,
                   sqlite3_errmsg(store->db), advice);
}

bool oxo_sql_damaged(OxoStore *store, const char *what, uint64_t id, GError **error)
{
  return OXO_THROW(error, STORAGE,
                   "The store %s is damaged: %s %" G_GUINT64_FORMAT " cannot be read", store->path,
                   what, id);
}

bool oxo_sql_run(OxoStore *store, OxoSql *sql, GError **error)
{
  g_autoptr(OxoSql) running = sql;
  int result = SQLITE_ROW;

  while (running != NULL && result == SQLITE_ROW)
    result = sqlite3_step(running);
  return result == SQLITE_DONE || oxo_sql_fail(store, error);
}

bool oxo_sql_row(OxoStore *store, OxoSql *sql, GError **error)
{
  int result = sql != NULL ? sqlite3_step(sql) : SQLITE_ERROR;

  return result == SQLITE_ROW || (result != SQLITE_DONE && oxo_sql_fail(store, error));
}

bool oxo_sql_value(OxoStore *store, OxoSql *sql, uint64_t *value, GError **error)
{
  g_autoptr(OxoSql) running = sql;
  int result = running != NULL ? sqlite3_step(running) : SQLITE_ERROR;

  *value = result == SQLITE_ROW ? oxo_sql_count(running, 0) : 0;
  return result == SQLITE_ROW || result == SQLITE_DONE || oxo_sql_fail(store, error);
}

GArray *oxo_sql_ids(OxoStore *store, OxoSql *sql, GError **error)
{
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));

  while (oxo_sql_row(store, sql, error))
    g_array_append_vals(ids, &(uint64_t){oxo_sql_count(sql, 0)}, 1);
  return *error == NULL ? g_steal_pointer(&ids) : NULL;
}

const char *oxo_sql_text(OxoSql *sql, int column)
{
  const char *text = (const char *) sqlite3_column_text(sql, column);

  return text != NULL && g_utf8_validate(text, -1, NULL) ? text : "";
}

bool oxo_sql_begin(OxoStore *store, GError **error)
{
  store->pending = store->counts;
  return oxo_sql_run(store, oxo_sql(store, "BEGIN IMMEDIATE", ""), error);
}

bool oxo_sql_end(OxoStore *store, bool good, GError **error)
{
  const OxoCounts *counts = &store->pending;
  bool counted = memcmp(counts, &store->counts, sizeof *counts) != 0;

  if (good && counted)
    good = oxo_sql_run(
        store,
        oxo_sql(store, "UPDATE counts SET games = ?, results = ?, matches = ?, endings = ?", "tttt",
                counts->games, counts->results, counts->matches, counts->endings),
        error);
  if (!good || !oxo_sql_run(store, oxo_sql(store, "COMMIT", ""), error)) {
    if (!sqlite3_get_autocommit(store->db))
      oxo_sql_run(store, oxo_sql(store, "ROLLBACK", ""), NULL);
    /* A full log is emptied, since that alone may make the room that the next write needs. */
    if (store->checkpoints != NULL)
      oxo_checkpoints_run_now(store->checkpoints);
    return false;
  }
  store->counts = *counts;
  if (counted && store->on_commit != NULL)
    store->on_commit(store->data);
  return true;
}

bool oxo_sql_write_with_reserve(OxoStore *store, OxoWriteFunc write, void *data, GError **error)
{
  g_autoptr(GError) failure = NULL;

  if (write(store, data, &failure))
    return true;
  if (oxo_files_spend_reserve(store->files)) {
    /* The log can be used again once the database has grown by what it holds. */
    oxo_checkpoints_run_now(store->checkpoints);
    oxo_files_give_room_to_log(store->files);
    return write(store, data, error);
  }
  g_propagate_error(error, g_steal_pointer(&failure));
  return false;
}
