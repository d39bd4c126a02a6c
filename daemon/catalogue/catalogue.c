#include "catalogue/private.h"

#include "base/error.h"
#include "base/spare-fds.h"
#include "catalogue/entrant-copies.h"
#include "catalogue/game-files.h"
#include "host/rules-lookup.h"

#include <glib/gstdio.h>

#define MAX_WAITING 20000

typedef struct {
  OxoCatalogue *catalogue;
  bool patient;
  OxoListedFunc done;
  void *data;

  GPtrArray *plugins;
  bool complete;
} Listing;

OxoCatalogue *oxo_catalogue_new(const char *state)
{
  OxoCatalogue *self = g_new0(OxoCatalogue, 1);

  self->state = g_strdup(state);
  self->copies = g_build_filename(state, "plugins.d", NULL);
  self->stopping = g_cancellable_new();
  self->workers = oxo_workers_new();
  self->inspections = oxo_inspections_new(self->copies, self->stopping);
  self->suitability = oxo_suitability_new();
  return self;
}

bool oxo_catalogue_is_idle(const OxoCatalogue *catalogue)
{
  return oxo_workers_count_jobs(catalogue->workers) == 0;
}

void oxo_catalogue_stop(OxoCatalogue *catalogue)
{
  g_cancellable_cancel(catalogue->stopping);
  while (!oxo_catalogue_is_idle(catalogue))
    g_main_context_iteration(NULL, TRUE);
}

void oxo_catalogue_free(OxoCatalogue *catalogue)
{
  oxo_catalogue_stop(catalogue);
  oxo_workers_free(catalogue->workers);
  oxo_inspections_free(catalogue->inspections);
  oxo_suitability_free(catalogue->suitability);
  g_object_unref(catalogue->stopping);
  g_free(catalogue->copies);
  g_free(catalogue->state);
  g_free(catalogue);
}

bool oxo_catalogue_has_room(OxoCatalogue *catalogue, GError **error)
{
  if (oxo_workers_count_jobs(catalogue->workers) >= MAX_WAITING)
    return OXO_THROW(error, LIMIT_EXCEEDED,
                     "%d calls are waiting for bots to load: try again later", MAX_WAITING);
  return oxo_spare_fds_check(error);
}

static void list_on_thread(void *data)
{
  Listing *listing = data;

  listing->plugins =
      oxo_inspections_list(listing->catalogue->inspections, listing->patient, &listing->complete);
}

static void finish_listing(void *data)
{
  Listing *listing = data;

  listing->done(listing->plugins, listing->complete, listing->data);
  g_ptr_array_unref(listing->plugins);
  g_free(listing);
}

void oxo_catalogue_list(OxoCatalogue *catalogue, bool patient, OxoListedFunc done, void *data)
{
  Listing *listing = g_new(Listing, 1);

  *listing = (Listing){.catalogue = catalogue, .patient = patient, .done = done, .data = data};
  oxo_workers_run(catalogue->workers, list_on_thread, finish_listing, listing);
}

typedef struct {
  char *text;
  OxoRulesFunc done;
  void *data;
  OxoRules rules;
  GError *error;
} RulesSearch;

static void look_up_rules_on_thread(void *data)
{
  RulesSearch *search = data;

  oxo_rules_look_up(search->text, &search->rules, &search->error);
}

static void finish_rules_search(void *data)
{
  g_autofree RulesSearch *search = data;

  search->done(search->error == NULL ? &search->rules : NULL, search->error, search->data);
  g_clear_error(&search->error);
  g_free(search->text);
}

void oxo_catalogue_look_up_rules(OxoCatalogue *catalogue, const char *text, OxoRulesFunc done,
                                 void *data)
{
  RulesSearch *search = g_new(RulesSearch, 1);

  /* One byte more than is allowed is enough to have it refused. */
  *search =
      (RulesSearch){.text = g_strndup(text, OXO_MAX_RULES_TEXT + 1), .done = done, .data = data};
  oxo_workers_run(catalogue->workers, look_up_rules_on_thread, finish_rules_search, search);
}

void oxo_catalogue_forget(OxoCatalogue *catalogue)
{
  oxo_inspections_forget_failures(catalogue->inspections);
  oxo_suitability_forget(catalogue->suitability);
  oxo_game_files_pardon(catalogue);
}

static void remove_discarded(void *catalogue)
{
  oxo_entrant_copies_remove_discarded(((const OxoCatalogue *) catalogue)->state);
}

static void do_nothing(G_GNUC_UNUSED void *data)
{
}

void oxo_catalogue_tidy(OxoCatalogue *catalogue, GHashTable *needed)
{
  g_autoptr(GDir) dir = g_dir_open(catalogue->copies, 0, NULL);
  const char *name;

  if (oxo_entrant_copies_discard(catalogue->state, needed))
    oxo_workers_run(catalogue->workers, remove_discarded, do_nothing, catalogue);
  if (dir == NULL)
    return;
  while ((name = g_dir_read_name(dir)) != NULL) {
    g_autofree char *path = g_build_filename(catalogue->copies, name, NULL);
    g_autofree char *hash = NULL;

    if (g_str_has_suffix(name, ".so"))
      hash = g_strndup(name, strlen(name) - strlen(".so"));
    if (hash == NULL || !g_hash_table_contains(needed, hash))
      g_unlink(path);
  }
}
