#include "matches/preflight.h"

#include "base/error.h"
#include "pool/cores.h"
#include "pool/link.h"
#include "rules/rules.h"

typedef struct {
  OxoPreflight *preflight;
  OxoPlayer *player;
  OxoLink *link;
} Trial;

struct OxoPreflight {
  OxoLineup *lineup;
  OxoPreflightFunc done;
  void *data;
  Trial *each;
  unsigned next, n_running;
  guint idle;
};

static gboolean go_on(void *data);

static void on_frame(const OxoFrame *frame, void *data)
{
  Trial *trial = data;
  OxoPreflight *preflight = trial->preflight;
  g_autoptr(GError) cause =
      frame != NULL && frame->type != OXO_FRAME_PROFILE ? oxo_message_read_error(frame) : NULL;

  if (frame == NULL || cause != NULL)
    oxo_error_set(&trial->player->error,
                  cause == NULL || g_error_matches(cause, OXO_ERROR, OXO_ERROR_FAILED)
                      ? OXO_ERROR_FAILED
                      : OXO_ERROR_BAD_BOT,
                  "%s cannot start: %s", trial->player->name,
                  cause != NULL ? cause->message : "its runner died");
  g_clear_pointer(&trial->link, oxo_link_close);
  preflight->n_running--;
  if (preflight->idle == 0)
    preflight->idle = g_timeout_add(0, go_on, preflight);
}

static gboolean go_on(void *data)
{
  OxoPreflight *preflight = data;
  OxoLineup *lineup = preflight->lineup;
  char rules[OXO_RULES_NAME_SIZE];

  preflight->idle = 0;
  for (; preflight->next < lineup->n_players && preflight->n_running < oxo_cores_count();
       preflight->next++) {
    Trial *trial = &preflight->each[preflight->next];

    *trial = (Trial){preflight, &lineup->players[preflight->next], NULL};
    if (trial->player->bot == NULL ||
        (trial->link = oxo_link_open(on_frame, trial, &trial->player->error)) == NULL)
      continue;
    oxo_message_add_probe(oxo_link_outbox(trial->link), trial->player->bot,
                          oxo_rules_name(&lineup->rules, rules), OXO_DEPTH_OPEN);
    oxo_link_flush(trial->link);
    preflight->n_running++;
  }
  if (preflight->n_running == 0)
    preflight->done(preflight->data);
  return G_SOURCE_REMOVE;
}

OxoPreflight *oxo_preflight_new(OxoLineup *lineup, OxoPreflightFunc done, void *data)
{
  OxoPreflight *preflight = g_new(OxoPreflight, 1);

  *preflight = (OxoPreflight){lineup, done, data, g_new0(Trial, lineup->n_players),
                              .idle = g_timeout_add(0, go_on, preflight)};
  return preflight;
}

void oxo_preflight_free(OxoPreflight *preflight)
{
  for (unsigned i = 0; i < preflight->next; i++)
    g_clear_pointer(&preflight->each[i].link, oxo_link_close);
  g_clear_handle_id(&preflight->idle, g_source_remove);
  g_free(preflight->each);
  g_free(preflight);
}
