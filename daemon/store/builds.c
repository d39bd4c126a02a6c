#include "store/builds.h"

#include "base/error.h"
#include "host/rules-lookup.h"
#include "rules/edition.h"
#include "store/sql.h"

GBytes *oxo_store_read_build(const char *folder, const char *build, GError **error)
{
  g_autoptr(OxoStore) reader = oxo_store_open_reader(folder, error);
  g_autoptr(OxoSql) sql = NULL;
  const void *code;
  OxoStep step;

  if (reader == NULL)
    return NULL;
  sql = oxo_sql(reader, "SELECT code FROM builds WHERE build = ?", "s", build);
  step = oxo_sql_step(reader, sql, error);
  if (step == OXO_STEP_FAILED)
    return NULL;
  if (step == OXO_STEP_DONE)
    return OXO_THROW_NULL(error, FAILED, "oxod's copy of it has been deleted: try again");
  code = sqlite3_column_blob(sql, 0);
  return g_bytes_new(code, (size_t) sqlite3_column_bytes(sql, 0));
}

bool oxo_store_list_builds(OxoStore *store, GHashTable *hashes, GError **error)
{
  g_autoptr(OxoSql) sql = oxo_sql(store, "SELECT build FROM builds", "");

  return oxo_sql_add_texts(store, sql, hashes, error);
}

/* An edition that makes no sense is left out, and its games then count as damaged. */
static void recall_edition(OxoSql *sql)
{
  enum {
    RULES,
    BUILD,
    WIDTH,
    HEIGHT,
    K,
    BLOCK_WIDTH,
    BLOCK_HEIGHT,
    MAX_MOVES
  };
  const OxoShape shape = {.columns = (uint32_t) oxo_sql_count(sql, WIDTH),
                          .rows = (uint32_t) oxo_sql_count(sql, HEIGHT),
                          .k = (uint32_t) oxo_sql_count(sql, K),
                          .block_columns = (uint32_t) oxo_sql_count(sql, BLOCK_WIDTH),
                          .block_rows = (uint32_t) oxo_sql_count(sql, BLOCK_HEIGHT),
                          .max_moves = (uint32_t) oxo_sql_count(sql, MAX_MOVES)};

  oxo_edition_intern(oxo_sql_text(sql, RULES), oxo_sql_text(sql, BUILD), &shape, NULL);
}

/* If it fails, as on a full disk, they are only kept for longer. */
static void drop_unused_builds(OxoStore *store)
{
  oxo_sql_run(store, NULL,
              "DELETE FROM builds WHERE build NOT IN (SELECT build FROM matches) AND NOT EXISTS"
              " (SELECT 1 FROM games WHERE games.build = builds.build AND games.build > '')",
              "");
}

bool oxo_store_recall_editions(OxoStore *store, GError **error)
{
  g_autoptr(OxoSql) sql = NULL;

  drop_unused_builds(store);
  sql = oxo_sql(store,
                "SELECT rules, build, width, height, k, block_width, block_height, max_moves"
                " FROM editions",
                "");
  for (;;) {
    OxoStep step = oxo_sql_step(store, sql, error);

    if (step != OXO_STEP_ROW)
      return step == OXO_STEP_DONE;
    recall_edition(sql);
  }
}

static bool keep_build(OxoStore *store, const OxoEdition *edition, GError **error)
{
  g_autoptr(GError) cause = NULL;
  g_autofree char *file = NULL;
  g_autofree char *code = NULL;
  uint64_t is_kept;
  size_t size;

  if (!oxo_sql_value(store, &is_kept, error, "SELECT 1 FROM builds WHERE build = ?", "s",
                     edition->build))
    return false;
  if (is_kept != 0)
    return true;
  file = oxo_rules_file(&edition->rules, error);
  if (file == NULL)
    return false;
  if (!g_file_get_contents(file, &code, &size, &cause))
    return OXO_THROW(error, FAILED, "The game '%s' cannot be kept: %s", edition->name,
                     cause->message);
  return oxo_sql_run(store, error, "INSERT INTO builds VALUES (?, ?)", "sb", edition->build, code,
                     size);
}

const char *oxo_store_keep_rules(OxoStore *store, const OxoRules *rules, GError **error)
{
  const OxoEdition *edition = oxo_edition_of(rules);

  if (edition == NULL)
    return "";
  if (!keep_build(store, edition, error))
    return NULL;
  if (!oxo_sql_run(store, error, "INSERT OR IGNORE INTO editions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                   "ssiiiiii", edition->build, edition->name, rules->columns, rules->rows, rules->k,
                   edition->block_columns, edition->block_rows, edition->max_moves))
    return NULL;
  return edition->build;
}

bool oxo_store_read_rules(const char *name, const char *build, OxoRules *rules)
{
  const OxoEdition *edition;

  if (*build == '\0')
    return oxo_rules_parse(name, rules, NULL);
  edition = oxo_edition_find(name, build);
  if (edition == NULL)
    return false;
  *rules = edition->rules;
  return true;
}
