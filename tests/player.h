/* A bundled bot in this process, for tests and benchmarks of its play. */
#pragma once

#include "rules/notation.h"
#include "runner/drivers/loaded-bot.h"

typedef struct {
  OxoLoadedBot *loaded; /* NULL if it cannot be opened */
  GError *refusal;      /* and then why */
  OxoGame *game;
} Player;

/* `model` gives the limits; `option` may be NULL. */
Player player_open(const char *name, const char *rules, OxoBot model, const char *option);
void player_close(Player *player);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Player, player_close)

/* If the bot is not open or does not answer, an assertion fails and the reply has no move. */
OxoReply player_ask(const Player *player, OxoGame *game, uint64_t seed);

/* The game must not be over. */
static inline void play_at_random(OxoGame *game, OxoRandom *random)
{
  uint32_t n_legal;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);

  oxo_game_play(game, legal[oxo_random_below(random, n_legal)]);
}
