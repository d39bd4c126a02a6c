#include "records/packed.h"

#include "records/evaluations.h"
#include "rules/notation.h"

/* The bytes that a game starts with. */
enum {
  HEAD_X,
  HEAD_O,
  HEAD_REASON,
  HEAD_FLAGS,
  HEAD_SIZE,
};

#define WINNER_MASK 0x03u /* of the flags: an OxoMark */
#define FLAG_WIDE 0x04u
#define FLAG_TIMES 0x08u
#define FLAG_DETAIL 0x10u
#define FLAG_EXTENSION 0x20u

#define ENTRY_MARKS 1
#define ENTRY_EVALUATIONS 2
#define ENTRY_COURSE 3

#define MAX_NARROW_CELLS 256 /* on a larger board a move takes two bytes */

/* The most bytes that these can take. */
#define MAX_FIXED (HEAD_SIZE + 11 * OXO_MAX_VARINT) /* all but moves, times and text */
#define MAX_MOVE (2 + 5 + 1) /* a wide move, 32 bits of time as a varint, and its mark */

/* Each put_ function returns the end of what it wrote. */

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

static size_t varint_size(uint64_t value)
{
  uint8_t scratch[OXO_MAX_VARINT];

  return (size_t) (oxo_varint_put(scratch, value) - scratch);
}

static size_t marks_size(size_t n_moves)
{
  return (n_moves + CHAR_BIT - 1) / CHAR_BIT;
}

/* The room that an entry takes, with `size` bytes in it. There is no entry for none. */
static size_t entry_size(unsigned kind, size_t size)
{
  return size > 0 ? varint_size(kind) + varint_size(size) + size : 0;
}

static uint8_t *put_marks(uint8_t *p, const OxoPacked *game)
{
  size_t size = marks_size(game->n_moves);

  p = oxo_varint_put(oxo_varint_put(p, ENTRY_MARKS), size);
  memset(p, 0, size);
  for (unsigned i = 0; i < game->n_moves; i++)
    if (game->marks[i] == OXO_MARK_O)
      p[i / CHAR_BIT] |= (uint8_t) (1u << i % CHAR_BIT);
  return p + size;
}

static uint8_t *put_extension(uint8_t *p, const OxoPacked *game)
{
  size_t marks = game->marks != NULL ? marks_size(game->n_moves) : 0;
  size_t course = game->course != OXO_COURSE_NONE ? 1 : 0;

  p = oxo_varint_put(p, entry_size(ENTRY_MARKS, marks) + entry_size(ENTRY_COURSE, course) +
                            entry_size(ENTRY_EVALUATIONS, game->evaluations_size));
  if (marks > 0)
    p = put_marks(p, game);
  if (course > 0) {
    p = oxo_varint_put(oxo_varint_put(p, ENTRY_COURSE), course);
    *p++ = (uint8_t) game->course;
  }
  if (game->evaluations_size > 0) {
    p = oxo_varint_put(oxo_varint_put(p, ENTRY_EVALUATIONS), game->evaluations_size);
    p = mempcpy(p, game->evaluations, game->evaluations_size);
  }
  return p;
}

void oxo_packed_append(GByteArray *bytes, const OxoRules *rules, const OxoPacked *game)
{
  size_t detail_size = game->detail != NULL ? strlen(game->detail) + 1 : 0;
  bool wide = oxo_rules_cells(rules) > MAX_NARROW_CELLS;
  bool is_extended =
      game->marks != NULL || game->evaluations_size > 0 || game->course != OXO_COURSE_NONE;
  unsigned start = bytes->len;
  uint8_t *p;

  /* It makes room for the most that the game can take, and gives back the rest at the end. */
  g_byte_array_set_size(bytes, start + MAX_FIXED + MAX_MOVE * game->n_moves +
                                   (unsigned) detail_size + game->evaluations_size);
  p = bytes->data + start;
  p[HEAD_X] = game->x;
  p[HEAD_O] = game->o;
  p[HEAD_REASON] = (uint8_t) game->outcome.reason;
  p[HEAD_FLAGS] =
      (uint8_t) (game->outcome.winner | (wide ? FLAG_WIDE : 0) |
                 (game->times != NULL ? FLAG_TIMES : 0) | (detail_size > 0 ? FLAG_DETAIL : 0) |
                 (is_extended ? FLAG_EXTENSION : 0));
  p += HEAD_SIZE;

  p = oxo_varint_put(p, game->n_moves);
  p = oxo_varint_put(p, game->opening);
  p = oxo_varint_put(p, (uint64_t) game->started);
  p = oxo_varint_put(p, (uint64_t) game->ended - (uint64_t) game->started);
  p = put_moves(p, game->moves, game->n_moves, wide);
  if (game->times != NULL)
    for (unsigned i = 0; i < game->n_moves; i++)
      p = oxo_varint_put(p, game->times[i]);
  if (detail_size > 0) {
    p = oxo_varint_put(p, detail_size);
    p = mempcpy(p, game->detail, detail_size);
  }
  if (is_extended)
    p = put_extension(p, game);
  g_byte_array_set_size(bytes, (unsigned) (p - bytes->data));
}

