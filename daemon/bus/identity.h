/* Who is calling. A path starts a program outside the caller's own confinement, so not every caller
 * may give one; and that program should find what the caller's shell would have given it. */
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
void oxo_identify(GDBusMethodInvocation *invocation, OxoIdentityFunc func, void *data);
