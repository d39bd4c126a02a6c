/* Several commands may have the same --private=DIR at once. The first is the host, which runs the
 * bus and the daemon. The others are its guests, and it stays until they have left. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct PrivateFolder PrivateFolder;

/* Waits while a host is starting or stopping there. A guest gets `*address`, of the host's bus. A
 * new host gets NULL, and keeps others waiting until it publishes its own. */
PrivateFolder *private_folder_enter(const char *path, char **address, GError **error);
bool private_folder_publish(PrivateFolder *folder, const char *address, GError **error);

/* For the host. Once it has returned true, no guest is there and none can come. */
bool private_folder_try_closing(PrivateFolder *folder);

void private_folder_leave(PrivateFolder *folder);
