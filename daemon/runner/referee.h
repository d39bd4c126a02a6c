/* Plays a match's games from start to end, and sends their records to the daemon. */
#pragma once

#include "protocol/window.h"
#include "runner/drivers/driver-cache.h"

typedef struct OxoReferee OxoReferee;

/* `roster` is an OXO_FRAME_ROSTER. It borrows the other two. */
OxoReferee *oxo_referee_new(OxoDriverCache *cache, OxoWindow *window, const OxoFrame *roster,
                            GError **error);
void oxo_referee_free(OxoReferee *referee);

/* For a later roster, which has the same bots with other options. */
bool oxo_referee_renew_bots(OxoReferee *referee, const OxoFrame *roster, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoReferee, oxo_referee_free)

/* Fails only where no bot is to blame, having sent the games that came before. */
bool oxo_referee_run(OxoReferee *referee, const OxoFrame *job, GError **error);
