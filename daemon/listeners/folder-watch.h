/* Tells when a plugin has been written or removed in some folders, once things are quiet there. */
#pragma once

typedef struct OxoFolderWatch OxoFolderWatch;

OxoFolderWatch *oxo_folder_watch_new(void (*on_changed)(void *data), void *data);
void oxo_folder_watch_free(OxoFolderWatch *watch);

/* Watches the folder that this file is in, from now on. */
void oxo_folder_watch_add(OxoFolderWatch *watch, const char *file);
