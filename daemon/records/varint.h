/* Numbers and bytes in packed records.
 *
 * A varint is LEB128: seven bits to a byte, lowest first, with the top bit set in all but the last.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OXO_MAX_VARINT 10 /* bytes */

/* Returns the end of what it wrote. */
static inline uint8_t *oxo_varint_put(uint8_t *p, uint64_t value)
{
  for (; value >= 0x80; value >>= 7)
    *p++ = (uint8_t) (value | 0x80);
  *p++ = (uint8_t) value;
  return p;
}

/* The bytes that are still to be read. */
typedef struct {
  const uint8_t *next, *end;
} OxoBytes;

/* Each of these steps past what it reads, and fails if that is cut short or out of range. */

static inline bool oxo_varint_get(OxoBytes *rest, uint64_t max, uint64_t *value)
{
  *value = 0;
  for (int shift = 0; shift < 64 && rest->next < rest->end; shift += 7) {
    uint8_t byte = *rest->next++;

    *value |= (uint64_t) (byte & 0x7f) << shift;
    if (byte < 0x80)
      return *value <= max;
  }
  return false;
}

static inline const uint8_t *oxo_bytes_get(OxoBytes *rest, size_t size)
{
  const uint8_t *bytes = rest->next;

  if (size > (size_t) (rest->end - bytes))
    return NULL;
  rest->next += size;
  return bytes;
}
