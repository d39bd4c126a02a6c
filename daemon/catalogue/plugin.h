/* What is known of one plugin file, as it was at one moment. It is immutable, and counts its
 * references. */
#pragma once

#include "pool/probe.h"

typedef struct {
  char *path;
  char *name;    /* its file's stem, if it could not be read */
  GError *error; /* why it cannot be used; then the rest may be empty */
  OxoKind kind;
  char *summary;
  uint64_t flags;
  GVariant *options; /* as in plugin-options.h */
  char *hash;
  char *copy;   /* the file to load, which no rebuild can change */
  bool bundled; /* it came with oxod */
} OxoPlugin;

/* Blocks while it copies the file into `copies` and a runner reads it there. The bundled plugins
 * are trusted to share a `runner`, from oxo_probe_start_runner(). With -1 the file has a process of
 * its own. */
OxoPlugin *oxo_plugin_inspect(const OxoBot *how, const char *copies, int runner, OxoWanted wanted);

/* A stand-in for a file that cannot be used. `model` may be NULL. */
OxoPlugin *oxo_plugin_new_failed(const char *path, const OxoPlugin *model, const char *cause);

OxoPlugin *oxo_plugin_ref(OxoPlugin *plugin);
void oxo_plugin_unref(OxoPlugin *plugin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoPlugin, oxo_plugin_unref)

bool oxo_plugin_path_is_bundled(const char *path);

char *oxo_plugin_copy_path(const char *copies, const char *hash);

/* Writes a private copy whole, or not at all. */
bool oxo_plugin_write_copy(const char *path, const char *data, size_t size);
