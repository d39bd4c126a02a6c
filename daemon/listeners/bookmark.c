#include "listeners/bookmark.h"

#include "base/error.h"

#include <fcntl.h>
#include <unistd.h>

/* Two crashes of its own bar a listener. So do six deaths while it worked, with no progress
 * between them: it may be calling _exit(), or running the machine out of memory. */
#define SUSPECT 1
#define GUILTY 3
#define BARRED 6
#define FOLDER "listeners.d"

/* The file. Its numbers are little-endian. */
typedef struct {
  uint64_t sequence, ending, strikes;
  char hash[64];
} Page;

static bool write_page(const OxoBookmark *bookmark, uint64_t more_strikes)
{
  Page page = {.sequence = GUINT64_TO_LE(bookmark->sequence),
               .ending = GUINT64_TO_LE(bookmark->ending),
               .strikes = GUINT64_TO_LE(bookmark->strikes + more_strikes)};

  memcpy(page.hash, bookmark->hash, sizeof page.hash);
  return pwrite(bookmark->fd, &page, sizeof page, 0) == sizeof page;
}

/* A file that is new, or cut short, leaves the bookmark as it is. */
static void read_page(OxoBookmark *bookmark, const OxoCounts *now)
{
  Page page;

  if (pread(bookmark->fd, &page, sizeof page, 0) != sizeof page)
    return;
  bookmark->sequence = MIN(GUINT64_FROM_LE(page.sequence), now->results);
  bookmark->ending = MIN(GUINT64_FROM_LE(page.ending), now->endings);
  if (memcmp(page.hash, bookmark->hash, sizeof page.hash) == 0)
    bookmark->strikes = GUINT64_FROM_LE(page.strikes);
}

static bool fail_to_open(OxoBookmark *bookmark, const char *path, GError **error)
{
  oxo_error_set(error, OXO_ERROR_STORAGE, "cannot write %s: %s", path, g_strerror(errno));
  oxo_bookmark_close(bookmark);
  return false;
}

bool oxo_bookmark_open(OxoBookmark *bookmark, const char *state, const char *name, const char *hash,
                       const OxoCounts *origin, const OxoCounts *now, GError **error)
{
  g_autofree char *folder = g_build_filename(state, FOLDER, NULL);
  g_autofree char *path = g_build_filename(folder, name, NULL);

  *bookmark = (OxoBookmark){.fd = -1, .sequence = origin->results, .ending = origin->endings};
  memcpy(bookmark->hash, hash, sizeof bookmark->hash);
  if (g_mkdir_with_parents(folder, 0700) != 0)
    return fail_to_open(bookmark, path, error);
  bookmark->fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (bookmark->fd < 0)
    return fail_to_open(bookmark, path, error);

  read_page(bookmark, now);
  if (!write_page(bookmark, 0))
    return fail_to_open(bookmark, path, error);
  return true;
}

void oxo_bookmark_close(OxoBookmark *bookmark)
{
  if (bookmark->fd >= 0)
    close(bookmark->fd);
  bookmark->fd = -1;
}

bool oxo_bookmark_is_barred(const OxoBookmark *bookmark)
{
  return bookmark->strikes >= BARRED;
}

/* If this fails the listener sees some results again, as it must be ready to. */
void oxo_bookmark_save(const OxoBookmark *bookmark, bool busy)
{
  write_page(bookmark, busy ? SUSPECT : 0);
}

void oxo_bookmark_pardon(const char *state, const char *name)
{
  g_autofree char *path = g_build_filename(state, FOLDER, name, NULL);
  int fd = open(path, O_WRONLY | O_CLOEXEC);

  if (fd < 0)
    return;
  if (pwrite(fd, &(uint64_t){0}, sizeof(uint64_t), offsetof(Page, strikes)) < 0)
    g_message("Cannot write %s: %s", path, g_strerror(errno));
  close(fd);
}

void oxo_bookmark_blame(const OxoBookmark *bookmark)
{
  write_page(bookmark, GUILTY);
}
