#include "store/sql.h"

#include "rules/error.h"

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

  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
    advice = ": restore it from a backup, or move it aside to start anew";
  else if (code == SQLITE_FULL || code == SQLITE_IOERR)
    advice = ": nothing was changed; make room on the disk, and try again";
  else if (code == SQLITE_READONLY || code == SQLITE_CANTOPEN)
    advice = ": it and its folder must be writable";
  return OXO_THROW(error, STORAGE, "The store %s failed (%s%s%s)%s", store->path,
                   sqlite3_errmsg(store->db), code == SQLITE_IOERR ? ", " : "",
                   code == SQLITE_IOERR ? g_strerror(number) : "", advice);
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
    sqlite3_wal_checkpoint_v2(store->db, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    return false;
  }
  store->counts = *counts;
  if (counted && store->on_commit != NULL)
    store->on_commit(store->data);
  return true;
}
