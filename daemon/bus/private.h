/* What the files of this folder share. */
#pragma once

#include "bus/bus.h"
#include "bus/identity.h"
#include "bus/order.h"
#include "bus/waiters.h"
#include "oxo-interfaces.h"

#define OXO_ROOT "/org/oxod/Oxo1"
#define OXO_GAMES OXO_ROOT "/games"
#define OXO_SEATS OXO_ROOT "/seats"
#define OXO_MATCHES OXO_ROOT "/matches"

#define OXO_N_KINDS_OF_OBJECT 4

struct OxoBus {
  GDBusConnection *connection;
  OxoParts parts;
  OxoOrder *order;
  OxoCallers *callers;
  OxoWaiters *game_waiters, *match_waiters;
  unsigned n_analyses;
  GPtrArray *progressed; /* matches whose Played is not announced yet */
  guint progress_timer;
  GHashTable *concluding; /* the ids of matches that have ended, and whose MatchOver is still due */
  GHashTable *mergers;    /* for the id of each atomic match, the watch on its maker's name */
  GCancellable *closed;
  guint filter, objects[OXO_N_KINDS_OF_OBJECT]; /* registrations */
};

typedef struct {
  OxoBus *bus;
  GDBusMethodInvocation *invocation;
  GVariant *arguments;
  const OxoIdentity *identity; /* the caller's, if the method asked for it; else NULL */
  OxoTable *table;             /* a game's or a seat's */
  OxoMark seat;
  OxoMatch *match;
} OxoCall;

/* True if it has replied, or will. */
typedef bool (*OxoMethodFunc)(OxoCall *call, GError **error);

typedef struct {
  const char *name;
  OxoMethodFunc func;
  /* Whether this call must first wait for the bus to say who made it. It may be NULL. */
  bool (*needs_identity)(const OxoCall *call);
} OxoMethod;

/* One kind of object. */
typedef struct {
  const char *path; /* its own, or its parent's */
  const GDBusInterfaceInfo *interface;
  const OxoMethod *methods; /* ends with one that has no name */
  GVariant *(*property)(const OxoCall *call, const char *name);
  /* For a subtree: sets the call's object from the last part of its path; lists the newest. */
  bool (*find)(OxoCall *call, const char *node, GError **error);
  GArray *(*newest)(OxoBus *bus, unsigned count, GError **error);
} OxoKindOfObject;

extern const OxoKindOfObject oxo_manager_object, oxo_game_object, oxo_seat_object, oxo_match_object;

/* Each returns true. `format` is a tuple's, or NULL for no values. */
bool oxo_reply(GDBusMethodInvocation *invocation, const char *format, ...);
bool oxo_reply_error(GDBusMethodInvocation *invocation, const GError *error);

bool oxo_parse_id(const char *node, uint64_t *id, GError **error);
GVariant *oxo_path_of(const char *parent, uint64_t id);

void oxo_emit(OxoBus *bus, const char *parent, uint64_t id, const GDBusInterfaceInfo *interface,
              const char *name, GVariant *arguments);
void oxo_emit_properties(const OxoCall *object, const OxoKindOfObject *kind, uint64_t id,
                         const char *const *names);

/* For `needs_identity`. */
bool oxo_always(const OxoCall *call);

/* `deed` completes "Only a trusted caller may". */
bool oxo_check_trust(const OxoIdentity *identity, const char *deed, GError **error);

/* The microseconds since the call reached this process. */
int64_t oxo_call_delay(const OxoCall *call);

/* As oxo_work_start(), for work that ends with the reply. The caller's later calls wait for it. */
void oxo_call_start_work(const OxoCall *call, const OxoTaskClass *class, void *data,
                         const void *queue);

/* An OxoMatchDoneFunc that sends the error, or an empty reply. */
void oxo_reply_when_done(const GError *error, void *invocation);

/* Answers a call from another thread, which reads the store. `func` returns the reply's tuple,
 * floating. `match` is the call's, as it is stored; or NULL. */
typedef GVariant *(*OxoQueryFunc)(OxoStore *reader, GVariant *arguments, const OxoMatchRow *match,
                                  GError **error);
bool oxo_query(const OxoCall *call, OxoQueryFunc func, GError **error);

/* Reads rules, options and players as NewGame and NewMatch take them. Any thread may. */
OxoLineup *oxo_parse_lineup(const char *const *specs, const char *rules, GVariant *options,
                            OxoPurpose purpose, GError **error);

/* Takes the lineup. `answer` replies, or fails. */
typedef bool (*OxoAnalysisAnswer)(OxoCall *call, const OxoRules *rules, const OxoReply *reply,
                                  const char *bot, GError **error);
bool oxo_call_analyze(const OxoCall *call, OxoLineup *lineup, const OxoGame *game,
                      OxoAnalysisAnswer answer, GError **error);

/* Parts of the Manager, the Game and the Match that have files of their own. */
bool oxo_manager_list_games(OxoCall *call, GError **error);
bool oxo_manager_export_games(OxoCall *call, GError **error);
bool oxo_manager_import(OxoCall *call, GError **error);
bool oxo_manager_import_file(OxoCall *call, GError **error);
bool oxo_manager_import_match(OxoCall *call, GError **error);
bool oxo_manager_list_matches(OxoCall *call, GError **error);
bool oxo_manager_list_plugins(OxoCall *call, GError **error);
bool oxo_manager_reload_plugins(OxoCall *call, GError **error);
GVariant *oxo_game_property(const OxoCall *call, const char *name);
GVariant *oxo_game_cells(const OxoRules *rules, const OxoMove *moves, unsigned n_moves);
bool oxo_game_wait(OxoCall *call, const char *mark, GError **error);
void oxo_game_emit_over(OxoBus *bus, const OxoRecord *record);
void oxo_game_on_said(OxoTable *table, OxoMark mark, const char *text, void *bus);
void oxo_games_observe(OxoBus *bus);
bool oxo_match_wait(OxoCall *call, GError **error);
void oxo_match_objects_observe(OxoBus *bus);
