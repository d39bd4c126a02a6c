/* A match may have millions of games, so they are chosen from lists of the first few thousand of
 * each kind: forfeits, then other wins, then draws. Within a kind, the pairings take turns, so that
 * each cell of the cross table leads to some. Only the chosen games are then fetched whole.
 *
 * The page knows no rules. Where a game's last board is not just its moves put down in turn, each
 * of its boards is fetched, and the page is given what changed. */
#include "oxoctl/report/report-games.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/view.h"

#define MAX_GAMES 1000
#define MAX_BYTES (4 << 20)
#define MAX_BOARDS 20000 /* each takes a call */
#define MAX_LISTED 10000 /* of one kind */
#define FEW_FORFEITS 100 /* past these, a forfeit counts as any other win */
#define PAGE 1000

typedef enum {
  KIND_FORFEIT,
  KIND_WIN,
  KIND_DRAW
} Kind;

typedef struct {
  uint64_t id;
  Kind kind;
  unsigned turn; /* how many of its kind and pairing come before it */
  char *json;    /* once it is fetched */
} Game;

struct ReportGames {
  GArray *games; /* Game */
  unsigned rows, columns;
  Cell block;
  unsigned n_boards; /* that have been fetched */
};

static void clear_game(void *game)
{
  g_free(((Game *) game)->json);
}

void report_games_free(ReportGames *games)
{
  g_array_unref(games->games);
  g_free(games);
}

typedef struct {
  const Report *report;
  GArray *games;
  GHashTable *ids;   /* of those games */
  GHashTable *turns; /* the next, by kind and pairing */
} Choice;

static void add_candidate(Choice *choice, GVariant *record, Kind kind)
{
  const char *x = dict_text(record, "x"), *o = dict_text(record, "o");
  bool in_order = strcmp(x, o) < 0;
  char *key = g_strdup_printf("%d\n%s\n%s", kind, in_order ? x : o, in_order ? o : x);
  Game game = {.id = dict_count(record, "id"),
               .kind = kind,
               .turn = GPOINTER_TO_UINT(g_hash_table_lookup(choice->turns, key))};

  g_hash_table_insert(choice->turns, key, GUINT_TO_POINTER(game.turn + 1));
  if (g_hash_table_add(choice->ids, g_memdup2(&game.id, sizeof game.id)))
    g_array_append_val(choice->games, game);
}

/* Adds up to `most` of the games that have this value for a key of the filter. */
static bool list_candidates(Ctl *ctl, Choice *choice, const char *key, const char *value, Kind kind,
                            unsigned most, GError **error)
{
  const MatchGames games = report_match_games(choice->report);
  uint64_t after = 0;

  for (unsigned listed = 0; listed < most;) {
    g_autoptr(GVariant) page = NULL;
    g_auto(GVariantDict) filter;

    manager_init_filter(&filter, &games, after);
    g_variant_dict_insert(&filter, key, "s", value);
    g_variant_dict_insert(&filter, "limit", "u", MIN(most - listed, PAGE));
    page = bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.ListGames",
                        g_variant_new("(@a{sv})", g_variant_dict_end(&filter)), error);
    if (page == NULL)
      return false;
    if (g_variant_n_children(page) == 0)
      break;
    EACH (record, page) {
      add_candidate(choice, record, kind);
      after = dict_count(record, "id");
      listed++;
    }
  }
  return true;
}

static int compare_games(const void *a, const void *b)
{
  const Game *one = a, *other = b;

  if (one->kind != other->kind)
    return one->kind < other->kind ? -1 : 1;
  if (one->turn != other->turn)
    return one->turn < other->turn ? -1 : 1;
  return one->id < other->id ? -1 : 1;
}

static bool choose(Ctl *ctl, const Report *report, GArray *games, GError **error)
{
  g_autoptr(GHashTable) ids = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr(GHashTable) turns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Choice choice = {.report = report, .games = games, .ids = ids, .turns = turns};
  unsigned most = g_variant_n_children(report->pairs) > 1 ? MAX_LISTED : MAX_GAMES;

  for (const char *const *reason = report_forfeit_reasons; *reason != NULL; reason++)
    if (dict_has(report->reasons, *reason) &&
        !list_candidates(ctl, &choice, "reason", *reason, KIND_FORFEIT, FEW_FORFEITS, error))
      return false;
  if (!list_candidates(ctl, &choice, "status", "won", KIND_WIN, most, error))
    return false;
  if (games->len < MAX_GAMES &&
      !list_candidates(ctl, &choice, "status", "draw", KIND_DRAW, most, error))
    return false;

  g_array_sort(games, compare_games);
  g_array_set_size(games, MIN(games->len, MAX_GAMES));
  return true;
}

/* Whether the last board is what comes of putting each move's mark on an empty one. */
static bool only_places_marks(const View *view)
{
  size_t n_marks = 0;

  for (unsigned number = 1; number <= view->moves->len; number++)
    if (view_mark_at(view, view_move(view, number)) != view_mover(view, number))
      return false;
  for (char **row = view->board; *row != NULL; row++)
    for (const char *cell = *row; *cell != '\0'; cell++)
      n_marks += *cell != '.';
  return n_marks == view->moves->len;
}

