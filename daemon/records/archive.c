/* The text passes through a window. The format's reader measures the *piece* at the window's start,
 * which is one game or something between games, and is then given that piece alone. So a reader
 * knows nothing of streams, and a bad game does not spoil the next. A piece that may go on past the
 * window is measured again in a window twice as long. */
#include "records/archive.h"

#include "base/error.h"
#include "base/text.h"
#include "host/rules-lookup.h"
#include "records/draft.h"
#include "records/recognise.h"
#include "records/text-stream.h"

#define LOOKAHEAD 4096 /* the most bytes past a piece that decide where it ends */
#define GAMES_AT_ONCE 2048
#define BYTES_AT_ONCE (4 << 20)

struct OxoArchive {
  const OxoArchiveOptions *options;
  OxoArchiveState state;
  OxoTextStream *stream;
  const OxoReader *reader;
  OxoDraft draft;
  GString *window;
  size_t start;  /* of the next piece, in the window */
  unsigned line; /* on which that starts */
};

static bool widen_window(OxoArchive *archive, GError **error)
{
  GString *window = g_string_erase(archive->window, 0, (gssize) archive->start);
  size_t wanted = 2 * window->len + 1;

  archive->start = 0;
  if (window->len > OXO_MAX_IMPORT + LOOKAHEAD)
    return OXO_THROW(error, LIMIT_EXCEEDED, "Line %u: One game may be at most %d MiB",
                     archive->line, OXO_MAX_IMPORT >> 20);
  while (window->len < wanted && !oxo_text_stream_has_ended(archive->stream))
    if (!oxo_text_stream_read(archive->stream, window, error))
      return false;
  archive->state.offset = oxo_text_stream_offset(archive->stream);
  archive->state.encoding = *oxo_text_stream_encoding(archive->stream);
  return true;
}

static bool check_options(const OxoArchiveOptions *options, GError **error)
{
  OxoRules rules;

  if (options->tag != NULL && !oxo_text_check_name("A tag", options->tag, error))
    return false;
  return options->rules == NULL || oxo_rules_look_up(options->rules, &rules, error);
}

static bool check_bytes(const OxoSource *source, GError **error)
{
  g_autoptr(GString) head = g_string_new(NULL);

  if (!oxo_source_read(source, 0, LOOKAHEAD, head, error))
    return false;
  return oxo_recognise_check_bytes(head, error);
}

static bool choose_reader(OxoArchive *archive, GError **error)
{
  const char *head = archive->window->str;
  OxoFormat *format = &archive->state.format;

  if (head[strspn(head, " \t\n")] == '\0' && oxo_text_stream_has_ended(archive->stream))
    return OXO_THROW(error, INVALID_ARGS, "Line 1: This is empty");
  if (*format == OXO_FORMAT_ANY && !oxo_recognise_text(head, format, error))
    return false;
  archive->reader = oxo_format_reader(*format, error);
  return archive->reader != NULL;
}

OxoArchive *oxo_archive_open(const OxoSource *source, const OxoArchiveOptions *options,
                             GError **error)
{
  g_autoptr(OxoArchive) archive = g_new(OxoArchive, 1);

  *archive = (OxoArchive){
      .options = options,
      .state = {.format = options->format, .skipped = g_ptr_array_new_with_free_func(g_free)},
      .draft = oxo_draft_for(options->rules),
      .window = g_string_new(NULL),
      .line = 1,
  };
  /* The caller's options are checked first, so that a fault in them is not blamed on a line. */
  if (!check_options(options, error) || !check_bytes(source, error))
    return NULL;
  archive->stream = oxo_text_stream_open(source, options->encoding, error);
  if (archive->stream == NULL)
    return NULL;
  if (!widen_window(archive, error) || !choose_reader(archive, error))
    return NULL;
  return g_steal_pointer(&archive);
}

void oxo_archive_free(OxoArchive *archive)
{
  g_clear_pointer(&archive->stream, oxo_text_stream_free);
  oxo_draft_clear(&archive->draft);
  g_string_free(archive->window, TRUE);
  g_ptr_array_unref(archive->state.skipped);
  g_free(archive);
}

const OxoArchiveState *oxo_archive_state(const OxoArchive *archive)
{
  return &archive->state;
}

/* The length is 0 at the end of the file. */
static bool measure_piece(OxoArchive *archive, size_t *length, GError **error)
{
  for (;;) {
    const char *piece = archive->window->str + archive->start;

    *length = *piece != '\0' ? archive->reader->measure(piece) : 0;
    g_assert(*length > 0 || *piece == '\0');
    if (oxo_text_stream_has_ended(archive->stream) ||
        archive->start + *length + LOOKAHEAD <= archive->window->len)
      return true;
    if (!widen_window(archive, error))
      return false;
  }
}

