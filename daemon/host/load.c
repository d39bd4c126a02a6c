#include "host/load.h"

#include "base/error.h"

#include <dlfcn.h>

/* The C library loads one file at a time. The wait for a slow one must not count against the next,
 * so that wait is made here, before the guarded call begins. `suspect` may be NULL. */
static void *open_library(const char *path, const OxoSuspect *suspect)
{
  static GMutex loading;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&loading);
  void *library;

  if (suspect != NULL)
    oxo_call_guard_enter(suspect);
  library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (suspect != NULL)
    oxo_call_guard_leave();
  return library;
}

bool oxo_plugin_load_guarded(const char *path, const OxoSuspect *suspect, OxoDescriptor *descriptor,
                             GError **error)
{
  void *library = open_library(path, suspect);
  const char *cause;

  if (library != NULL)
    return oxo_descriptor_read(descriptor, dlsym(library, OXO_DESCRIPTOR_SYMBOL), error);

  cause = dlerror();
  if (g_str_has_prefix(cause, path))
    cause += strlen(path) + strspn(cause + strlen(path), ": ");
  return OXO_THROW(error, BAD_BOT, "it cannot be loaded (%s): %s", cause,
                   strstr(cause, "undefined symbol") != NULL || strstr(cause, ".so") != NULL
                       ? "link it with the library that it needs, or install that"
                       : "build it for this machine with cc -shared -fPIC");
}

bool oxo_plugin_load(const char *path, OxoDescriptor *descriptor, GError **error)
{
  return oxo_plugin_load_guarded(path, NULL, descriptor, error);
}
