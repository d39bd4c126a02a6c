#include "runner/process/last-words.h"

#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

#define TAIL_SIZE 2048

static bool echoing;

void oxo_last_words_echo(void)
{
  echoing = true;
}

void oxo_last_words_init(OxoLastWords *words, int fd, bool sandboxed)
{
  *words = (OxoLastWords){.fd = fd, .sandboxed = sandboxed, .tail = g_string_new(NULL)};
}

void oxo_last_words_clear(OxoLastWords *words)
{
  if (words->fd >= 0)
    close(words->fd);
  g_string_free(words->tail, TRUE);
}

void oxo_last_words_add(OxoLastWords *words, const char *text, size_t length)
{
  size_t kept = MIN(length, TAIL_SIZE);

  g_string_append_len(words->tail, text + length - kept, (gssize) kept);
  if (words->tail->len > TAIL_SIZE)
    g_string_erase(words->tail, 0, (gssize) (words->tail->len - TAIL_SIZE));
}

static void echo(const OxoLastWords *words, const char *text, size_t size)
{
  if (words->sandboxed) {
    g_autofree char *printable = oxo_text_printable(text, (gssize) size, size);

    (void) fputs(printable, stderr);
  } else {
    (void) fwrite(text, 1, size, stderr);
  }
}

void oxo_last_words_read(OxoLastWords *words)
{
  static char buffer[64 << 10];
  gssize got;

  if (words->fd < 0)
    return;
  got = read(words->fd, buffer, sizeof buffer);
  if (got == 0) {
    close(words->fd);
    words->fd = -1;
  } else if (got > 0 && echoing) {
    echo(words, buffer, (size_t) got);
  } else if (got > 0) {
    oxo_last_words_add(words, buffer, (size_t) got);
  }
}

void oxo_last_words_append_to(OxoLastWords *words, GError *error)
{
  g_autofree char *tail = NULL;
  g_autofree char *plain = NULL;

  oxo_last_words_read(words);
  tail = oxo_text_printable(words->tail->str, (gssize) words->tail->len, TAIL_SIZE);
  g_string_truncate(words->tail, 0);
  g_strstrip(tail);
  if (*tail == '\0')
    return;
  plain = error->message;
  error->message = g_strconcat(plain, "\n", tail, NULL);
}
