#include "protocol/frame.h"

#include <sys/uio.h>
#include <unistd.h>

#define MAX_FRAME (48 << 20) /* a roster may hold 256 environments */

typedef struct {
  uint32_t size; /* of the body */
  uint32_t type;
} Header;

bool oxo_frame_next(OxoInbox *inbox, OxoFrame *frame)
{
  size_t available = inbox->end - inbox->start;
  Header header;

  if (available < sizeof header)
    return false;
  memcpy(&header, inbox->data + inbox->start, sizeof header);
  if (header.size > MAX_FRAME) {
    *frame = (OxoFrame){.type = OXO_FRAME_NONSENSE};
    inbox->start = inbox->end;
    return true;
  }
  if (available - sizeof header < header.size)
    return false;

  *frame = (OxoFrame){
      .type = header.type, .size = header.size, .data = inbox->data + inbox->start + sizeof header};
  inbox->start += sizeof header + header.size;
  return true;
}

bool oxo_frame_receive(OxoInbox *inbox, int fd, OxoFrame *frame)
{
  while (!oxo_frame_next(inbox, frame))
    if (oxo_inbox_fill(inbox, fd) <= 0)
      return false;
  return true;
}

bool oxo_frame_take(OxoFrame *frame, void *into, size_t size)
{
  if (frame->size < size)
    return false;
  memcpy(into, frame->data, size);
  frame->data += size;
  frame->size -= (uint32_t) size;
  return true;
}

GVariant *oxo_frame_variant(const OxoFrame *frame, const char *type)
{
  g_autoptr(GBytes) aligned = g_bytes_new(frame->data, frame->size);

  return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), aligned, FALSE));
}

void oxo_frame_add(GByteArray *out, OxoFrameType type, const void *head, size_t head_size,
                   const void *rest, size_t rest_size)
{
  const Header header = {.size = (uint32_t) (head_size + rest_size), .type = type};

  g_byte_array_append(out, (const uint8_t *) &header, sizeof header);
  g_byte_array_append(out, head, (unsigned) head_size);
  g_byte_array_append(out, rest, (unsigned) rest_size);
}

void oxo_frame_add_text(GByteArray *out, OxoFrameType type, const char *text)
{
  oxo_frame_add(out, type, text, strlen(text), NULL, 0);
}

void oxo_frame_add_variant(GByteArray *out, OxoFrameType type, GVariant *floating)
{
  g_autoptr(GVariant) body = g_variant_ref_sink(floating);

  oxo_frame_add(out, type, g_variant_get_data(body), g_variant_get_size(body), NULL, 0);
}

bool oxo_frames_flush(GByteArray *out, int fd)
{
  gssize done = 0;

  for (size_t at = 0; at < out->len && done >= 0; at += (size_t) done)
    done = TEMP_FAILURE_RETRY(write(fd, out->data + at, out->len - at));
  g_byte_array_set_size(out, 0);
  return done >= 0;
}

bool oxo_frame_send_at_once(int fd, OxoFrameType type, const void *head, size_t head_size,
                            const char *text)
{
  Header header = {.size = (uint32_t) (head_size + strlen(text)), .type = type};
  const struct iovec parts[] = {{.iov_base = &header, .iov_len = sizeof header},
                                {.iov_base = (void *) head, .iov_len = head_size},
                                {.iov_base = (char *) text, .iov_len = strlen(text)}};

  return writev(fd, parts, G_N_ELEMENTS(parts)) == (gssize) (sizeof header + header.size);
}