/* Each get_ function steps past what it reads, and fails if that is cut short or out of range. */

static bool get_moves(OxoUnpacker *unpacker, size_t n, bool wide)
{
  const uint8_t *restrict bytes = oxo_bytes_get(&unpacker->rest, wide ? 2 * n : n);
  OxoMove *restrict moves = unpacker->moves;

  if (bytes == NULL)
    return false;
  if (wide) {
    for (size_t i = 0; i < n; i++)
      moves[i] = (OxoMove) (bytes[2 * i] | bytes[2 * i + 1] << 8);
  } else {
    for (size_t i = 0; i < n; i++)
      moves[i] = bytes[i];
  }
  return true;
}

static bool get_times(OxoUnpacker *unpacker, OxoPacked *game)
{
  for (unsigned i = 0; i < game->n_moves; i++) {
    uint64_t time;

    if (!oxo_varint_get(&unpacker->rest, G_MAXUINT32, &time))
      return false;
    unpacker->times[i] = (uint32_t) time;
  }
  game->times = unpacker->times;
  return true;
}

static bool get_detail(OxoUnpacker *unpacker, OxoPacked *game)
{
  uint64_t size;

  if (!oxo_varint_get(&unpacker->rest, G_MAXUINT16, &size) || size == 0)
    return false;
  game->detail = (const char *) oxo_bytes_get(&unpacker->rest, size);
  return game->detail != NULL && game->detail[size - 1] == '\0' &&
         g_utf8_validate_len(game->detail, size - 1, NULL);
}

static bool get_entry(OxoUnpacker *unpacker, OxoPacked *game)
{
  const uint8_t *bytes;
  uint64_t kind, size;

  if (!oxo_varint_get(&unpacker->rest, G_MAXUINT32, &kind) ||
      !oxo_varint_get(&unpacker->rest, G_MAXUINT32, &size))
    return false;
  bytes = oxo_bytes_get(&unpacker->rest, size);
  if (bytes == NULL)
    return false;
  if (kind == ENTRY_EVALUATIONS) {
    game->evaluations = bytes;
    game->evaluations_size = (uint32_t) size;
    return size <= OXO_EVALUATIONS_LIMIT;
  }
  if (kind == ENTRY_COURSE) {
    game->course = size == 1 ? bytes[0] : OXO_N_COURSES;
    return game->course < OXO_N_COURSES;
  }
  if (kind != ENTRY_MARKS)
    return true;

  if (size != marks_size(game->n_moves))
    return false;
  for (unsigned i = 0; i < game->n_moves; i++)
    unpacker->marks[i] = (bytes[i / CHAR_BIT] >> i % CHAR_BIT & 1) != 0 ? OXO_MARK_O : OXO_MARK_X;
  game->marks = unpacker->marks;
  return true;
}

static bool get_extension(OxoUnpacker *unpacker, OxoPacked *game)
{
  const uint8_t *end;
  uint64_t size;

  if (!oxo_varint_get(&unpacker->rest, G_MAXUINT32, &size) ||
      size > (size_t) (unpacker->rest.end - unpacker->rest.next))
    return false;
  end = unpacker->rest.next + size;
  while (unpacker->rest.next < end)
    if (!get_entry(unpacker, game))
      return false;
  return unpacker->rest.next == end;
}

