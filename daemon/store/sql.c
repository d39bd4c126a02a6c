#include "store/sql.h"

#include "base/error.h"

static void bind(OxoSql *sql, const char *types, va_list args)
{
  for (int index = 1; types[index - 1] != '\0'; index++) {
    const void *data;
    size_t size;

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
      size = va_arg(args, size_t);
      /* A null pointer would be stored as NULL, not as an empty blob. */
      sqlite3_bind_blob64(sql, index, data != NULL ? data : "", size, SQLITE_STATIC);
      break;
    default:
      g_assert_not_reached();
    }
  }
}

static OxoSql *prepare(OxoStore *store, const char *text, const char *types, va_list args)
{
  OxoSql *sql = g_hash_table_lookup(store->statements, text);

  if (sql == NULL) {
    if (sqlite3_prepare_v3(store->db, text, -1, SQLITE_PREPARE_PERSISTENT, &sql, NULL) != SQLITE_OK)
      return NULL;
    g_hash_table_insert(store->statements, (char *) text, sql);
  }
  bind(sql, types, args);
  return sql;
}

OxoSql *oxo_sql(OxoStore *store, const char *text, const char *types, ...)
{
  OxoSql *sql;
  va_list args;

  va_start(args, types);
  sql = prepare(store, text, types, args);
  va_end(args);
  return sql;
}

void oxo_sql_release(OxoSql *sql)
{
  sqlite3_reset(sql);
}

OxoStep oxo_sql_step(OxoStore *store, OxoSql *sql, GError **error)
{
  if (sql != NULL) {
    int result = sqlite3_step(sql);

    if (result == SQLITE_ROW)
      return OXO_STEP_ROW;
    if (result == SQLITE_DONE)
      return OXO_STEP_DONE;
  }
  oxo_sql_fail(store, error);
  return OXO_STEP_FAILED;
}

bool oxo_sql_add_texts(OxoStore *store, OxoSql *sql, GHashTable *set, GError **error)
{
  for (;;) {
    OxoStep step = oxo_sql_step(store, sql, error);

    if (step != OXO_STEP_ROW)
      return step == OXO_STEP_DONE;
    g_hash_table_add(set, g_strdup(oxo_sql_text(sql, 0)));
  }
}

const char *oxo_sql_text(OxoSql *sql, int column)
{
  const char *text = (const char *) sqlite3_column_text(sql, column);

  return text != NULL && g_utf8_validate(text, -1, NULL) ? text : "";
}

bool oxo_sql_run(OxoStore *store, GError **error, const char *text, const char *types, ...)
{
  g_autoptr(OxoSql) sql = NULL;
  OxoStep step = OXO_STEP_ROW;
  va_list args;

  va_start(args, types);
  sql = prepare(store, text, types, args);
  va_end(args);

  while (step == OXO_STEP_ROW)
    step = oxo_sql_step(store, sql, error);
  return step == OXO_STEP_DONE;
}

bool oxo_sql_value(OxoStore *store, uint64_t *value, GError **error, const char *text,
                   const char *types, ...)
{
  g_autoptr(OxoSql) sql = NULL;
  OxoStep step;
  va_list args;

  va_start(args, types);
  sql = prepare(store, text, types, args);
  va_end(args);

  step = oxo_sql_step(store, sql, error);
  *value = step == OXO_STEP_ROW ? oxo_sql_count(sql, 0) : 0;
  return step != OXO_STEP_FAILED;
}

GArray *oxo_sql_ids(OxoStore *store, GError **error, const char *text, const char *types, ...)
{
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  g_autoptr(OxoSql) sql = NULL;
  va_list args;

  va_start(args, types);
  sql = prepare(store, text, types, args);
  va_end(args);

  for (;;) {
    OxoStep step = oxo_sql_step(store, sql, error);
    uint64_t id;

    if (step == OXO_STEP_FAILED)
      return NULL;
    if (step == OXO_STEP_DONE)
      return g_steal_pointer(&ids);
    id = oxo_sql_count(sql, 0);
    g_array_append_val(ids, id);
  }
}

