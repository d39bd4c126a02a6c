/* Reads an a{sv} into a struct, by a table of keys. An unknown key is an error. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
  OXO_KEY_COUNT,  /* uint64_t */
  OXO_KEY_FIGURE, /* double */
  OXO_KEY_FLAG,   /* bool */
  OXO_KEY_TEXT,   /* char *, of at most `max` bytes */
  OXO_KEY_CHOICE, /* an enum: the index in `choices` */
  OXO_KEY_LIST,   /* char **, of at most `max` bytes in all */
  OXO_KEY_IDS,    /* GArray of at most `max` uint64_t; it is only parsed, and never written */
} OxoKeyType;

/* A table has at most 64 keys, and ends with one that has no name. */
typedef struct {
  const char *name;
  OxoKeyType type;
  size_t offset;
  int64_t min;
  uint64_t max;
  const char *const *choices;
  unsigned scope;   /* bits for where it applies; 0 for everywhere */
  const char *unit; /* or NULL */
} OxoKey;

/* `*given` gains a bit for each key that was there, by its place in the table; it may be NULL.
 * Call oxo_keys_clear() afterwards, whatever the result. */
bool oxo_keys_parse(const OxoKey *keys, unsigned scope, GVariant *dictionary, void *into,
                    uint64_t *given, GError **error);
void oxo_keys_clear(const OxoKey *keys, void *from);

/* The given keys as lines of key=value, and back. White space in a value becomes spaces. */
char *oxo_keys_write(const OxoKey *keys, const void *from, uint64_t given);
bool oxo_keys_read(const OxoKey *keys, const char *text, void *into, uint64_t *given,
                   GError **error);

/* Adds the given keys to a dictionary that oxo_keys_parse() would take. */
void oxo_keys_describe(const OxoKey *keys, const void *from, uint64_t given, GVariantDict *out);

/* A key's bit in `given`. */
uint64_t oxo_keys_bit(const OxoKey *keys, const char *name);
