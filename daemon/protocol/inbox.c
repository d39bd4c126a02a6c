#include "protocol/inbox.h"

#include <unistd.h>

#define MAX_LINE (64 << 10)
#define READ_SIZE (16 << 10)

void oxo_inbox_clear(OxoInbox *inbox)
{
  g_free(inbox->data);
  *inbox = (OxoInbox){0};
}

gssize oxo_inbox_fill(OxoInbox *inbox, int fd)
{
  gssize got;

  if (inbox->start > 0) {
    memmove(inbox->data, inbox->data + inbox->start, inbox->end - inbox->start);
    inbox->end -= inbox->start;
    inbox->start = 0;
  }
  if (inbox->room - inbox->end < READ_SIZE) {
    inbox->room = 2 * MAX(inbox->room, READ_SIZE);
    inbox->data = g_realloc(inbox->data, inbox->room);
  }
  got = TEMP_FAILURE_RETRY(read(fd, inbox->data + inbox->end, inbox->room - inbox->end));
  inbox->end += (size_t) MAX(got, 0);
  return got;
}

char *oxo_inbox_line(OxoInbox *inbox)
{
  for (size_t i = inbox->start; i < inbox->end; i++) {
    if (inbox->data[i] == '\n' || inbox->data[i] == '\r' || i - inbox->start == MAX_LINE) {
      char *line = (char *) inbox->data + inbox->start;

      inbox->data[i] = '\0';
      inbox->start = i + 1;
      return line;
    }
  }
  return NULL;
}
