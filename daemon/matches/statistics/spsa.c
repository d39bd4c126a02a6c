#include "matches/statistics/spsa.h"

#include <math.h>

#define ALPHA 0.602
#define GAMMA 0.101
#define STEADYING_SHARE 0.1 /* of the pairs: it keeps the first moves from being huge */

#define LEAST_RATE 0.002 /* fishtest's, for tunes of tens of thousands of pairs */
#define RATE_OF_ONE_PAIR 0.35

OxoSpsaGains oxo_spsa_gains(uint64_t pair, uint64_t n_pairs, double rate)
{
  double k = (double) pair, n = (double) n_pairs, steadying = STEADYING_SHARE * n;
  double nudge = pow(n / k, GAMMA);

  return (OxoSpsaGains){.nudge = nudge,
                        .move = rate * pow((steadying + n) / (steadying + k), ALPHA) / nudge};
}

double oxo_spsa_usual_rate(uint64_t n_pairs)
{
  return MAX(RATE_OF_ONE_PAIR / sqrt((double) n_pairs), LEAST_RATE);
}

double oxo_spsa_nudge(const OxoParameter *parameter, double value, OxoSpsaGains gains, int flip)
{
  return CLAMP(value + flip * gains.nudge * parameter->step, parameter->min, parameter->max);
}

double oxo_spsa_move(const OxoParameter *parameter, double value, OxoSpsaGains gains, int flip,
                     double lead)
{
  return CLAMP(value + flip * gains.move * parameter->step * lead, parameter->min, parameter->max);
}
