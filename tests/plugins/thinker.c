/* A bot that plays at random, and says what it is told to of its moves. */
#include <oxo/strategy.h>

#include <stdlib.h>
#include <string.h>

enum {
  OPTION_SCORES,
  OPTION_COMMENT,
  OPTION_LINE
};

static const OxoOption options[] = {
    [OPTION_SCORES] = {.name = "scores",
                       .type = OXO_OPTION_TEXT,
                       .fallback = "7",
                       .help = "For its moves in turn, as in 5/-2.5/none/M3; the last goes on"},
    [OPTION_COMMENT] = {.name = "comment", .type = OXO_OPTION_TEXT, .help = "For each move"},
    [OPTION_LINE] = {.name = "line",
                     .type = OXO_OPTION_BOOLEAN,
                     .fallback = "true",
                     .help = "Give its move, and then a1"},
    {0},
};

static const char *score_for(const OxoTurn *turn)
{
  const char *score = turn->setup->options[OPTION_SCORES].text;

  for (uint32_t i = 0; i < turn->n_history / 2 && strchr(score, '/') != NULL; i++)
    score = strchr(score, '/') + 1;
  return score;
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  static OxoMove line[2];
  const char *score = score_for(turn);

  answer->move = turn->legal[oxo_random_below(turn->random, turn->n_legal)];
  if (*score == 'n')
    return true;

  if (*score == 'M') {
    long plies = strtol(score + 1, NULL, 10);

    answer->proof = plies > 0 ? OXO_PROOF_WIN : OXO_PROOF_LOSS;
    answer->plies = (uint32_t) labs(plies);
  } else {
    answer->has_score = true;
    answer->score = strtod(score, NULL);
  }
  line[0] = answer->move;
  answer->pv = line;
  answer->n_pv = turn->setup->options[OPTION_LINE].integer != 0 ? 2 : 0;
  answer->depth = 4;
  answer->nodes = 1000;
  answer->comment = turn->setup->options[OPTION_COMMENT].text;
  return true;
}

OXO_STRATEGY(.name = "thinker", .options = options, .choose = choose,
             .flags = OXO_STRATEGY_GAME_PLUGINS);
