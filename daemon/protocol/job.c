#include "protocol/job.h"

#include "base/error.h"
#include "host/rules-lookup.h"

#define ROSTER_TYPE "(sav)" /* the rules, and the packed bots */

void oxo_roster_add(GByteArray *out, const char *rules, const GPtrArray *bots)
{
  g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("av"));
  g_autoptr(OxoBot) nobody = oxo_bot_new(&(OxoBot){0}, NULL);

  for (unsigned i = 0; i < bots->len; i++) {
    const OxoBot *bot = bots->pdata[i] != NULL ? bots->pdata[i] : nobody;

    g_variant_builder_add(&list, "v", bot->packed);
  }
  oxo_frame_add_variant(out, OXO_FRAME_ROSTER, g_variant_new(ROSTER_TYPE, rules, &list));
}

GPtrArray *oxo_roster_read(const OxoFrame *frame, OxoRules *rules, GError **error)
{
  g_autoptr(GPtrArray) bots = g_ptr_array_new_with_free_func((GDestroyNotify) oxo_bot_unref);
  g_autoptr(GVariant) body = oxo_frame_variant(frame, ROSTER_TYPE);
  g_autoptr(GVariantIter) list = NULL;
  g_autofree char *rules_name = NULL;
  const char *game = "";
  GVariant *packed;

  g_variant_get(body, ROSTER_TYPE, &rules_name, &list);
  while (g_variant_iter_next(list, "v", &packed)) {
    OxoBot *bot = oxo_bot_unpack(packed, error);

    g_variant_unref(packed);
    if (bot == NULL)
      return NULL;
    g_ptr_array_add(bots, bot);
    if (bot->game[0] != '\0') /* it is the same for all that are not excluded */
      game = bot->game;
  }
  if (!oxo_rules_open(rules_name, game, rules, error))
    return NULL;
  return g_steal_pointer(&bots);
}

void oxo_job_append_fixture(GByteArray *fixtures, const OxoFixture *fixture, const OxoMove *opening)
{
  g_byte_array_append(fixtures, (const uint8_t *) fixture, sizeof *fixture);
  if (fixture->n_opening > 0)
    g_byte_array_append(fixtures, (const uint8_t *) opening,
                        fixture->n_opening * (unsigned) sizeof *opening);
}

void oxo_job_add(GByteArray *out, const OxoJob *job, const GByteArray *fixtures)
{
  oxo_frame_add(out, OXO_FRAME_JOB, job, sizeof *job, fixtures->data, fixtures->len);
}

bool oxo_job_take(OxoFrame *rest, OxoJob *job, GError **error)
{
  if (!oxo_frame_take(rest, job, sizeof *job))
    return OXO_THROW(error, FAILED, "A job is cut short");
  return true;
}

static bool take_opening(OxoFrame *rest, unsigned n_moves, OxoGame *game)
{
  oxo_game_reset(game);
  for (unsigned i = 0; i < n_moves; i++) {
    OxoMove move;

    if (!oxo_frame_take(rest, &move, sizeof move))
      return false;
    if (!oxo_game_play(game, move))
      return false;
  }
  return true;
}

bool oxo_job_take_fixture(OxoFrame *rest, unsigned n_bots, OxoFixture *fixture, OxoGame *game,
                          GError **error)
{
  if (!oxo_frame_take(rest, fixture, sizeof *fixture))
    return OXO_THROW(error, FAILED, "A job is cut short");
  if (fixture->x >= n_bots || fixture->o >= n_bots)
    return OXO_THROW(error, FAILED, "A job names a bot that is not in the roster");
  if (!take_opening(rest, fixture->n_opening, game))
    return OXO_THROW(error, FAILED, "A job has an opening that cannot be played");
  return true;
}
