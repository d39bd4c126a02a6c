/* Under a game's path the file has "own", or a list of seats. */
#include "board/model/rights.h"

#include <glib.h>

#define GROUP "Board"
#define LAST_GAME "game"
#define OWN "own"
#define MAX_GAMES 10000 /* after which the oldest are forgotten */

static GKeyFile *memory;
static GSList *taken; /* the seats that windows have */

static char *memory_path(void)
{
  return g_build_filename(g_get_user_state_dir(), "oxo-board.ini", NULL);
}

static char *recall(const char *key)
{
  if (memory == NULL) {
    g_autofree char *path = memory_path();

    memory = g_key_file_new();
    g_key_file_load_from_file(memory, path, G_KEY_FILE_NONE, NULL);
  }
  return g_key_file_get_value(memory, GROUP, key, NULL);
}

static void remember(const char *key, const char *value)
{
  g_autofree char *before = recall(key), *path = memory_path(), *text = NULL;
  g_auto(GStrv) keys = NULL;
  size_t n_keys = 0;

  if (g_strcmp0(before, value) == 0)
    return;
  g_key_file_set_value(memory, GROUP, key, value);
  keys = g_key_file_get_keys(memory, GROUP, &n_keys, NULL);
  if (n_keys > MAX_GAMES)
    g_key_file_remove_key(memory, GROUP, keys[g_str_equal(keys[0], LAST_GAME) ? 1 : 0], NULL);
  text = g_key_file_to_data(memory, NULL, NULL);
  g_mkdir_with_parents(g_get_user_state_dir(), 0700);
  g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

bool rights_own_game(const char *game)
{
  g_autofree char *right = recall(game);

  return g_strcmp0(right, OWN) == 0;
}

void rights_add_own_game(const char *game)
{
  remember(game, OWN);
}

bool rights_have_seat(const char *game)
{
  g_autofree char *right = recall(game);

  return right != NULL && right[0] == '/';
}

void rights_add_seat(const char *game, const char *seat)
{
  g_autofree char *earlier = rights_have_seat(game) ? recall(game) : NULL;
  g_autofree char *seats = g_strjoin(";", seat, earlier, NULL);

  remember(game, seats);
}

char *rights_take_seat(const char *game)
{
  g_autofree char *right = recall(game);
  g_auto(GStrv) seats = g_strsplit(right != NULL ? right : "", ";", -1);

  for (char **seat = seats; *seat != NULL; seat++) {
    if (g_variant_is_object_path(*seat) &&
        g_slist_find_custom(taken, *seat, (GCompareFunc) strcmp) == NULL) {
      taken = g_slist_prepend(taken, g_strdup(*seat));
      return taken->data;
    }
  }
  return NULL;
}

void rights_give_back_seat(char *seat)
{
  taken = g_slist_remove(taken, seat);
  g_free(seat);
}

char *rights_last_game(void)
{
  g_autofree char *game = recall(LAST_GAME);

  return game != NULL && g_variant_is_object_path(game) ? g_steal_pointer(&game) : NULL;
}

void rights_set_last_game(const char *game)
{
  remember(LAST_GAME, game != NULL ? game : "");
}
