#include "host/load.h"

#include "base/error.h"

#include <dlfcn.h>

bool oxo_plugin_load(const char *path, OxoDescriptor *descriptor, GError **error)
{
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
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