/* What the user can do about one of SQLite's error codes, as the end of a sentence. */
static const char *advice_for(int code)
{
  switch (code) {
  case SQLITE_CORRUPT:
  case SQLITE_NOTADB:
    return ": restore it from a backup, or move it aside to start anew";
  case SQLITE_FULL:
  case SQLITE_IOERR:
    return ": nothing was changed; make room on the disk, or free some with `oxoctl prune` or "
           "`oxoctl delete`";
  case SQLITE_READONLY:
  case SQLITE_CANTOPEN:
    return ": it and its folder must be writable";
  default:
    return "";
  }
}

bool oxo_sql_fail(OxoStore *store, GError **error)
{
  int code = sqlite3_errcode(store->db);
  int system_code = sqlite3_system_errno(store->db);

  /* If the files are gone, that is the cause, whatever SQLite says. */
  if (store->files != NULL && !oxo_files_check_in_place(store->files, error))
    return false;
  if (code == SQLITE_CANTOPEN && (system_code == EMFILE || system_code == ENFILE))
    return OXO_THROW(error, FAILED, "Cannot open %s: %s", store->path, g_strerror(system_code));
  /* The index of the log can be what finds no room, and SQLite then says only "disk I/O error". */
  if (sqlite3_extended_errcode(store->db) == SQLITE_IOERR_SHMSIZE)
    return OXO_THROW(error, STORAGE, "The store %s failed (%s)%s", store->path,
                     sqlite3_errstr(SQLITE_FULL), advice_for(code));
  if (code == SQLITE_IOERR && system_code != 0)
    return OXO_THROW(error, STORAGE, "The store %s failed (%s, %s)%s", store->path,
                     sqlite3_errmsg(store->db), g_strerror(system_code), advice_for(code));
  return OXO_THROW(error, STORAGE, "The store %s failed (%s)%s", store->path,
                   sqlite3_errmsg(store->db), advice_for(code));
}

bool oxo_sql_damaged(OxoStore *store, const char *what, uint64_t id, GError **error)
{
  return OXO_THROW(error, STORAGE,
                   "The store %s is damaged: %s %" G_GUINT64_FORMAT " cannot be read", store->path,
                   what, id);
}

bool oxo_sql_begin(OxoStore *store, GError **error)
{
  store->pending = store->counts;
  return oxo_sql_run(store, error, "BEGIN IMMEDIATE", "");
}

static bool commit(OxoStore *store, GError **error)
{
  const OxoCounts *pending = &store->pending;
  bool counts_changed = memcmp(pending, &store->counts, sizeof *pending) != 0;

  if (counts_changed) {
    if (!oxo_sql_run(store, error,
                     "UPDATE counts SET games = ?, results = ?, matches = ?, endings = ?", "tttt",
                     pending->games, pending->results, pending->matches, pending->endings))
      return false;
  }
  if (!oxo_sql_run(store, error, "COMMIT", ""))
    return false;

  store->counts = *pending;
  if (counts_changed && store->on_commit != NULL)
    store->on_commit(store->on_commit_data);
  return true;
}

bool oxo_sql_end(OxoStore *store, bool written, GError **error)
{
  if (written) {
    if (commit(store, error))
      return true;
  }
  oxo_sql_abandon(store);
  return false;
}

void oxo_sql_roll_back(OxoStore *store)
{
  /* After some errors SQLite has rolled back by itself. */
  if (!sqlite3_get_autocommit(store->db))
    oxo_sql_run(store, NULL, "ROLLBACK", "");
}

void oxo_sql_abandon(OxoStore *store)
{
  oxo_sql_roll_back(store);

  /* A full log is emptied, since that alone may make the room that the next write needs. */
  if (store->checkpoints != NULL)
    oxo_checkpoints_run_now(store->checkpoints);
}

bool oxo_sql_write_with_reserve(OxoStore *store, OxoWriteFunc write, void *data, GError **error)
{
  g_autoptr(GError) failure = NULL;

  if (write(store, data, &failure))
    return true;
  if (!oxo_files_spend_reserve(store->files)) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
  }

  /* The database has room to take in the log, after which the log's space can be used again. */
  oxo_checkpoints_run_now(store->checkpoints);
  oxo_files_give_room_to_log(store->files);
  return write(store, data, error);
}
