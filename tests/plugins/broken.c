/* Plugins that cannot be loaded: one for each macro, and with neither, one with no descriptor. */
#include <oxo/strategy.h>

#if defined(WRONG_ABI)
OXO_EXPORT const OxoStrategy oxo_plugin = {.header = {OXO_ABI_VERSION + 1}};
#elif defined(MISSING_SYMBOL)
bool choose_elsewhere(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error);
OXO_STRATEGY(.name = "lacking", .choose = choose_elsewhere);
#else
OXO_EXPORT const int no_descriptor = 1;
#endif
