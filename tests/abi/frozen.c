/* Built against the headers of ABI 1, which are kept in v1/ and never edited. */
#include <oxo/listener.h>
#include <oxo/strategy.h>

#ifdef LISTENER
static bool game_over(void *self, const OxoRecord *game, OxoError *error)
{
  const OxoContext *context = self;
  char path[4096], cell[OXO_CELL_NAME_SIZE];
  FILE *file;

  (void) snprintf(path, sizeof path, "%s/last", context->folder);
  context->host->cell_name(game->rules, game->moves[game->n_moves - 1], cell);
  if ((file = fopen(path, "w")) == NULL)
    return oxo_fail(error, "cannot write %s", path);
  (void) fprintf(file, "%d %s %s %s %s %s\n", (int) game->sequence, game->x, game->o,
                 game->rules_name, context->host->mark_name(game->winner), cell);
  return fclose(file) == 0;
}

OXO_LISTENER(.name = "frozen", .game_over = game_over);
#else
static const OxoOption options[] = {
    {"first", OXO_OPTION_TEXT, "a", 0, 0, ""}, {"second", OXO_OPTION_INTEGER, "7", 0, 9, ""}, {0}};

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  const OxoTurn copy = *turn;
  OxoGame *game = copy.scratch(&copy);

  answer->move = turn->legal[oxo_random_below(turn->random, turn->n_legal)];
  return (turn->setup->options[1].integer == 7 && turn->host->turn(game) == turn->mark &&
          turn->host->play(game, answer->move) &&
          turn->host->cells(game)[answer->move] == turn->mark &&
          turn->time_limit == turn->setup->move_time) ||
         oxo_fail(error, "the host has changed");
}

OXO_STRATEGY(.name = "frozen", .options = options, .choose = choose);
#endif