/* A string such as "27X 28.", of each cell's index and what it now holds. `before` may be NULL. */
static void add_change(GString *json, const View *view, char **before, char **after)
{
  const char *gap = "";

  g_string_append_c(json, '"');
  for (unsigned row = 0; row < view->rows; row++) {
    for (unsigned column = 0; column < view->columns; column++) {
      if (after[row][column] == (before != NULL ? before[row][column] : '.'))
        continue;
      g_string_append_printf(json, "%s%u%c", gap, row * view->columns + column, after[row][column]);
      gap = " ";
    }
  }
  g_string_append_c(json, '"');
}

/* The first is for the board before any move. */
static bool add_changes(Ctl *ctl, const char *path, const View *view, GString *json, GError **error)
{
  g_auto(GStrv) before = NULL;

  g_string_append(json, ",\"changes\":[");
  for (unsigned n_moves = 0; n_moves <= view->moves->len; n_moves++) {
    char **board = view_fetch_board(ctl, path, n_moves, error);

    if (board == NULL)
      return false;
    g_string_append(json, n_moves > 0 ? "," : "");
    add_change(json, view, before, board);
    g_strfreev(before);
    before = board;
  }
  g_string_append_c(json, ']');
  return true;
}

static void add_winning_line(GString *json, const View *view)
{
  g_string_append(json, ",\"line\":[");
  for (unsigned i = 0; i < view->line->len; i++) {
    Cell cell = g_array_index(view->line, Cell, i);

    g_string_append_printf(json, "%s%u", i > 0 ? "," : "", cell.row * view->columns + cell.column);
  }
  g_string_append_c(json, ']');
}

/* No text of a user's may end the <script> that holds it, or start a comment there. */
static char *finish_json(GString *json)
{
  g_string_replace(json, "<", "\\u003c", 0);
  return g_string_free(json, FALSE);
}

static bool fetch_game(Ctl *ctl, const Report *report, Game *game, GError **error)
{
  const MatchGames all = report_match_games(report);
  g_autofree char *path = object_path_of_game(game->id);
  uint64_t id = game->id - 1;
  g_autofree char *record = manager_export_next_game(ctl, &all, "json", &id, error);
  g_autoptr(View) view = record != NULL ? view_fetch(ctl, path, error) : NULL;
  g_autoptr(GString) json = g_string_new("{\"record\":");

  if (view == NULL)
    return false;
  report->games->rows = view->rows;
  report->games->columns = view->columns;
  report->games->block = view->block;

  g_string_append(json, g_strchomp(record));
  add_winning_line(json, view);
  if (!only_places_marks(view)) {
    report->games->n_boards += view->moves->len + 1;
    if (!add_changes(ctl, path, view, json, error))
      return false;
  }
  g_string_append_c(json, '}');
  game->json = finish_json(g_steal_pointer(&json));
  return true;
}

bool report_games_fetch(Ctl *ctl, Report *report, GError **error)
{
  GArray *games = g_array_new(FALSE, TRUE, sizeof(Game));
  size_t size = 0;
  unsigned count = 0;

  g_array_set_clear_func(games, clear_game);
  report->games = g_new0(ReportGames, 1);
  report->games->games = games;
  if (!choose(ctl, report, games, error))
    return false;

  for (; count < games->len && size < MAX_BYTES && report->games->n_boards < MAX_BOARDS; count++) {
    Game *game = &g_array_index(games, Game, count);

    if (!fetch_game(ctl, report, game, error))
      return false;
    size += strlen(game->json);
  }
  g_array_set_size(games, count);
  return true;
}

unsigned report_games_fit(const ReportGames *games, size_t room)
{
  size_t size = 0;

  for (unsigned count = 0; count < games->games->len; count++) {
    size += strlen(g_array_index(games->games, Game, count).json) + strlen(",\n");
    if (size > room)
      return count;
  }
  return games->games->len;
}

char *report_games_describe_rest(const Report *report, unsigned n_shown)
{
  uint64_t wins = 0, draws = 0, shown_draws = 0;

  EACH (pair, report->pairs) {
    wins += dict_count(pair, "wins") + dict_count(pair, "losses");
    draws += dict_count(pair, "draws");
  }
  if (n_shown >= wins + draws)
    return NULL;

  for (unsigned i = 0; i < n_shown; i++)
    shown_draws += g_array_index(report->games->games, Game, i).kind == KIND_DRAW;
  return g_strdup_printf("To stay small, this page holds %u of the " U64
                         " games, with forfeits and wins first. It leaves out " U64
                         " that were won, and " U64 " that were drawn.",
                         n_shown, wins + draws, wins - MIN(n_shown - shown_draws, wins),
                         draws - MIN(shown_draws, draws));
}

void report_games_print(const Report *report, unsigned n_shown, FILE *out)
{
  const ReportGames *games = report->games;

  print_to(out, "{\"rows\":%u,\"columns\":%u,\"block\":[%u,%u],\"games\":[\n", games->rows,
           games->columns, games->block.row, games->block.column);
  for (unsigned i = 0; i < n_shown; i++)
    print_to(out, "%s%s\n", g_array_index(games->games, Game, i).json, i + 1 < n_shown ? "," : "");
  print_to(out, "]}");
}
