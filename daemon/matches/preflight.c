#include "matches/preflight.h"

#include "base/error.h"
#include "pool/cores.h"
#include "pool/link.h"
#include "rules/rules.h"

/* A runner that starts one player's bot, and says how that went. */
typedef struct {
  OxoPreflight *preflight;
  OxoPlayer *player;
  OxoLink *link; /* until it has answered */
} Probe;

struct OxoPreflight {
  OxoLineup *lineup;
  OxoPreflightFunc done;
  void *data;
  Probe *probes;      /* one for each player */
  unsigned next;      /* the first player whose turn has not come */
  unsigned n_running; /* at most one for each core */
  guint pump;         /* the timer that starts more, or ends the preflight */
};

static gboolean on_pump(void *data);

static void schedule_pump(OxoPreflight *preflight)
{
  if (preflight->pump == 0)
    preflight->pump = g_timeout_add(0, on_pump, preflight);
}

static void set_failure(OxoPlayer *player, OxoErrorCode code, const char *cause)
{
  oxo_error_set(&player->error, code, "%s cannot start: %s", player->name, cause);
}

static void on_frame(const OxoFrame *frame, void *data)
{
  Probe *probe = data;
  OxoPreflight *preflight = probe->preflight;

  if (frame == NULL) {
    set_failure(probe->player, OXO_ERROR_FAILED, "its runner died");
  } else if (frame->type != OXO_FRAME_PROFILE) {
    g_autoptr(GError) cause = oxo_message_read_error(frame);
    bool is_own_fault = !g_error_matches(cause, OXO_ERROR, OXO_ERROR_FAILED) &&
                        !g_error_matches(cause, OXO_ERROR, OXO_ERROR_BAD_GAME);

    set_failure(probe->player, is_own_fault ? OXO_ERROR_BAD_BOT : OXO_ERROR_FAILED, cause->message);
  }
  g_clear_pointer(&probe->link, oxo_link_close);
  g_assert(preflight->n_running > 0);
  preflight->n_running--;
  schedule_pump(preflight);
}

static void start_probe(OxoPreflight *preflight, unsigned place)
{
  OxoLineup *lineup = preflight->lineup;
  OxoPlayer *player = &lineup->players[place];
  Probe *probe = &preflight->probes[place];
  char rules[OXO_RULES_NAME_SIZE];

  if (player->bot == NULL || player->error != NULL) /* it is left out, or has failed already */
    return;
  *probe = (Probe){.preflight = preflight, .player = player};
  probe->link = oxo_link_open(on_frame, probe, &player->error);
  if (probe->link == NULL)
    return;
  oxo_rules_name(&lineup->rules, rules);
  oxo_message_add_probe(oxo_link_outbox(probe->link), player->bot, rules, OXO_DEPTH_OPEN);
  oxo_link_flush(probe->link);
  preflight->n_running++;
}

static gboolean on_pump(void *data)
{
  OxoPreflight *preflight = data;
  unsigned n_players = preflight->lineup->n_players;

  preflight->pump = 0;
  while (preflight->next < n_players && preflight->n_running < oxo_cores_count()) {
    start_probe(preflight, preflight->next);
    preflight->next++;
  }
  if (preflight->n_running == 0)
    preflight->done(preflight->data);
  return G_SOURCE_REMOVE;
}

OxoPreflight *oxo_preflight_new(OxoLineup *lineup, unsigned first, OxoPreflightFunc done,
                                void *data)
{
  OxoPreflight *preflight = g_new(OxoPreflight, 1);

  *preflight = (OxoPreflight){.lineup = lineup,
                              .done = done,
                              .data = data,
                              .next = first,
                              .probes = g_new0(Probe, lineup->n_players)};
  schedule_pump(preflight);
  return preflight;
}

void oxo_preflight_free(OxoPreflight *preflight)
{
  for (unsigned i = 0; i < preflight->next; i++)
    g_clear_pointer(&preflight->probes[i].link, oxo_link_close);
  g_clear_handle_id(&preflight->pump, g_source_remove);
  g_free(preflight->probes);
  g_free(preflight);
}
