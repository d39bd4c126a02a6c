/* A seat is a started bot, wherever it runs. The referee knows bots through this alone. */
#pragma once

#include "rules/game.h"
#include "runner/process/child.h"

typedef struct OxoSeat OxoSeat;

typedef struct {
  OxoGame *game;
  uint64_t seed;    /* the game's */
  int64_t left;     /* microseconds on the bot's clock */
  int64_t asked;    /* oxo_now(); afterwards, that of the answer */
  int64_t deadline; /* set by oxo_seat_move() */
} OxoRequest;

typedef struct {
  /* Off the clock, before a position that may not follow from the last. */
  bool (*prepare)(OxoSeat *seat, const OxoGame *game, bool new_game, GError **error);
  bool (*choose)(OxoSeat *seat, const OxoRequest *request, OxoReply *reply, GError **error);
  void (*close)(OxoSeat *seat);
} OxoSeatClass;

struct OxoSeat {
  const OxoSeatClass *class;
  OxoBot *bot;
  OxoRules rules;
  OxoChild *child; /* NULL for a bot that shares this process */
  bool broken;     /* it has failed, and gets no tidy end */
  bool quick;      /* its last move took next to no time */
  uint64_t game;   /* for a table: the game that it was last asked about, and its side there */
  OxoMark mark;
  char *advice; /* what to try, if it turns out not to start; or NULL */

  /* Each is NULL if nobody listens. A warning is a reason to doubt how the bot plays. */
  void (*said)(const char *text, void *data);
  void (*warned)(const char *warning, void *data);
  void *listener;
};

/* The implementations. Each allocates a struct that starts with the seat. */
OxoSeat *oxo_shared_seat_new(OxoBot *bot, const OxoRules *rules, GError **error);
OxoSeat *oxo_process_seat_new(OxoBot *bot, const OxoRules *rules, GError **error);
OxoSeat *oxo_engine_seat_new(OxoBot *bot, const OxoRules *rules, GError **error);

/* For them. */
void oxo_seat_init(OxoSeat *seat, const OxoSeatClass *class, OxoBot *bot, const OxoRules *rules);
void oxo_seat_say(OxoSeat *seat, const char *text);
/* Ends a seat that could not start, and puts its last words in `error`. Returns NULL. */
OxoSeat *oxo_seat_give_up(OxoSeat *seat, GError **error);

/* Starts a bot in its isolation; if `careful`, in a process of its own at least. */
OxoSeat *oxo_seat_new(OxoBot *bot, const OxoRules *rules, bool careful, GError **error);
void oxo_seat_free(OxoSeat *seat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoSeat, oxo_seat_free)

/* Tries a bot outside this process, as far as `depth`. Returns its OXO_PROFILE_TYPE. */
GVariant *oxo_seat_probe(OxoBot *bot, const char *rules, OxoDepth depth, GError **error);
GVariant *oxo_process_seat_probe(OxoBot *bot, const char *rules, OxoDepth depth, GError **error);

/* After either of these fails, `error` (not NULL) is set and the seat can only be freed. */
bool oxo_seat_prepare(OxoSeat *seat, const OxoGame *game, bool new_game, GError **error);
/* Asks for a move, judges it and its time, and plays it unless the bot has resigned. */
bool oxo_seat_move(OxoSeat *seat, OxoRequest *request, OxoReply *reply, GError **error);

/* The fault of a bot that is still thinking after `used` microseconds. */
GError *oxo_seat_overrun(const OxoSeat *seat, int64_t left, int64_t used);

/* The main function of a plugin's own process, at the far end of a process seat. */
int oxo_seat_serve(const char *path);
