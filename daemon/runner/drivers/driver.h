/* A driver is a started bot, wherever it runs. The referee knows bots through this alone. */
#pragma once

#include "rules/game.h"
#include "runner/process/child.h"

typedef struct OxoDriver OxoDriver;

typedef struct {
  OxoGame *game;
  uint64_t seed;    /* the game's */
  int64_t left;     /* microseconds on the bot's clock */
  int64_t asked;    /* oxo_now(); afterwards, that of the answer */
  int64_t deadline; /* set by oxo_driver_move() */
} OxoRequest;

typedef struct {
  /* Off the clock, before a position that may not follow from the last. */
  bool (*prepare)(OxoDriver *driver, const OxoGame *game, bool new_game, GError **error);
  bool (*choose)(OxoDriver *driver, const OxoRequest *request, OxoReply *reply, GError **error);
  void (*close)(OxoDriver *driver);
} OxoDriverClass;

struct OxoDriver {
  const OxoDriverClass *class;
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

/* The implementations. Each allocates a struct that starts with the driver. */
OxoDriver *oxo_shared_driver_new(OxoBot *bot, const OxoRules *rules, GError **error);
OxoDriver *oxo_process_driver_new(OxoBot *bot, const OxoRules *rules, GError **error);
OxoDriver *oxo_engine_driver_new(OxoBot *bot, const OxoRules *rules, GError **error);

/* For them. */
void oxo_driver_init(OxoDriver *driver, const OxoDriverClass *class, OxoBot *bot,
                     const OxoRules *rules);
void oxo_driver_say(OxoDriver *driver, const char *text);
/* Ends a driver that could not start, and puts its last words in `error`. Returns NULL. */
OxoDriver *oxo_driver_give_up(OxoDriver *driver, GError **error);

/* Starts a bot in its isolation; if `careful`, in a process of its own at least. */
OxoDriver *oxo_driver_new(OxoBot *bot, const OxoRules *rules, bool careful, GError **error);
void oxo_driver_free(OxoDriver *driver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoDriver, oxo_driver_free)

/* Tries a bot outside this process, as far as `depth`. Returns its OXO_PROFILE_TYPE. */
GVariant *oxo_driver_probe(OxoBot *bot, const char *rules, OxoDepth depth, GError **error);
GVariant *oxo_process_driver_probe(OxoBot *bot, const char *rules, OxoDepth depth, GError **error);

/* After either of these fails, `error` (not NULL) is set and the driver can only be freed. */
bool oxo_driver_prepare(OxoDriver *driver, const OxoGame *game, bool new_game, GError **error);
/* Asks for a move, judges it and its time, and plays it unless the bot has resigned. */
bool oxo_driver_move(OxoDriver *driver, OxoRequest *request, OxoReply *reply, GError **error);

/* The fault of a bot that is still thinking after `used` microseconds. */
GError *oxo_driver_overrun(const OxoDriver *driver, int64_t left, int64_t used);

/* The main function of a plugin's own process, at the far end of a process driver. */
int oxo_driver_serve(const char *path);
