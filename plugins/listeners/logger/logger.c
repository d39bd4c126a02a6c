/* Writes a line of JSON for each game to games.jsonl. A full file becomes games.jsonl.1, and so on.
 * The last whole line says where to go on from, so each game is there exactly once. */
#include "line.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define WRITE_BYTES (128 << 10)
#define CACHED_BYTES (16 << 20)
#define LONGEST_LINE (1 << 20)

enum {
  MAX_SIZE,
  KEEP
};

static const OxoOption options[] = {
    [MAX_SIZE] = {"max-size", OXO_OPTION_NUMBER, "256", 0.001, 1e6,
                  "MiB in a file before the next is begun"},
    [KEEP] = {"keep", OXO_OPTION_INTEGER, "8", 1, 1000, "Full files to keep"},
    {0},
};

typedef struct {
  char *path;
  int fd;
  int64_t size, max_size, keep;
  GString *waiting;
  LineWriter *writer;
} Logger;

static bool fail(const Logger *logger, OxoError *error)
{
  return oxo_fail(error, "cannot write %s: %s", logger->path, g_strerror(errno));
}

static char *path_of(const Logger *logger, int64_t age)
{
  return age == 0 ? g_strdup(logger->path)
                  : g_strdup_printf("%s.%" G_GINT64_FORMAT, logger->path, age);
}

/* Cuts off a torn line, and finds the last whole one's sequence, or 0. */
static bool mend(int fd, int64_t *size, uint64_t *sequence)
{
  int64_t end = lseek(fd, 0, SEEK_END), start = MAX(end - 2 * LONGEST_LINE, 0);
  g_autofree char *tail = g_malloc0((size_t) (MAX(end, 0) - start) + 1);
  const char *last, *before;

  if (end < 0 || pread(fd, tail, (size_t) (end - start), start) != end - start)
    return false;
  last = memrchr(tail, '\n', (size_t) (end - start));
  before = last != NULL ? memrchr(tail, '\n', (size_t) (last - tail)) : NULL;
  *sequence = last != NULL ? line_sequence(before != NULL ? before + 1 : tail) : 0;
  *size = last != NULL ? start + (last - tail) + 1 : start;
  return *size == end || ftruncate(fd, *size) == 0;
}

static bool open_file(Logger *logger, uint64_t *sequence, OxoError *error)
{
  logger->fd = open(logger->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  return (logger->fd >= 0 && mend(logger->fd, &logger->size, sequence)) || fail(logger, error);
}

static void close_logger(void *self)
{
  Logger *logger = self;

  if (logger->fd >= 0)
    close(logger->fd);
  g_string_free(logger->waiting, TRUE);
  line_writer_free(logger->writer);
  g_free(logger->path);
  g_free(logger);
}

static bool open_logger(const OxoContext *context, void **self, OxoError *error)
{
  Logger *logger = g_new(Logger, 1);
  g_autofree char *previous = NULL;
  uint64_t sequence = 0;
  int fd;

  *logger = (Logger){.path = g_build_filename(context->folder, "games.jsonl", NULL),
                     .max_size = (int64_t) (context->options[MAX_SIZE].number * (1 << 20)),
                     .keep = context->options[KEEP].integer,
                     .waiting = g_string_new(NULL),
                     .writer = line_writer_new(context->host)};
  if (!open_file(logger, &sequence, error)) {
    close_logger(logger);
    return false;
  }
  previous = path_of(logger, 1);
  if (logger->size == 0 && (fd = open(previous, O_RDWR | O_CLOEXEC)) >= 0) {
    mend(fd, &(int64_t){0}, &sequence);
    close(fd);
  }
  if (sequence != 0)
    context->resume_after(context, sequence);
  *self = logger;
  return true;
}

/* What a failed write leaves of a line is taken back at once. */
static bool write_out(Logger *logger, size_t size, OxoError *error)
{
  for (size_t at = 0; at < size;) {
    gssize done = TEMP_FAILURE_RETRY(write(logger->fd, logger->waiting->str + at, size - at));

    if (done < 0) {
      fail(logger, error);
      mend(logger->fd, &logger->size, &(uint64_t){0});
      return false;
    }
    at += (size_t) done;
  }
  /* A quick match would otherwise fill gigabytes of the page cache with what nobody reads. */
  if (logger->size % CACHED_BYTES + (int64_t) size >= CACHED_BYTES)
    (void) posix_fadvise(logger->fd, 0, 0, POSIX_FADV_DONTNEED);
  logger->size += (int64_t) size;
  g_string_erase(logger->waiting, 0, (gssize) size);
  return true;
}

static bool rotate(Logger *logger, OxoError *error)
{
  for (int64_t age = logger->keep; age > 0; age--) {
    g_autofree char *newer = path_of(logger, age - 1);
    g_autofree char *older = path_of(logger, age);

    /* Renaming over a file would make ext4 write this one out first, and wait. */
    if (g_file_test(newer, G_FILE_TEST_EXISTS) &&
        ((g_unlink(older) != 0 && errno != ENOENT) || g_rename(newer, older) != 0))
      return fail(logger, error);
  }
  close(logger->fd);
  return open_file(logger, &(uint64_t){0}, error);
}

static bool game_over(void *self, const OxoRecord *record, OxoError *error)
{
  Logger *logger = self;
  size_t before = logger->waiting->len;

  line_writer_append(logger->writer, logger->waiting, record);
  if (logger->size + (int64_t) logger->waiting->len > logger->max_size &&
      logger->size + (int64_t) before > 0)
    return write_out(logger, before, error) && rotate(logger, error);
  return logger->waiting->len < WRITE_BYTES || write_out(logger, logger->waiting->len, error);
}

/* There is no need to sync: whatever a power cut takes is written again from the store. */
static bool flush(void *self, OxoError *error)
{
  Logger *logger = self;

  return write_out(logger, logger->waiting->len, error);
}

OXO_LISTENER(.name = "logger", .summary = "Writes a line of JSON for each game", .options = options,
             .open = open_logger, .game_over = game_over, .flush = flush, .close = close_logger);
