#include "records/text-stream.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define REPLACEMENT "\xef\xbf\xbd"
#define DOS_END_OF_FILE "\x1a"
#define MOST_GROWTH 4 /* bytes of UTF-8 for one of any encoding */

struct OxoTextStream {
  OxoSource source;
  uint64_t offset;
  OxoEncoding encoding;
  GIConv converter;
  GString *bytes;   /* between blocks, the start of a character */
  GString *block;   /* decoded, and not yet tidied */
  unsigned n_lines; /* that have been decoded */
  char last;        /* the last byte that was tidied */
};

OxoTextStream *oxo_text_stream_open(const OxoSource *source, const char *encoding, GError **error)
{
  OxoTextStream stream = {.source = *source, .last = '\n'};

  if (!oxo_encoding_find(&stream.source, encoding, &stream.encoding, error))
    return NULL;
  stream.converter = g_iconv_open("UTF-8", stream.encoding.name);
  if (GPOINTER_TO_SIZE(stream.converter) == G_MAXSIZE)
    return OXO_THROW_NULL(error, FAILED, "This system cannot decode %s: %s", stream.encoding.name,
                          g_strerror(errno));
  stream.bytes = g_string_new(NULL);
  stream.block = g_string_new(NULL);
  return g_memdup2(&stream, sizeof stream);
}

void oxo_text_stream_free(OxoTextStream *stream)
{
  g_iconv_close(stream->converter);
  g_string_free(stream->bytes, TRUE);
  g_string_free(stream->block, TRUE);
  g_free(stream);
}

bool oxo_text_stream_has_ended(const OxoTextStream *stream)
{
  return stream->offset == stream->source.size;
}

uint64_t oxo_text_stream_offset(const OxoTextStream *stream)
{
  return stream->offset;
}

const OxoEncoding *oxo_text_stream_encoding(const OxoTextStream *stream)
{
  return &stream->encoding;
}

static bool decode(OxoTextStream *stream, GError **error)
{
  size_t in_left = stream->bytes->len, out_left = MOST_GROWTH * in_left;
  char *in = stream->bytes->str, *out = g_string_set_size(stream->block, out_left)->str;

  while (in_left > 0 && g_iconv(stream->converter, &in, &in_left, &out, &out_left) == G_MAXSIZE) {
    if (errno == EINVAL && !oxo_text_stream_has_ended(stream))
      break; /* the rest of this character is in the next block */
    if (stream->encoding.is_given || out_left < strlen(REPLACEMENT))
      return OXO_THROW(error, INVALID_ARGS,
                       "Byte %" G_GUINT64_FORMAT " is not valid in %s: give another encoding",
                       stream->offset - in_left + 1, stream->encoding.name);
    stream->encoding.is_guess = true;
    out = g_stpcpy(out, REPLACEMENT);
    out_left -= strlen(REPLACEMENT);
    in += MIN(in_left, stream->encoding.unit);
    in_left -= MIN(in_left, stream->encoding.unit);
  }
  /* Some encodings keep a letter back, in case an accent follows. */
  if (oxo_text_stream_has_ended(stream))
    g_iconv(stream->converter, NULL, NULL, &out, &out_left);
  g_string_truncate(stream->block, (size_t) (out - stream->block->str));
  g_string_erase(stream->bytes, 0, in - stream->bytes->str);
  return true;
}

/* Any number of CRs, with or without an LF after them, end one line. A byte-order mark may start
 * each of many files that were joined. */
static void tidy(OxoTextStream *stream, GString *text)
{
  for (const char *p = stream->block->str; *p != '\0'; stream->last = p[-1]) {
    size_t plain = strcspn(p, "\r\xef" DOS_END_OF_FILE);

    if (*p == '\n' && stream->last == '\r') {
      p++;
    } else if (plain > 0) {
      g_string_append_len(text, p, (gssize) plain);
      p += plain;
    } else if (g_str_has_prefix(p, BYTE_ORDER_MARK) && strchr("\r\n)}>", stream->last) != NULL) {
      p += strlen(BYTE_ORDER_MARK);
    } else {
      if (*p == BYTE_ORDER_MARK[0])
        g_string_append_c(text, *p);
      else if (*p == '\r' && stream->last != '\r')
        g_string_append_c(text, '\n');
      p++;
    }
  }
}

bool oxo_text_stream_read(OxoTextStream *stream, GString *text, GError **error)
{
  size_t left_over = stream->bytes->len;
  const char *end;
  bool is_text;

  if (!oxo_source_read(&stream->source, stream->offset, OXO_SOURCE_BLOCK, stream->bytes, error))
    return false;
  stream->offset += stream->bytes->len - left_over;
  if (!decode(stream, error))
    return false;
  /* This also finds a zero, and numbers past Unicode's last, which iconv lets through. */
  is_text = g_utf8_validate_len(stream->block->str, stream->block->len, &end);
  stream->n_lines += oxo_text_count_lines(stream->block->str, (size_t) (end - stream->block->str));
  if (!is_text)
    return OXO_THROW(error, INVALID_ARGS, "Line %u: This is not text", stream->n_lines + 1);
  tidy(stream, text);
  return true;
}
