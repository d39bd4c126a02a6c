#include "rules/edition.h"

#include "base/error.h"
#include "rules/rules.h"

#define NUMBER_SHIFT 13 /* of an edition's number, in the flags */
#define MAX_EDITIONS (1u << (32 - NUMBER_SHIFT))
G_STATIC_ASSERT(OXO_RULE_PLUGIN == 1u << (NUMBER_SHIFT - 1));

static struct {
  GMutex mutex;
  GPtrArray *by_number;
  GHashTable *by_key; /* see key_of() */
} editions;

/* Each edition is listed twice: with its build, and with none. */
static char *key_of(const char *name, const char *build)
{
  return build != NULL ? g_strconcat(name, "\n", build, NULL) : g_ascii_strdown(name, -1);
}

/* Hold the mutex. */
static OxoEdition *look_up(const char *name, const char *build)
{
  g_autofree char *key = key_of(name, build);

  return editions.by_key != NULL ? g_hash_table_lookup(editions.by_key, key) : NULL;
}

static bool divides_into_blocks(const OxoShape *shape)
{
  return shape->block_columns != 0 && shape->columns % shape->block_columns == 0 &&
         shape->block_rows != 0 && shape->rows % shape->block_rows == 0;
}

static bool check_shape(const OxoShape *shape, GError **error)
{
  uint32_t longer_side = MAX(shape->columns, shape->rows);

  if (shape->columns == 0 || shape->rows == 0 || longer_side > OXO_MAX_SIDE)
    return OXO_THROW(error, BAD_GAME, "its board is %ux%u, and each side must be from 1 to %d",
                     shape->columns, shape->rows, OXO_MAX_SIDE);
  if ((shape->block_columns != 0 || shape->block_rows != 0) && !divides_into_blocks(shape))
    return OXO_THROW(error, BAD_GAME, "its board of %ux%u does not divide into blocks of %ux%u",
                     shape->columns, shape->rows, shape->block_columns, shape->block_rows);
  if (shape->k > longer_side)
    return OXO_THROW(error, BAD_GAME, "its k of %u does not fit on its board", shape->k);
  if (shape->max_moves > OXO_MAX_MOVES)
    return OXO_THROW(error, BAD_GAME, "its max_moves is %u, and may be at most %d",
                     shape->max_moves, OXO_MAX_MOVES);
  return true;
}

static uint32_t max_moves_of(const OxoShape *shape)
{
  return shape->max_moves != 0 ? shape->max_moves : OXO_MAX_MOVES;
}

static bool has_shape(const OxoEdition *edition, const OxoShape *shape)
{
  return edition->rules.columns == shape->columns && edition->rules.rows == shape->rows &&
         edition->rules.k == shape->k && edition->block_columns == shape->block_columns &&
         edition->block_rows == shape->block_rows && edition->max_moves == max_moves_of(shape);
}

/* Hold the mutex. */
static OxoEdition *add(const char *name, const char *build, const OxoShape *shape, GError **error)
{
  OxoEdition *edition;

  if (editions.by_number == NULL) {
    editions.by_number = g_ptr_array_new();
    editions.by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  }
  if (editions.by_number->len == MAX_EDITIONS)
    return OXO_THROW_NULL(error, LIMIT_EXCEEDED, "oxod can tell at most %u sets of rules apart",
                          MAX_EDITIONS);

  edition = g_new(OxoEdition, 1);
  *edition = (OxoEdition){
      .rules = {.size = sizeof(OxoRules),
                .columns = shape->columns,
                .rows = shape->rows,
                .k = shape->k,
                .flags = OXO_RULE_PLUGIN | editions.by_number->len << NUMBER_SHIFT},
      .name = g_strdup(name),
      .build = g_strdup(build),
      .block_columns = shape->block_columns,
      .block_rows = shape->block_rows,
      .max_moves = max_moves_of(shape),
  };
  g_ptr_array_add(editions.by_number, edition);
  g_hash_table_insert(editions.by_key, key_of(name, build), edition);
  g_hash_table_insert(editions.by_key, key_of(name, NULL), edition);
  return edition;
}

OxoEdition *oxo_edition_intern(const char *name, const char *build, const OxoShape *shape,
                               GError **error)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&editions.mutex);
  OxoEdition *edition = look_up(name, build);

  if (!check_shape(shape, error))
    return NULL;
  if (edition == NULL)
    return add(name, build, shape, error);
  if (!has_shape(edition, shape))
    return OXO_THROW_NULL(error, BAD_GAME, "it has described its game in two different ways");
  return edition;
}

OxoEdition *oxo_edition_find(const char *name, const char *build)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&editions.mutex);

  return look_up(name, build);
}

static OxoEdition *find_by_number(unsigned number)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&editions.mutex);

  g_assert(editions.by_number != NULL && number < editions.by_number->len);
  return editions.by_number->pdata[number];
}

OxoEdition *oxo_edition_of(const OxoRules *rules)
{
  return oxo_rules_use_plugin(rules) ? find_by_number(rules->flags >> NUMBER_SHIFT) : NULL;
}

size_t oxo_game_code_history_size(const OxoGameCode *code)
{
  const OxoShape *shape = &code->shape;

  if (code->plugin->undo != NULL)
    return 0;
  return ((size_t) shape->columns * shape->rows + shape->state_size) * max_moves_of(shape);
}
