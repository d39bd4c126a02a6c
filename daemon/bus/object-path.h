/* Where the objects are on the bus. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define OXO_ROOT "/org/oxod/Oxo1"
#define OXO_GAMES OXO_ROOT "/games"
#define OXO_SEATS OXO_ROOT "/seats"
#define OXO_MATCHES OXO_ROOT "/matches"

/* The path of a game or a match, as text and as a floating value. */
char *oxo_object_path_format(const char *parent, uint64_t id);
GVariant *oxo_object_path_new(const char *parent, uint64_t id);

/* `node` is the last part of a path. An id has one spelling only, with no leading zero. */
bool oxo_object_path_parse_id(const char *node, uint64_t *id, GError **error);
