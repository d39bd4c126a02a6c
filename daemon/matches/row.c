#include "matches/row.h"

char **oxo_match_row_list_warnings(const OxoMatchRow *row)
{
  char **lines = g_strsplit(row->warnings, "\n", -1);
  unsigned n_parts = g_strv_length(lines);

  /* Each ends with a newline, so the last part is empty. */
  if (n_parts > 0)
    g_clear_pointer(&lines[n_parts - 1], g_free);
  return lines;
}

OxoOptions *oxo_match_read_options(OxoStore *store, uint64_t id, GError **error)
{
  g_autofree char *text = oxo_store_match_options(store, id, error);

  if (text == NULL)
    return NULL;
  return oxo_options_read(text, error);
}

OxoOptions *oxo_match_read_options_briefly(OxoStore *store, uint64_t id, GError **error)
{
  g_autofree char *text = oxo_store_match_options(store, id, error);

  if (text == NULL)
    return NULL;
  return oxo_options_read_briefly(text, error);
}