/* Tries the piece under each of the rules that it may have meant. The error is the first try's. */
static bool try_piece(OxoArchive *archive, const char *piece, GError **error)
{
  OxoDraft *draft = &archive->draft;
  g_autoptr(GError) first = NULL;
  unsigned line;

  draft->guess = (OxoGuess){0};
  draft->line = archive->line;
  if (archive->reader->read(draft, piece, &first))
    return true;
  line = draft->line;
  while (oxo_draft_guess_again(draft)) {
    draft->line = archive->line;
    if (archive->reader->read(draft, piece, NULL))
      return true;
  }

  if (g_error_matches(first, OXO_ERROR, OXO_ERROR_LIMIT_EXCEEDED))
    return OXO_THROW(error, LIMIT_EXCEEDED, "Line %u: %s", line, first->message);
  /* A taken cell or the like is a fault of the text, not a refused move. */
  return OXO_THROW(error, INVALID_ARGS, "Line %u: %s", line, first->message);
}

static bool skip_or_fail(OxoArchive *archive, const GError *cause, GError **error)
{
  OxoArchiveState *state = &archive->state;

  if (archive->options->skip_bad) {
    state->n_skipped++;
    if (state->skipped->len < OXO_MAX_SKIPPED)
      g_ptr_array_add(state->skipped, g_strdup(cause->message));
    return true;
  }
  if (state->encoding.is_guess)
    oxo_error_set(error, cause->code,
                  "%s. The file was read as %s: if it is not that, give `--encoding`",
                  cause->message, state->encoding.name);
  else
    g_propagate_error(error, g_error_copy(cause));
  return false;
}

static bool read_piece(OxoArchive *archive, size_t length, GError **error)
{
  char *piece = archive->window->str + archive->start, following = piece[length];
  g_autoptr(GError) cause = NULL;

  piece[length] = '\0';
  try_piece(archive, piece, &cause);
  archive->line += oxo_text_count_lines(piece, length);
  archive->start += length;
  piece[length] = following;
  return cause == NULL || skip_or_fail(archive, cause, error);
}

static bool check_end(OxoArchive *archive, GError **error)
{
  g_autoptr(GError) cause = NULL;

  if (!archive->draft.awaits_end)
    return true;
  oxo_error_set(&cause, OXO_ERROR_INVALID_ARGS, "Line %u: The file is cut short", archive->line);
  return skip_or_fail(archive, cause, error);
}

static bool check_count(const OxoArchive *archive, GError **error)
{
  const OxoArchiveState *state = &archive->state;

  if (state->n_games > archive->options->max_games)
    return OXO_THROW(error, LIMIT_EXCEEDED,
                     "Line %u: One import may hold at most %" G_GUINT64_FORMAT " games",
                     archive->draft.line, archive->options->max_games);
  if (state->has_ended && state->n_games + state->n_skipped == 0)
    return OXO_THROW(error, INVALID_ARGS, "Line 1: There is no game in %s here",
                     oxo_formats[state->format]);
  return true;
}

static bool read_some(OxoArchive *archive, OxoCollection *games, GError **error)
{
  unsigned first = games->records->len;
  size_t total = 0, length;

  archive->draft.collection = games;
  while (games->records->len - first < GAMES_AT_ONCE && total < BYTES_AT_ONCE) {
    if (!measure_piece(archive, &length, error))
      return false;
    archive->state.has_ended = length == 0;
    if (archive->state.has_ended) {
      if (!check_end(archive, error))
        return false;
      break;
    }
    if (!read_piece(archive, length, error))
      return false;
    total += length;
  }

  for (unsigned i = first; i < games->records->len && archive->options->tag != NULL; i++)
    g_array_index(games->records, OxoRecord, i).tag = archive->options->tag;
  archive->state.n_games += games->records->len - first;
  return check_count(archive, error);
}

OxoCollection *oxo_archive_read(OxoArchive *archive, GError **error)
{
  g_autoptr(OxoCollection) games = oxo_collection_new();

  return read_some(archive, games, error) ? g_steal_pointer(&games) : NULL;
}

OxoCollection *oxo_collection_read(const char *text, OxoFormat format, const char *rules,
                                   GError **error)
{
  const OxoSource source = {.bytes = text, .size = strnlen(text, OXO_MAX_IMPORT + 1)};
  const OxoArchiveOptions options = {.format = format,
                                     .rules = (char *) rules,
                                     .encoding = (char *) "UTF-8",
                                     .max_games = OXO_MAX_COLLECTION};
  g_autoptr(OxoCollection) games = oxo_collection_new();
  g_autoptr(OxoArchive) archive = NULL;

  if (source.size > OXO_MAX_IMPORT)
    return OXO_THROW_NULL(error, LIMIT_EXCEEDED, "One import may be at most %d MiB",
                          OXO_MAX_IMPORT >> 20);
  archive = oxo_archive_open(&source, &options, error);
  if (archive == NULL)
    return NULL;
  while (!archive->state.has_ended)
    if (!read_some(archive, games, error))
      return NULL;
  return g_steal_pointer(&games);
}
