#include "board/drawing/scene.h"

#include "common/dict.h"
#include "common/position.h"
#include "common/rules.h"

#include <glib/gi18n.h>

#define STONES_FROM 5 /* in a row */

Look scene_look_of(const char *rules, GVariant *game)
{
  uint64_t k = game != NULL ? dict_count(game, "WinLength") : rules_shape(rules).k;
  Cell block = {0};

  if (game != NULL)
    g_variant_lookup(game, "BlockSize", "(uu)", &block.row, &block.column);
  if (rules_have_gravity(rules))
    return LOOK_DISCS;
  if (block.row != 0 || (k == 0 && game == NULL))
    return LOOK_MARKS;
  if (k == 0)
    return LOOK_FELT;
  return k >= STONES_FROM ? LOOK_STONES : LOOK_MARKS;
}

static Scene *scene_new(GVariant *board, const char *rules, GVariant *game)
{
  g_autoptr(GVariant) block = game != NULL ? g_variant_lookup_value(game, "BlockSize", NULL) : NULL;
  size_t rows;
  g_autofree const char **lines = g_variant_get_strv(board, &rows);
  size_t columns = rows > 0 ? strlen(lines[0]) : 0;
  Scene *scene = g_malloc0(sizeof(Scene) + rows * columns * sizeof(Spot));

  scene->look = scene_look_of(rules, game);
  scene->rows = (unsigned) rows;
  scene->columns = (unsigned) columns;
  scene->block = position_block_size(block, scene->rows, scene->columns);
  for (size_t row = 0; row < rows; row++) {
    size_t length = strlen(lines[row]);

    for (size_t column = 0; column < columns; column++)
      scene->spots[row * columns + column].mark =
          (char) (column < length ? lines[row][column] : '.');
  }
  return scene;
}

static void flag(Scene *scene, Cell cell, unsigned flags)
{
  if (cell.row < scene->rows && cell.column < scene->columns)
    scene->spots[cell.row * scene->columns + cell.column].flags |= flags;
}

static void flag_all(Scene *scene, const GArray *cells, unsigned flags)
{
  for (unsigned i = 0; i < cells->len; i++)
    flag(scene, g_array_index(cells, Cell, i), flags);
}

/* Among stones, where nearly every point is legal, it is the few others that are shown. */
static void flag_legal_moves(Scene *scene, const GArray *legal)
{
  size_t n_spots = (size_t) scene->rows * scene->columns, n_forbidden = 0;

  flag_all(scene, legal, SPOT_LEGAL);
  for (size_t i = 0; i < n_spots; i++)
    n_forbidden += scene->spots[i].mark == '.' && (scene->spots[i].flags & SPOT_LEGAL) == 0;
  scene->flags_legal = (scene->look != LOOK_STONES && n_forbidden > 0) ||
                       scene->look == LOOK_DISCS || n_forbidden >= legal->len;
  if (scene->flags_legal)
    return;
  for (Spot *spot = scene->spots; spot < scene->spots + n_spots; spot++)
    if (spot->mark == '.')
      spot->flags ^= (spot->flags & SPOT_LEGAL) != 0 ? SPOT_LEGAL : SPOT_FORBIDDEN;
}

Scene *scene_of_session(const Session *session)
{
  GVariant *game = session->properties;
  bool is_earlier = session->shown != SESSION_LIVE && session->earlier_board != NULL;
  g_autoptr(GVariant) board = is_earlier ? g_variant_ref(session->earlier_board)
                                         : g_variant_lookup_value(game, "Board", NULL);
  g_autoptr(GVariant) won = g_variant_lookup_value(game, "WinningLine", NULL);
  g_autoptr(GArray) line = g_array_new(FALSE, FALSE, sizeof(Cell));
  Scene *scene = scene_new(board, dict_text(game, "Rules"), game);

  scene->n_moves = MIN(is_earlier ? session->earlier_moves : G_MAXUINT, session->moves->len);
  if (scene->n_moves > 0)
    flag(scene, g_array_index(session->moves, Cell, scene->n_moves - 1), SPOT_LAST);
  if (is_earlier)
    return scene;

  cell_array_set(line, won);
  flag_all(scene, line, SPOT_WON);
  if (session_may_move(session)) {
    scene->mover = *dict_text(game, "Turn");
    if (session->legal->len > 0)
      flag_legal_moves(scene, session->legal);
    if (session->has_hint)
      flag(scene, session->hint, SPOT_HINT);
  }
  return scene;
}

Scene *scene_of_live_game(GVariant *live, const char *rules, GVariant *game)
{
  g_autoptr(GVariant) board = g_variant_lookup_value(live, "board", NULL);
  g_autoptr(GArray) moves = cell_array_parse(dict_text(live, "moves"));
  Scene *scene = scene_new(board, rules, game);

  scene->n_moves = moves->len;
  if (moves->len > 0)
    flag(scene, g_array_index(moves, Cell, moves->len - 1), SPOT_LAST);
  return scene;
}

const char *scene_side_name(Look look, char mark)
{
  if (look == LOOK_MARKS)
    return mark == 'X' ? _("X") : _("O");
  if (look == LOOK_DISCS)
    return mark == 'X' ? _("Red") : _("Yellow");
  return mark == 'X' ? _("Black") : _("White");
}

char *scene_describe(const Scene *scene, Cell cell)
{
  static const struct {
    unsigned flag;
    const char *words;
  } remarks[] = {{SPOT_LAST, N_("last move")},
                 {SPOT_WON, N_("winning line")},
                 {SPOT_HINT, N_("hint")},
                 {SPOT_LEGAL, N_("legal move")},
                 {SPOT_FORBIDDEN, N_("forbidden")}};
  const Spot *spot = scene_spot(scene, cell);
  GString *words = g_string_new(cell_name(cell, (char[CELL_NAME_SIZE]){0}));

  g_string_append_printf(words, ", %s",
                         spot->mark != '.' ? scene_side_name(scene->look, spot->mark) : _("empty"));
  for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++)
    if ((spot->flags & remarks[i].flag) != 0)
      g_string_append_printf(words, ", %s", _(remarks[i].words));
  return g_string_free(words, FALSE);
}
