/* The settings file: groups of key=value under [listener NAME] or [engine NAME].
 * GKeyFile would refuse the whole file for one bad line, and not say which; this keeps the rest. */
#pragma once

#include "config/spec.h"

typedef struct {
  char *key, *value;
  unsigned line;
} OxoSetting;

typedef struct {
  bool engine; /* else a listener */
  char *name;
  unsigned line;
  GArray *settings; /* OxoSetting */
} OxoGroup;

typedef struct {
  char *path;
  GPtrArray *groups;
  GPtrArray *problems; /* what was skipped, each with the file and the line */
} OxoSettings;

/* A missing file is an empty one. */
OxoSettings *oxo_settings_load(void);
OxoSettings *oxo_settings_parse(const char *path, const char *data, size_t size);
void oxo_settings_free(OxoSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoSettings, oxo_settings_free)

const OxoGroup *oxo_settings_find(const OxoSettings *settings, bool engine, const char *name);

/* The engine that `player` names, by path, with the player's own keys over those of its group. */
OxoSpec *oxo_settings_engine(const OxoSettings *settings, const OxoSpec *spec, GError **error);
OxoSpec *oxo_settings_engine_named(const OxoSettings *settings, const char *name, GError **error);

/* A listener's OxoValues. `plugin` is its file. `*enabled` is changed only if its group says so. */
GArray *oxo_settings_listener(const OxoSettings *settings, const char *name, const char *plugin,
                              GVariant *declared, bool *enabled, GError **error);