bool oxo_unpacker_next(OxoUnpacker *unpacker, OxoPacked *game)
{
  const uint8_t *head = oxo_bytes_get(&unpacker->rest, HEAD_SIZE);
  uint64_t n_moves, opening, started, duration;
  unsigned flags;
  OxoMark winner;

  if (head == NULL)
    return false;
  flags = head[HEAD_FLAGS];
  winner = flags & WINNER_MASK;
  if (winner > OXO_MARK_O || head[HEAD_REASON] >= OXO_N_REASONS)
    return false;

  if (!oxo_varint_get(&unpacker->rest, OXO_MAX_MOVES, &n_moves))
    return false;
  if (!oxo_varint_get(&unpacker->rest, n_moves, &opening))
    return false;
  if (!oxo_varint_get(&unpacker->rest, G_MAXUINT64, &started))
    return false;
  if (!oxo_varint_get(&unpacker->rest, G_MAXUINT64, &duration))
    return false;
  *game = (OxoPacked){
      .x = head[HEAD_X],
      .o = head[HEAD_O],
      .outcome = {.status = winner == OXO_MARK_NONE ? OXO_STATUS_DRAW : OXO_STATUS_WON,
                  .winner = winner,
                  .reason = head[HEAD_REASON]},
      .opening = (uint32_t) opening,
      .started = (int64_t) started,
      .ended = (int64_t) (started + duration),
      .moves = unpacker->moves,
      .n_moves = (uint32_t) n_moves,
  };

  if (!get_moves(unpacker, n_moves, (flags & FLAG_WIDE) != 0))
    return false;
  if ((flags & FLAG_TIMES) != 0) {
    if (!get_times(unpacker, game))
      return false;
  }
  if ((flags & FLAG_DETAIL) != 0) {
    if (!get_detail(unpacker, game))
      return false;
  }
  if ((flags & FLAG_EXTENSION) != 0)
    return get_extension(unpacker, game);
  return true;
}

static bool has_true_marks(const OxoPacked *packed, const OxoGame *game)
{
  const uint8_t *marks = oxo_game_marks(game);

  if (marks == NULL || packed->marks == NULL)
    return marks == packed->marks;
  return memcmp(marks, packed->marks, packed->n_moves) == 0;
}

/* Whether they can be read to their end, and are all of the game's moves. */
static bool has_sound_evaluations(const OxoPacked *packed)
{
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;

  while (oxo_evaluations_next(packed->evaluations, packed->evaluations_size, &evaluation))
    if (evaluation.index >= packed->n_moves)
      return false;
  return evaluation.cursor == packed->evaluations_size;
}

/* Whether adjudication lets the game get as far as it did, and ends it there only if the record
 * says so. `game` has been played to its end. */
static bool is_rightly_adjudicated(const OxoPacked *packed, const OxoAdjudication *rules,
                                   const OxoGame *game)
{
  const uint8_t *data = packed->evaluations;
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;
  bool has_more = oxo_evaluations_next(data, packed->evaluations_size, &evaluation);
  OxoAdjudicator adjudicator = {.rules = rules};
  OxoOutcome verdict;

  for (unsigned i = packed->opening; i < packed->n_moves; i++) {
    if (oxo_adjudicator_decides(&adjudicator, i, &verdict))
      return false;
    while (has_more && evaluation.index < i)
      has_more = oxo_evaluations_next(data, packed->evaluations_size, &evaluation);
    oxo_adjudicator_note(&adjudicator, i + 1, oxo_game_mark_of(game, i),
                         has_more && evaluation.index == i ? &evaluation : NULL);
  }
  if (packed->outcome.reason != OXO_REASON_ADJUDICATED)
    return true;
  return oxo_adjudicator_decides(&adjudicator, packed->n_moves, &verdict) &&
         verdict.winner == packed->outcome.winner;
}

bool oxo_packed_verify(const OxoPacked *packed, const OxoAdjudication *adjudication, OxoGame *game)
{
  const OxoOutcome *claimed = &packed->outcome;
  bool is_adjudged = adjudication != NULL && oxo_adjudication_is_on(adjudication);
  OxoOutcome actual;

  if (!oxo_game_replay(game, packed->moves, packed->n_moves))
    return false;
  if (!oxo_game_check_sound(game, NULL) || !has_true_marks(packed, game))
    return false;
  if (packed->evaluations_size > 0 && !has_sound_evaluations(packed))
    return false;
  if (is_adjudged && !is_rightly_adjudicated(packed, adjudication, game))
    return false;

  actual = oxo_game_outcome(game);
  if (oxo_outcome_is_final(&actual))
    return claimed->winner == actual.winner && claimed->reason == actual.reason;

  if (claimed->reason == OXO_REASON_ADJUDICATED)
    return is_adjudged;

  /* The moves leave it unfinished, so one side must have resigned or forfeited. */
  return claimed->winner != OXO_MARK_NONE &&
         (claimed->reason == OXO_REASON_RESIGNED || oxo_reason_is_forfeit(claimed->reason));
}
