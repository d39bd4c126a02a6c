#include "records/packed.h"

#include "rules/notation.h"

#define FLAG_WINNER 0x03u
#define FLAG_WIDE 0x04u
#define FLAG_TIMES 0x08u
#define FLAG_DETAIL 0x10u
#define MAX_VARINT 10

static uint8_t *put_varint(uint8_t *p, uint64_t value)
{
  for (; value >= 0x80; value >>= 7)
    *p++ = (uint8_t) (value | 0x80);
  *p++ = (uint8_t) value;
  return p;
}

static uint8_t *put_moves(uint8_t *restrict p, const OxoMove *restrict moves, size_t n, bool wide)
{
  if (!wide) {
    for (size_t i = 0; i < n; i++)
      p[i] = (uint8_t) moves[i];
    return p + n;
  }
  for (size_t i = 0; i < n; i++) {
    *p++ = (uint8_t) moves[i];
    *p++ = (uint8_t) (moves[i] >> 8);
  }
  return p;
}

void oxo_packed_append(GByteArray *bytes, const OxoRules *rules, const OxoPacked *game)
{
  size_t detail = game->detail != NULL ? strlen(game->detail) + 1 : 0;
  bool wide = oxo_rules_cells(rules) > 256;
  unsigned start = bytes->len;
  uint8_t *p;

  g_byte_array_set_size(bytes, start + 4 + 5 * MAX_VARINT + 7 * game->n_moves + (unsigned) detail);
  p = bytes->data + start;
  *p++ = game->x;
  *p++ = game->o;
  *p++ = (uint8_t) game->outcome.reason;
  *p++ = (uint8_t) (game->outcome.winner | (wide ? FLAG_WIDE : 0) |
                    (game->times != NULL ? FLAG_TIMES : 0) | (detail > 0 ? FLAG_DETAIL : 0));
  p = put_varint(p, game->n_moves);
  p = put_varint(p, game->opening);
  p = put_varint(p, (uint64_t) game->started);
  p = put_varint(p, (uint64_t) game->ended - (uint64_t) game->started);
  p = put_moves(p, game->moves, game->n_moves, wide);
  for (unsigned i = 0; game->times != NULL && i < game->n_moves; i++)
    p = put_varint(p, game->times[i]);
  if (detail > 0)
    p = mempcpy(put_varint(p, detail), game->detail, detail);
  g_byte_array_set_size(bytes, (unsigned) (p - bytes->data));
}

static bool get_varint(OxoUnpacker *unpacker, uint64_t max, uint64_t *value)
{
  *value = 0;
  for (int shift = 0; shift < 64 && unpacker->next < unpacker->end; shift += 7) {
    uint8_t byte = *unpacker->next++;

    *value |= (uint64_t) (byte & 0x7f) << shift;
    if (byte < 0x80)
      return *value <= max;
  }
  return false;
}

static const uint8_t *get_bytes(OxoUnpacker *unpacker, size_t size)
{
  const uint8_t *bytes = unpacker->next;

  if (size > (size_t) (unpacker->end - bytes))
    return NULL;
  unpacker->next += size;
  return bytes;
}

static bool get_moves(OxoUnpacker *unpacker, size_t n, bool wide)
{
  const uint8_t *restrict bytes = get_bytes(unpacker, wide ? 2 * n : n);
  OxoMove *restrict moves = unpacker->moves;

  if (bytes == NULL)
    return false;
  for (size_t i = 0; wide && i < n; i++)
    moves[i] = (OxoMove) (bytes[2 * i] | bytes[2 * i + 1] << 8);
  for (size_t i = 0; !wide && i < n; i++)
    moves[i] = bytes[i];
  return true;
}

static bool get_times(OxoUnpacker *unpacker, OxoPacked *game)
{
  for (unsigned i = 0; i < game->n_moves; i++) {
    uint64_t time;

    if (!get_varint(unpacker, G_MAXUINT32, &time))
      return false;
    unpacker->times[i] = (uint32_t) time;
  }
  game->times = unpacker->times;
  return true;
}

static bool get_detail(OxoUnpacker *unpacker, OxoPacked *game)
{
  uint64_t size;

  if (!get_varint(unpacker, G_MAXUINT16, &size) || size == 0)
    return false;
  game->detail = (const char *) get_bytes(unpacker, size);
  return game->detail != NULL && game->detail[size - 1] == '\0' &&
         g_utf8_validate_len(game->detail, size - 1, NULL);
}

bool oxo_unpacker_next(OxoUnpacker *unpacker, OxoPacked *game)
{
  const uint8_t *head = get_bytes(unpacker, 4);
  uint64_t n_moves, opening, started, duration;
  OxoMark winner;

  if (head == NULL || !get_varint(unpacker, OXO_MAX_CELLS, &n_moves) ||
      !get_varint(unpacker, n_moves, &opening) || !get_varint(unpacker, G_MAXUINT64, &started) ||
      !get_varint(unpacker, G_MAXUINT64, &duration))
    return false;

  winner = head[3] & FLAG_WINNER;
  *game = (OxoPacked){
      .x = head[0],
      .o = head[1],
      .outcome = {winner == OXO_MARK_NONE ? OXO_STATUS_DRAW : OXO_STATUS_WON, winner, head[2]},
      .opening = (uint32_t) opening,
      .started = (int64_t) started,
      .ended = (int64_t) (started + duration),
      .moves = unpacker->moves,
      .n_moves = (uint32_t) n_moves,
  };
  return winner <= OXO_MARK_O && head[2] < OXO_N_REASONS &&
         get_moves(unpacker, n_moves, (head[3] & FLAG_WIDE) != 0) &&
         ((head[3] & FLAG_TIMES) == 0 || get_times(unpacker, game)) &&
         ((head[3] & FLAG_DETAIL) == 0 || get_detail(unpacker, game));
}

bool oxo_packed_verify(const OxoPacked *packed, OxoGame *game)
{
  const OxoOutcome *claimed = &packed->outcome;

  if (!oxo_game_replay(game, packed->moves, packed->n_moves))
    return false;
  if (oxo_outcome_is_final(&game->outcome))
    return claimed->winner == game->outcome.winner && claimed->reason == game->outcome.reason;
  return claimed->winner != OXO_MARK_NONE &&
         (claimed->reason == OXO_REASON_RESIGNED || oxo_reason_is_forfeit(claimed->reason));
}
