#include "catalogue/suitability.h"

#include "base/error.h"
#include "protocol/fault.h"

#include <oxo/strategy.h>

#define MAX_REMEMBERED 4096

typedef struct {
  int suits;
  GError *error; /* or NULL */
} Answer;

struct OxoSuitability {
  GMutex mutex;
  GHashTable *answers; /* by question_key() */
};

static void answer_free(void *data)
{
  Answer *answer = data;

  g_clear_error(&answer->error);
  g_free(answer);
}

static char *question_key(const OxoBot *bot, const char *rules, OxoDepth depth)
{
  g_autofree char *sum = g_compute_checksum_for_data(
      G_CHECKSUM_SHA256, g_variant_get_data(bot->packed), g_variant_get_size(bot->packed));

  return g_strdup_printf("%s %u %s", sum, depth, rules);
}

/* Whether the same question would fail again. A sandbox that cannot be set up is "unsupported" too,
 * but may be mended at any time. */
static bool is_lasting(const OxoBot *bot, OxoDepth depth, const GError *failure)
{
  if (failure->domain == OXO_FAULT)
    return depth == OXO_DEPTH_OPEN;
  return bot->isolation != OXO_ISOLATION_SANDBOX && failure->code == OXO_ERROR_UNSUPPORTED;
}

/* NULL, with an error, if what happened is not worth remembering. */
static Answer *ask_runner(const OxoBot *bot, const char *rules, OxoDepth depth, OxoWanted wanted,
                          GError **error)
{
  GError *failure = NULL;
  g_autoptr(OxoProfile) profile = oxo_probe_run(bot, rules, depth, wanted, &failure);
  Answer *answer;

  if (profile == NULL && !is_lasting(bot, depth, failure)) {
    g_propagate_error(error, failure);
    return NULL;
  }
  if (profile == NULL && failure->domain == OXO_FAULT)
    g_message("%s cannot start on %s, so it is not bot:best there: %s", bot->name, rules,
              failure->message);

  answer = g_new(Answer, 1);
  *answer = (Answer){.suits = OXO_SUITS_NOT, .error = failure};
  if (profile != NULL)
    answer->suits = CLAMP(profile->suits, OXO_SUITS_LEGAL, OXO_SUITS_PERFECT);
  return answer;
}

int oxo_suitability_ask(OxoSuitability *suitability, const OxoBot *bot, const OxoRules *rules,
                        OxoDepth depth, OxoWanted wanted, GError **error)
{
  char name[OXO_RULES_NAME_SIZE];
  g_autofree char *key = question_key(bot, oxo_rules_name(rules, name), depth);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&suitability->mutex);
  Answer *answer = g_hash_table_lookup(suitability->answers, key);

  if (answer == NULL) {
    g_mutex_unlock(&suitability->mutex);
    answer = ask_runner(bot, name, depth, wanted, error);
    g_mutex_lock(&suitability->mutex);
    if (answer == NULL)
      return OXO_SUITS_NOT;

    if (g_hash_table_size(suitability->answers) == MAX_REMEMBERED)
      g_hash_table_remove_all(suitability->answers);
    g_hash_table_replace(suitability->answers, g_steal_pointer(&key), answer);
  }
  if (answer->error != NULL)
    g_propagate_error(error, g_error_copy(answer->error));
  return answer->suits;
}

void oxo_suitability_forget(OxoSuitability *suitability)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&suitability->mutex);

  g_hash_table_remove_all(suitability->answers);
}

OxoSuitability *oxo_suitability_new(void)
{
  OxoSuitability *self = g_new0(OxoSuitability, 1);

  self->answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, answer_free);
  return self;
}

void oxo_suitability_free(OxoSuitability *suitability)
{
  g_hash_table_unref(suitability->answers);
  g_mutex_clear(&suitability->mutex);
  g_free(suitability);
}
