/* What engine.c and engine-swap.c share. */
#pragma once

#include "runner/drivers/driver.h"
#include "runner/drivers/gomocup.h"
#include "runner/drivers/transcript.h"

/* The ways to send SWAP2BOARD, in the order in which they are tried. */
typedef enum {
  OXO_SWAP_FORM_OFFICIAL,
  OXO_SWAP_FORM_WITH_OWNERS,
  OXO_SWAP_FORM_NONE,
} OxoSwapForm;

typedef struct {
  OxoDriver driver;
  OxoTranscript transcript;
  GString *out;             /* commands that are not sent yet */
  GString *new_options;     /* INFO lines, for before its next game */
  GString *mended;          /* room for a line that it has written */
  OxoEvaluation evaluation; /* what it has said since it was asked for a move */
  GArray *known;            /* the moves that it has on its board */
  char *stamp;              /* of its file, when it was last started */

  /* What has been learnt about it. */
  bool heard;       /* it has written a line */
  bool asked_about; /* it has been sent ABOUT */
  bool oxo;         /* it takes oxo_rules */
  bool no_restart;  /* it does not know RESTART */
  bool no_set_up;   /* waiting after INFO gains nothing: it is ready at once */
  bool never_rests; /* nor does it if this is so */

  /* After SUGGEST it is sent PLAY, and may then repeat that move. */
  bool may_echo;
  OxoMove suggested;

  /* Its first few ERRORs and UNKNOWNs; but not while `probing` for what it knows, as with ABOUT. */
  GPtrArray *complaints;
  unsigned n_told;
  bool probing;

  /* For swap2. */
  OxoSwapForm swap_form; /* the one to try */
  bool knows_swap_form;
  bool has_time_left;    /* it has been told that, ahead of a request in a form that is not known */
  bool wants_every_line; /* even those that are no ordinary answer */
  bool must_clear;       /* it has stones that `known` does not */
  bool must_respawn;
} OxoEngineDriver;

/* Sends what is in `out`. */
bool oxo_engine_flush(OxoEngineDriver *self, int64_t deadline, GError **error);

/* Waits for the next line that may be an answer. */
bool oxo_engine_read_line(OxoEngineDriver *self, int64_t deadline, OxoLine *line, GError **error);

/* Drops what it has said out of turn. */
void oxo_engine_begin_turn(OxoEngineDriver *self, const OxoRequest *request);

/* An OxoAskFunc. */
bool oxo_engine_swap(OxoDriver *driver, const OxoRequest *request, int64_t deadline,
                     OxoReply *reply, GError **error);
