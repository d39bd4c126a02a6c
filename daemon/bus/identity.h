/* Who is calling, and whether to trust them. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  bool trusted;
  char **environment; /* a trusted caller's, if it can be had; else NULL */
} OxoIdentity;

/* `identity` is borrowed, and is NULL with an error. */
typedef void (*OxoIdentityFunc)(const OxoIdentity *identity, const GError *error, void *data);

/* Asks the bus, and calls `func` later. Answers come in the order in which they were asked for. */
void oxo_identity_ask(GDBusMethodInvocation *invocation, OxoIdentityFunc func, void *data);

/* The method must have asked for the identity. `deed` completes "Only a trusted caller may". */
bool oxo_identity_check_trust(const OxoIdentity *identity, const char *deed, GError **error);
