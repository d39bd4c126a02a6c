#include "protocol/wire.h"

#include "base/error.h"
#include "base/text.h"
#include "rules/notation.h"

#include <math.h>
#include <unistd.h>

#define HEADER_SIZE (2 * sizeof(uint32_t))
#define MAX_FRAME (48 << 20) /* a roster may hold 256 environments */
#define MAX_LINE (64 << 10)
#define MAX_TEXT 4096
#define READ_SIZE (16 << 10)
#define ERROR_TYPE "(bus)"

G_DEFINE_QUARK(oxo_fault, oxo_fault)

void oxo_fault_set(GError **error, OxoReason reason, const char *format, ...)
{
  g_autofree char *raw = NULL;
  g_autofree char *message = NULL;
  va_list args;

  va_start(args, format);
  raw = g_strdup_vprintf(format, args);
  va_end(args);

  message = oxo_text_printable(raw, -1, MAX_TEXT);
  g_set_error_literal(error, OXO_FAULT, reason, message);
}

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

bool oxo_inbox_next(OxoInbox *inbox, OxoFrame *frame)
{
  uint32_t header[2];

  if (inbox->end - inbox->start < HEADER_SIZE)
    return false;
  memcpy(header, inbox->data + inbox->start, HEADER_SIZE);
  if (header[0] > MAX_FRAME) {
    *frame = (OxoFrame){0};
    inbox->start = inbox->end;
    return true;
  }
  if (inbox->end - inbox->start - HEADER_SIZE < header[0])
    return false;
  *frame = (OxoFrame){header[1], header[0], inbox->data + inbox->start + HEADER_SIZE};
  inbox->start += HEADER_SIZE + frame->size;
  return true;
}

bool oxo_inbox_receive(OxoInbox *inbox, int fd, OxoFrame *frame)
{
  while (!oxo_inbox_next(inbox, frame))
    if (oxo_inbox_fill(inbox, fd) <= 0)
      return false;
  return true;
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

void oxo_frame_add(GByteArray *out, OxoFrameType type, const void *head, size_t head_size,
                   const void *rest, size_t rest_size)
{
  const uint32_t header[2] = {(uint32_t) (head_size + rest_size), type};

  g_byte_array_append(out, (const uint8_t *) header, HEADER_SIZE);
  g_byte_array_append(out, head, (unsigned) head_size);
  g_byte_array_append(out, rest, (unsigned) rest_size);
}

void oxo_frame_add_variant(GByteArray *out, OxoFrameType type, GVariant *body)
{
  g_autoptr(GVariant) owned = g_variant_ref_sink(body);

  oxo_frame_add(out, type, g_variant_get_data(owned), g_variant_get_size(owned), NULL, 0);
}

void oxo_frame_add_error(GByteArray *out, const GError *error)
{
  bool fault = error->domain == OXO_FAULT;
  int code = fault || error->domain == OXO_ERROR ? error->code : OXO_ERROR_FAILED;
  g_autofree char *message = oxo_text_printable(error->message, -1, MAX_TEXT);

  oxo_frame_add_variant(out, OXO_FRAME_ERROR, g_variant_new(ERROR_TYPE, fault, code, message));
}

void oxo_frame_add_probe(GByteArray *out, const OxoBot *bot, const char *rules, OxoDepth depth)
{
  oxo_frame_add_variant(out, OXO_FRAME_PROBE,
                        g_variant_new("(@" OXO_BOT_TYPE "su)", bot->packed, rules, depth));
}

void oxo_frame_add_reply(GByteArray *out, const OxoReply *reply, const char *text)
{
  oxo_frame_add(out, OXO_FRAME_REPLY, reply, sizeof *reply, text,
                text != NULL ? strnlen(text, MAX_TEXT) : 0);
}

bool oxo_frames_flush(GByteArray *out, int fd)
{
  gssize done = 0;

  for (size_t at = 0; at < out->len && done >= 0; at += (size_t) done)
    done = TEMP_FAILURE_RETRY(write(fd, out->data + at, out->len - at));
  g_byte_array_set_size(out, 0);
  return done >= 0;
}

GVariant *oxo_frame_variant(const OxoFrame *frame, const char *type)
{
  g_autoptr(GBytes) aligned = g_bytes_new(frame->data, frame->size);

  return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), aligned, FALSE));
}

OxoBot *oxo_frame_probe(const OxoFrame *frame, char **rules, OxoDepth *depth)
{
  g_autoptr(GVariant) probe = oxo_frame_variant(frame, OXO_PROBE_TYPE);
  g_autoptr(GVariant) packed = NULL;

  g_variant_get(probe, "(@" OXO_BOT_TYPE "su)", &packed, rules, depth);
  return oxo_bot_unpack(packed);
}

bool oxo_frame_reply(const OxoFrame *frame, OxoReply *reply, char **text)
{
  if (frame->type != OXO_FRAME_REPLY || frame->size < sizeof *reply)
    return false;
  memcpy(reply, frame->data, sizeof *reply);
  if (reply->reason != OXO_REASON_NONE && reply->reason != OXO_REASON_RESIGNED &&
      (reply->reason >= OXO_N_REASONS || !oxo_reason_is_forfeit((OxoReason) reply->reason)))
    return false;

  reply->has_score = reply->has_score && isfinite(reply->score);
  if (reply->proof > OXO_PROOF_LOSS)
    reply->proof = OXO_PROOF_UNKNOWN;
  *text = frame->size == sizeof *reply
              ? NULL
              : oxo_text_printable((const char *) frame->data + sizeof *reply,
                                   (gssize) (frame->size - sizeof *reply), MAX_TEXT);
  return true;
}

GError *oxo_frame_error(const OxoFrame *frame)
{
  g_autoptr(GVariant) body = NULL;
  GError *error = NULL;
  const char *message;
  gboolean fault;
  uint32_t code;

  if (frame->type != OXO_FRAME_ERROR) {
    oxo_fault_set(&error, OXO_REASON_CRASH, "it wrote nonsense to its channel");
    return error;
  }
  body = oxo_frame_variant(frame, ERROR_TYPE);
  g_variant_get(body, "(bu&s)", &fault, &code, &message);
  if (fault)
    oxo_fault_set(&error, oxo_reason_is_forfeit(code) ? code : OXO_REASON_CRASH, "%s", message);
  else
    oxo_error_set(&error, MIN(code, OXO_ERROR_FAILED), "%s", message);
  return error;
}
