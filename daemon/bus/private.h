/* What the files of this folder share. */
#pragma once

#include "bus/bus.h"
#include "bus/waiters.h"
#include "oxo-interfaces.h"

#define OXO_ROOT "/org/oxod/Oxo1"
#define OXO_GAMES OXO_ROOT "/games"
#define OXO_SEATS OXO_ROOT "/seats"
#define OXO_MATCHES OXO_ROOT "/matches"

struct OxoBus {
  GDBusConnection *connection;
  OxoParts parts;
  OxoCallers *callers;
  OxoWaiters *game_waiters, *match_waiters;
  unsigned n_searches;
  GPtrArray *progressed; /* matches whose Played is not announced yet */
  guint progress_timer;
  GCancellable *closed;
};

typedef struct {
  OxoBus *bus;
  GDBusMethodInvocation *invocation;
  GVariant *arguments;
  OxoTable *table; /* a game's or a seat's */
  OxoMark seat;
  OxoMatch *match;
} OxoCall;

/* True if it has replied, or will. */
typedef bool (*OxoMethodFunc)(OxoCall *call, GError **error);

typedef struct {
  const char *name;
  OxoMethodFunc func;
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

/* `deed` completes "Only a trusted caller may". */
bool oxo_check_trust(const OxoCall *call, const char *deed, GError **error);

/* Takes the lineup. `answer` replies, or fails. */
typedef bool (*OxoAdviceAnswer)(OxoCall *call, const OxoRules *rules, const OxoReply *reply,
                                const char *bot, GError **error);
bool oxo_search(const OxoCall *call, OxoLineup *lineup, const OxoGame *game, OxoAdviceAnswer answer,
                GError **error);

/* Parts of the Manager and of the Game that have files of their own. */
bool oxo_manager_list_games(OxoCall *call, GError **error);
bool oxo_manager_list_matches(OxoCall *call, GError **error);
bool oxo_manager_list_plugins(OxoCall *call, GError **error);
bool oxo_manager_reload_plugins(OxoCall *call, GError **error);
GVariant *oxo_game_property(const OxoCall *call, const char *name);
GVariant *oxo_game_cells(const OxoRules *rules, const OxoMove *moves, unsigned n_moves);
bool oxo_game_wait(OxoCall *call, const char *mark, GError **error);
void oxo_game_emit_over(OxoBus *bus, const OxoRecord *record);
void oxo_game_on_said(OxoTable *table, OxoMark mark, const char *text, void *bus);
void oxo_games_observe(OxoBus *bus);
void oxo_match_objects_observe(OxoBus *bus);
