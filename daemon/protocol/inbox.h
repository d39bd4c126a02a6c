/* Bytes that have been read from a pipe or a socket, and not yet used. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Zero it to start. */
typedef struct {
  uint8_t *data;
  size_t room;       /* the size of `data` */
  size_t start, end; /* of the part that is not used yet */
} OxoInbox;

void oxo_inbox_clear(OxoInbox *inbox);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoInbox, oxo_inbox_clear)

/* Reads once, and returns what read() did. What was taken before is no longer valid. */
gssize oxo_inbox_fill(OxoInbox *inbox, int fd);

/* Takes the next line, ended by CR or LF; or NULL. A very long one comes in pieces. */
char *oxo_inbox_line(OxoInbox *inbox);
