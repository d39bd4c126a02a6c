/* Writes a line of JSON for each game to games.jsonl. A full file becomes games.jsonl.1, and so on.
 * The last whole line says where to go on from, so each game is there exactly once. */
#include "line.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define MIB (1 << 20)
#define WRITE_BYTES (128 << 10) /* lines wait until there are this many bytes, or a flush */
#define CACHED_BYTES (16 << 20) /* the file is dropped from the page cache after each so many */
#define TAIL_BYTES (2 << 20)    /* enough for a whole line and a torn one */

enum {
  OPTION_MAX_SIZE,
  OPTION_KEEP
};

static const OxoOption options[] = {
    [OPTION_MAX_SIZE] = {.name = "max-size",
                         .type = OXO_OPTION_NUMBER,
                         .fallback = "256",
                         .min = 0.001,
                         .max = 1e6,
                         .help = "MiB in a file before the next is begun"},
    [OPTION_KEEP] = {.name = "keep",
                     .type = OXO_OPTION_INTEGER,
                     .fallback = "8",
                     .min = 1,
                     .max = 1000,
                     .help = "Full files to keep"},
    {0},
};

typedef struct {
  char *path;
  int fd;       /* or -1 */
  int64_t size; /* of the file, which has only whole lines */
  int64_t max_size, keep;
  GString *waiting; /* lines that are not written yet */
  LineWriter *writer;
} Logger;

static bool fail(const Logger *logger, OxoError *error)
{
  return oxo_fail(error, "cannot write %s: %s", logger->path, g_strerror(errno));
}

/* Age 0 is the file that is being written. */
static char *path_of(const Logger *logger, int64_t age)
{
  return age == 0 ? g_strdup(logger->path)
                  : g_strdup_printf("%s.%" G_GINT64_FORMAT, logger->path, age);
}

/* Cuts off a torn line. Gives the size that is left, and the last whole line's sequence, or 0.
 * On failure, errno says why. */
static bool mend(int fd, int64_t *size, uint64_t *sequence)
{
  int64_t end = lseek(fd, 0, SEEK_END);
  int64_t start = MAX(end - TAIL_BYTES, 0);
  g_autofree char *tail = NULL;
  const char *last_newline;
  size_t length;

  if (end < 0)
    return false;
  length = (size_t) (end - start);
  tail = g_malloc0(length + 1);
  if (pread(fd, tail, length, start) != (ssize_t) length)
    return false;

  last_newline = memrchr(tail, '\n', length);
  if (last_newline != NULL) {
    const char *newline_before = memrchr(tail, '\n', (size_t) (last_newline - tail));

    *sequence = line_sequence(newline_before != NULL ? newline_before + 1 : tail);
    *size = start + (last_newline - tail) + 1;
  } else {
    *sequence = 0;
    *size = start;
  }
  if (*size == end)
    return true;
  return ftruncate(fd, *size) == 0;
}

static bool open_file(Logger *logger, uint64_t *sequence, OxoError *error)
{
  logger->fd = open(logger->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (logger->fd < 0)
    return fail(logger, error);
  if (!mend(logger->fd, &logger->size, sequence))
    return fail(logger, error);
  return true;
}

/* The last sequence in the newest full file; or 0. */
static uint64_t find_previous_sequence(const Logger *logger)
{
  g_autofree char *path = path_of(logger, 1);
  int fd = open(path, O_RDWR | O_CLOEXEC);
  uint64_t sequence = 0;
  int64_t size;

  if (fd < 0)
    return 0;
  mend(fd, &size, &sequence);
  close(fd);
  return sequence;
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
  uint64_t sequence = 0;

  *logger = (Logger){.path = g_build_filename(context->folder, "games.jsonl", NULL),
                     .max_size = (int64_t) (context->options[OPTION_MAX_SIZE].number * MIB),
                     .keep = context->options[OPTION_KEEP].integer,
                     .waiting = g_string_new(NULL),
                     .writer = line_writer_new(context)};
  if (!open_file(logger, &sequence, error)) {
    close_logger(logger);
    return false;
  }
  if (logger->size == 0)
    sequence = find_previous_sequence(logger);
  if (sequence != 0)
    context->resume_after(context, sequence);
  *self = logger;
  return true;
}

/* Writes the first `size` bytes that are waiting. What a failed write leaves of a line is taken
 * back at once. */
static bool write_out(Logger *logger, size_t size, OxoError *error)
{
  for (size_t at = 0; at < size;) {
    gssize done = TEMP_FAILURE_RETRY(write(logger->fd, logger->waiting->str + at, size - at));

    if (done < 0) {
      uint64_t sequence;

      fail(logger, error);
      mend(logger->fd, &logger->size, &sequence);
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

/* Makes each file one older, over the oldest, and begins a new one. */
static bool rotate(Logger *logger, OxoError *error)
{
  uint64_t sequence;

  for (int64_t age = logger->keep; age > 0; age--) {
    g_autofree char *newer = path_of(logger, age - 1);
    g_autofree char *older = path_of(logger, age);

    if (!g_file_test(newer, G_FILE_TEST_EXISTS))
      continue;
    /* Renaming over a file would make ext4 write this one out first, and wait. */
    if (g_unlink(older) != 0 && errno != ENOENT)
      return fail(logger, error);
    if (g_rename(newer, older) != 0)
      return fail(logger, error);
  }
  close(logger->fd);
  return open_file(logger, &sequence, error);
}

static bool game_over(void *self, const OxoRecord *record, OxoError *error)
{
  Logger *logger = self;
  size_t earlier_bytes = logger->waiting->len;
  bool is_first_line = logger->size == 0 && earlier_bytes == 0;

  line_writer_append(logger->writer, logger->waiting, record);
  /* A line that does not fit waits for the next file, unless it would fit in none. */
  if (logger->size + (int64_t) logger->waiting->len > logger->max_size && !is_first_line) {
    if (!write_out(logger, earlier_bytes, error))
      return false;
    return rotate(logger, error);
  }
  if (logger->waiting->len < WRITE_BYTES)
    return true;
  return write_out(logger, logger->waiting->len, error);
}

/* There is no need to sync: whatever a power cut takes is written again from the store. */
static bool flush(void *self, OxoError *error)
{
  Logger *logger = self;

  return write_out(logger, logger->waiting->len, error);
}

OXO_LISTENER(.name = "logger", .summary = "Writes a line of JSON for each game", .options = options,
             .open = open_logger, .game_over = game_over, .flush = flush, .close = close_logger);
