/* Seeded dice, and calls that are made up with them from the interface XML. Part of stress.c. */
#pragma once

#include "rig.h"

#include <oxo/game.h>

static OxoRandom dice = {8};

static unsigned roll(size_t sides)
{
  return oxo_random_below(&dice, (uint32_t) sides);
}

static GVariant *random_value(const GVariantType *type, int depth);

static GVariant *random_word(void)
{
  static const char *const words[] = {"",
                                      "a",
                                      "X",
                                      "end",
                                      "3",
                                      "connect4",
                                      "2x9,k=2,misere",
                                      "bot:random",
                                      "bot:greedy",
                                      "bot:best,level=1",
                                      "engine:x",
                                      "a1",
                                      "b2 c3",
                                      "sgf",
                                      "%s%n",
                                      "-1",
                                      "18446744073709551616",
                                      "(;B[aa])",
                                      "{\"rules\":\"3\",\"moves\":\"\"}",
                                      "1/1",
                                      "won",
                                      "\xf0\x9f\x8e\xb2"};

  return g_variant_new_string(words[roll(G_N_ELEMENTS(words))]);
}

/* An entry of an a{sv}. Past some depth its value is no dictionary, which is the last type. */
static GVariant *random_option(int depth)
{
  static const char *const keys[] = {
      "games",  "move-time",    "game-time", "seed",           "tag",          "moves",
      "limit",  "after",        "before",    "after-sequence", "match",        "player",
      "status", "format",       "rules",     "openings",       "random-plies", "sprt-elo1",
      "rated",  "time-persons", "shard",     "newest-first",   "name",         "?"};
  static const char *const types[] = {"s", "s", "u", "u", "x", "d", "b", "as", "a{sv}"};
  const char *key = keys[roll(G_N_ELEMENTS(keys))];
  const char *type = types[roll(G_N_ELEMENTS(types) - (depth > 3 ? 1 : 0))];
  GVariant *value = random_value(G_VARIANT_TYPE(type), depth + 1);

  return g_variant_new("{sv}", key, value);
}

/* An array or a tuple. */
static GVariant *random_container(const GVariantType *type, int depth)
{
  g_auto(GVariantBuilder) builder = G_VARIANT_BUILDER_INIT(type);

  if (g_variant_type_is_array(type)) {
    for (unsigned n = roll(3); n > 0; n--)
      g_variant_builder_add_value(&builder, random_value(g_variant_type_element(type), depth + 1));
  } else {
    for (const GVariantType *part = g_variant_type_first(type); part != NULL;
         part = g_variant_type_next(part))
      g_variant_builder_add_value(&builder, random_value(part, depth + 1));
  }
  return g_variant_builder_end(&builder);
}

static GVariant *random_value(const GVariantType *type, int depth)
{
  switch (*g_variant_type_peek_string(type)) {
  case 's':
    return random_word();
  case 'u':
    if (roll(8) == 0)
      return g_variant_new_uint32(G_MAXUINT32 - roll(2));
    return g_variant_new_uint32(roll(4));
  case 't':
    return g_variant_new_uint64(roll(8) == 0 ? G_MAXUINT64 : roll(300));
  case 'h':
    return g_variant_new_handle((int32_t) roll(3) - 1);
  case 'x':
    return g_variant_new_int64((int64_t) oxo_random_next(&dice));
  case 'd': /* -1, infinity or 1 */
    return g_variant_new_double(1.0 / ((double) roll(3) - 1));
  case 'b':
    return g_variant_new_boolean(roll(2) == 0);
  case '{':
    return random_option(depth);
  default:
    return random_container(type, depth);
  }
}

/* Now and then one has the wrong type. */
static GVariant *random_arguments(const GDBusMethodInfo *method)
{
  const char *types = "";

  for (GDBusArgInfo **arg = method->in_args; arg != NULL && *arg != NULL; arg++) {
    bool is_wrong = roll(30) == 0;

    types = text("%s%s", types, is_wrong ? "x" : (*arg)->signature);
  }
  return random_value(G_VARIANT_TYPE(text("(%s)", types)), 0);
}

/* Whether the daemon sent this error, and not the bus in its place. */
static bool is_refusal(const GError *error)
{
  return g_dbus_error_is_remote_error(error) &&
         !g_error_matches(error, G_DBUS_ERROR, G_DBUS_ERROR_NO_REPLY) &&
         !g_error_matches(error, G_DBUS_ERROR, G_DBUS_ERROR_SERVICE_UNKNOWN);
}

/* Any answer will do. Only a method that may rightly take for ever is given up on, and at once. */
static void call_at_random(const GDBusInterfaceInfo *interface, const char *path)
{
  static const char *const endless[] = {"Wait", "Hint", "Analyze", NULL};
  const GDBusMethodInfo *method =
      interface->methods[roll(g_strv_length((char **) interface->methods))];
  bool may_be_endless = g_strv_contains(endless, method->name);
  g_autoptr(GVariant) arguments = g_variant_ref_sink(random_arguments(method));
  g_autoptr(GError) error = NULL;
  g_autoptr(GVariant) reply = g_dbus_connection_call_sync(
      rig.connection, "org.oxod.Oxo1", path, interface->name, method->name, arguments, NULL,
      G_DBUS_CALL_FLAGS_NONE, may_be_endless ? 3 : 60000, NULL, &error);

  if (reply != NULL || is_refusal(error))
    return;
  if (may_be_endless && g_error_matches(error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    return;
  FAIL("wanted an answer to %s %s on %s, and got %s\n%.3000s", method->name, show(arguments), path,
       error->message, slurp("log"));
}
