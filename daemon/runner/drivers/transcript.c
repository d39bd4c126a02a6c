#include "runner/drivers/transcript.h"

#include "base/error.h"
#include "base/text.h"

#include <fcntl.h>
#include <unistd.h>

bool oxo_transcript_open(OxoTranscript *transcript, const OxoBot *bot, GError **error)
{
  *transcript = (OxoTranscript){.bot = bot, .fd = -1};
  if (bot->transcript[0] == '\0')
    return true;
  transcript->fd =
      open(bot->transcript, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0666);
  if (transcript->fd < 0)
    return OXO_THROW(error, FAILED, "its transcript %s cannot be written: %s", bot->transcript,
                     g_strerror(errno));
  return true;
}

void oxo_transcript_close(OxoTranscript *transcript)
{
  if (transcript->fd >= 0)
    close(transcript->fd);
  transcript->fd = -1;
}

/* A transcript may be going to the terminal, which a stranger's engine may not drive. */
static char *make_showable(const OxoBot *bot, const char *line)
{
  if (bot->isolation == OXO_ISOLATION_SANDBOX)
    return oxo_text_printable(line, -1, strlen(line));
  return g_strdup(line);
}

void oxo_transcript_add(OxoTranscript *transcript, char direction, const char *text)
{
  g_autoptr(GString) entries = NULL;
  g_auto(GStrv) lines = NULL;

  if (transcript->fd < 0)
    return;
  entries = g_string_new(NULL);
  lines = g_strsplit_set(text, direction == '<' ? "\r\n" : "", -1);
  for (char **line = lines; *line != NULL; line++) {
    g_autofree char *shown = make_showable(transcript->bot, *line);

    if (*shown != '\0')
      g_string_append_printf(entries, "%.6f %d %s %c %s\n",
                             (double) g_get_real_time() / G_USEC_PER_SEC, getpid(),
                             transcript->bot->name, direction, shown);
  }
  /* In one write, since other runners add to the same file. */
  if (write(transcript->fd, entries->str, entries->len) < 0)
    oxo_transcript_close(transcript);
}

void oxo_transcript_begin_turn(OxoTranscript *transcript, const OxoRequest *request)
{
  g_autoptr(GString) text = NULL;

  if (transcript->fd < 0)
    return;
  text = g_string_new(NULL);
  if (request->match != 0)
    g_string_printf(text, "game %" G_GUINT64_FORMAT "/%" G_GUINT64_FORMAT ", ", request->match,
                    request->number);
  else if (request->number != 0)
    g_string_printf(text, "game %" G_GUINT64_FORMAT ", ", request->number);
  g_string_append_printf(text, "move %u", oxo_game_n_moves(request->game) + 1);
  oxo_transcript_add(transcript, '#', text->str);
}
