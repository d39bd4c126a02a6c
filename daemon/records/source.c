#include "records/source.h"

#include "base/error.h"

#include <errno.h>
#include <unistd.h>

/* A file is not mapped, since its owner could then crash the daemon by cutting it short. */
bool oxo_source_read(const OxoSource *source, uint64_t offset, size_t most, GString *out,
                     GError **error)
{
  size_t wanted = (size_t) MIN(most, source->size - offset), start = out->len;

  g_assert(offset <= source->size);
  if (source->bytes != NULL) {
    g_string_append_len(out, source->bytes + offset, (gssize) wanted);
    return true;
  }

  g_string_set_size(out, start + wanted);
  for (size_t done = 0; done < wanted;) {
    gssize got = pread(source->fd, out->str + start + done, wanted - done, (off_t) (offset + done));

    if (got < 0 && errno != EINTR)
      return OXO_THROW(error, INVALID_ARGS, "The file cannot be read: %s", g_strerror(errno));
    if (got == 0)
      return OXO_THROW(error, INVALID_ARGS, "The file was cut short while it was being read");
    done += (size_t) MAX(got, 0);
  }
  return true;
}
