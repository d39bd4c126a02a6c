#include "matches/preflight.h"

#include "base/error.h"
#include "pool/cores.h"
#include "pool/link.h"
#include "rules/rules.h"

typedef struct {
  OxoTrials *trials;
  OxoMember *member;
  OxoLink *link;
} Trial;

struct OxoTrials {
  OxoLineup *lineup;
  OxoTrialsFunc done;
  void *data;
  Trial *each;
  unsigned next, n_running;
  guint idle;
};

static gboolean go_on(void *data);

static void on_frame(const OxoFrame *frame, void *data)
{
  Trial *trial = data;
  OxoTrials *trials = trial->trials;
  g_autoptr(GError) cause =
      frame != NULL && frame->type != OXO_FRAME_PROFILE ? oxo_frame_error(frame) : NULL;

  if (frame == NULL || cause != NULL)
    oxo_error_set(&trial->member->error,
                  cause == NULL || g_error_matches(cause, OXO_ERROR, OXO_ERROR_FAILED)
                      ? OXO_ERROR_FAILED
                      : OXO_ERROR_BAD_BOT,
                  "%s cannot start: %s", trial->member->name,
                  cause != NULL ? cause->message : "its runner died");
  g_clear_pointer(&trial->link, oxo_link_close);
  trials->n_running--;
  if (trials->idle == 0)
    trials->idle = g_timeout_add(0, go_on, trials);
}

static gboolean go_on(void *data)
{
  OxoTrials *trials = data;
  OxoLineup *lineup = trials->lineup;
  char rules[OXO_RULES_NAME_SIZE];

  trials->idle = 0;
  for (; trials->next < lineup->n_members && trials->n_running < oxo_cores_count();
       trials->next++) {
    Trial *trial = &trials->each[trials->next];

    *trial = (Trial){trials, &lineup->members[trials->next], NULL};
    if (trial->member->bot == NULL ||
        (trial->link = oxo_link_open(on_frame, trial, &trial->member->error)) == NULL)
      continue;
    oxo_link_send_probe(trial->link, trial->member->bot, oxo_rules_name(&lineup->rules, rules),
                        OXO_DEPTH_OPEN);
    trials->n_running++;
  }
  if (trials->n_running == 0)
    trials->done(trials->data);
  return G_SOURCE_REMOVE;
}

OxoTrials *oxo_trials_new(OxoLineup *lineup, OxoTrialsFunc done, void *data)
{
  OxoTrials *trials = g_new(OxoTrials, 1);

  *trials = (OxoTrials){lineup, done, data, g_new0(Trial, lineup->n_members),
                        .idle = g_timeout_add(0, go_on, trials)};
  return trials;
}

void oxo_trials_free(OxoTrials *trials)
{
  for (unsigned i = 0; i < trials->next; i++)
    g_clear_pointer(&trials->each[i].link, oxo_link_close);
  g_clear_handle_id(&trials->idle, g_source_remove);
  g_free(trials->each);
  g_free(trials);
}
