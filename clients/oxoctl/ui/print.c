#include "oxoctl/ui/print.h"

#include "common/text.h"
#include "oxoctl/fail.h"

#include <errno.h>
#include <json-glib/json-glib.h>
#include <stdint.h>

void print_to(FILE *out, const char *format, ...)
{
  g_autofree char *raw = NULL;
  g_autofree char *text = NULL;
  va_list args;

  va_start(args, format);
  raw = g_strdup_vprintf(format, args);
  va_end(args);
  text = text_printable(raw);
  (void) fputs(text, out);
}

void print_markup(FILE *out, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list args;

  va_start(args, format);
  text = g_markup_vprintf_escaped(format, args);
  va_end(args);
  print_to(out, "%s", text);
}

/* A seed has 64 bits, which many readers of JSON would round. */
static void quote_seeds(JsonNode *node)
{
  if (JSON_NODE_HOLDS_ARRAY(node)) {
    JsonArray *array = json_node_get_array(node);

    for (unsigned i = 0; i < json_array_get_length(array); i++)
      quote_seeds(json_array_get_element(array, i));
  } else if (JSON_NODE_HOLDS_OBJECT(node)) {
    JsonNode *seed = json_object_get_member(json_node_get_object(node), "seed");
    JsonNode *options = json_object_get_member(json_node_get_object(node), "options");

    if (options != NULL)
      quote_seeds(options);
    if (seed != NULL && json_node_get_value_type(seed) == G_TYPE_INT64) {
      g_autofree char *text = g_strdup_printf(U64, (uint64_t) json_node_get_int(seed));

      json_node_set_string(seed, text);
    }
  }
}

char *print_json_text(GVariant *value)
{
  g_autoptr(GVariant) owned = g_variant_ref_sink(value);
  g_autoptr(JsonNode) node = json_gvariant_serialize(owned);

  quote_seeds(node);
  return json_to_string(node, FALSE);
}

void print_json(FILE *out, GVariant *value)
{
  g_autofree char *text = print_json_text(value);

  (void) fprintf(out, "%s\n", text);
}

bool print_flush(FILE *out, GError **error)
{
  int status = fflush(out);

  if (status == 0 && !ferror(out))
    return true;
  if (errno == EPIPE)
    return FAIL_QUIETLY(error, REFUSED);
  return FAIL(error, REFUSED, "Cannot write: %s", g_strerror(errno));
}
