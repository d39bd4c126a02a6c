/* The store keeps each build of a game plugin that one of its games or matches was played with. So
 * those open after the plugin has changed or gone. */
#pragma once

#include "rules/rules.h"
#include "store/store.h"

/* The file of a build, from the store in `folder`. It opens a reader, so any thread may call it. */
GBytes *oxo_store_read_build(const char *folder, const char *build, GError **error);

/* Adds the hash of each build to a set of strings. */
bool oxo_store_list_builds(OxoStore *store, GHashTable *hashes, GError **error);

/* The rest is for this folder. */

/* For a writer that has just opened: drops the builds that nothing needs any more, and makes the
 * editions of the others known to this process. */
bool oxo_store_recall_editions(OxoStore *store, GError **error);

/* For the transaction that adds a game or a match: keeps the plugin of these rules, if they have
 * one. Returns the row's `build`, which lasts for good. */
const char *oxo_store_keep_rules(OxoStore *store, const OxoRules *rules, GError **error);

/* The rules of a row, from its two columns. False if they make no sense. */
bool oxo_store_read_rules(const char *name, const char *build, OxoRules *rules);
