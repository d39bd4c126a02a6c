/* A bot that claims to play every game perfectly. Built with BROKEN, it cannot even start. */
#include <oxo/strategy.h>

static int suits(const OxoSetup *setup, OxoError *why)
{
  return OXO_SUITS_PERFECT;
}

static bool open_braggart(const OxoSetup *setup, void **self, OxoError *error)
{
#ifdef BROKEN
  return oxo_fail(error, "no weights");
#else
  return true;
#endif
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  answer->move = turn->legal[0];
  return true;
}

OXO_STRATEGY(.name = "braggart", .suits = suits, .open = open_braggart, .choose = choose);
