#include "matches/builds.h"

#include "base/text.h"
#include "catalogue/data-files.h"
#include "catalogue/entrant-files.h"

#define ADD_FACT(facts, ...) g_ptr_array_add(facts, g_strdup_printf(__VA_ARGS__))

/* A file that is named by its path is known by its digest, among the data files. */
static char *without_folders(const char *word)
{
  const char *path = oxo_entrant_files_path_in(word);

  if (path == NULL)
    return g_strdup(word);
  return g_strdup_printf("%.*s%s", (int) (path - word), word, strrchr(path, '/'));
}

static void add_words(GPtrArray *facts, const char *kind, const GPtrArray *words, bool in_order)
{
  for (unsigned i = 0; i < words->len; i++) {
    g_autofree char *word = without_folders(words->pdata[i]);

    ADD_FACT(facts, "%s %u %s", kind, in_order ? i : 0, word);
  }
}

static void add_spec(GPtrArray *facts, const OxoSpec *spec, const OxoOptions *options)
{
  OxoTimeControl control = oxo_options_control(options, spec);
  const uint64_t limits[] = {control.move_time,
                             control.game_time,
                             control.increment,
                             oxo_spec_limit(spec, OXO_LIMIT_MEMORY, options->memory),
                             oxo_spec_limit(spec, OXO_LIMIT_NODES, 0),
                             oxo_spec_limit(spec, OXO_LIMIT_THREADS, 1)};

  for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
    ADD_FACT(facts, "limit %zu %" G_GUINT64_FORMAT, i, limits[i]);
  add_words(facts, "option", spec->options, false);
  add_words(facts, "variable", spec->variables, false);
  add_words(facts, "argument", spec->args, true);
}

char *oxo_build_of(const OxoPlayerRow *player, const OxoOptions *options, const char *files,
                   unsigned place)
{
  g_autoptr(GPtrArray) facts = oxo_data_files_list_digests(files, place);
  g_autoptr(OxoSpec) spec = oxo_spec_parse(player->spec, NULL);
  g_autofree char *text = NULL;

  /* A match that was handed in may say no more of a player than its name. */
  if (spec != NULL && oxo_spec_is_bot(spec) && player->hash[0] != '\0')
    add_spec(facts, spec, options);
  else
    ADD_FACT(facts, "name %s", player->name);
  ADD_FACT(facts, "file %s", player->hash);

  g_ptr_array_sort(facts, oxo_text_compare);
  g_ptr_array_add(facts, NULL);
  text = g_strjoinv("\n", (char **) facts->pdata);
  return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}
