/* How a kind of object describes itself to bus.c. */
#pragma once

#include "bus/call.h"

/* Returns true if it has replied, or will. If it fails, bus.c sends the error. */
typedef bool (*OxoMethodFunc)(OxoCall *call, GError **error);

/* Returns a floating value. `name` is one of the XML's. Only the call's object may be read. */
typedef GVariant *(*OxoPropertyFunc)(const OxoCall *call, const char *name);

typedef struct {
  const char *name;
  OxoMethodFunc func;
  /* Whether this call must first wait for the bus to say who made it. It may be NULL. */
  bool (*needs_identity)(const OxoCall *call);
  bool takes_rules; /* see call-rules.h */
} OxoMethod;

typedef struct {
  const char *path; /* its own, or for a subtree its parent's */
  const GDBusInterfaceInfo *interface;
  const OxoMethod *methods; /* ends with one that has no name */
  OxoPropertyFunc property;

  /* Only for a subtree: sets the call's object from the last part of its path. */
  bool (*find)(OxoCall *call, const char *node, GError **error);
  /* The ids that Introspect lists, as uint64_t, the newest first. It may be NULL. */
  GArray *(*newest)(OxoBus *bus, unsigned count, GError **error);
} OxoKindOfObject;
