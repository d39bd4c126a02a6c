#include "rules/symmetry.h"

#include "rules/edition.h"

/* The bits of a symmetry's number. Rows and columns are exchanged first. */
enum {
  MIRRORS_COLUMNS = 1 << 0,
  MIRRORS_ROWS = 1 << 1,
  EXCHANGES = 1 << 2,
};

G_STATIC_ASSERT(OXO_SYMMETRY_LEFT_RIGHT == 1u << MIRRORS_COLUMNS);
G_STATIC_ASSERT(OXO_SYMMETRY_TOP_BOTTOM == 1u << MIRRORS_ROWS);
G_STATIC_ASSERT(OXO_SYMMETRY_DIAGONAL == 1u << EXCHANGES);

static uint32_t claimed_by(const OxoRules *rules)
{
  const OxoEdition *edition = oxo_edition_of(rules);
  const OxoGameCode *code;

  if (edition == NULL)
    return (rules->flags & OXO_RULE_GRAVITY) != 0 ? OXO_SYMMETRY_LEFT_RIGHT : OXO_SYMMETRY_ALL;
  code = edition->code;
  return code != NULL ? code->shape.symmetries : 0;
}

unsigned oxo_symmetries_list(const OxoRules *rules, unsigned symmetries[OXO_N_SYMMETRIES])
{
  unsigned end = rules->columns == rules->rows ? OXO_N_SYMMETRIES : EXCHANGES;
  uint32_t claimed = claimed_by(rules);
  unsigned n = 0;

  for (unsigned symmetry = 0; symmetry < end; symmetry++)
    if (symmetry == 0 || (claimed & 1u << symmetry) != 0)
      symmetries[n++] = symmetry;
  return n;
}

OxoMove oxo_symmetry_apply(unsigned symmetry, const OxoRules *rules, OxoMove move)
{
  bool exchanges = (symmetry & EXCHANGES) != 0;
  unsigned column = exchanges ? move / rules->columns : move % rules->columns;
  unsigned row = exchanges ? move % rules->columns : move / rules->columns;

  if ((symmetry & MIRRORS_COLUMNS) != 0)
    column = rules->columns - 1 - column;
  if ((symmetry & MIRRORS_ROWS) != 0)
    row = rules->rows - 1 - row;
  return (OxoMove) (row * rules->columns + column);
}

bool oxo_symmetry_replay(unsigned symmetry, OxoGame *game, const OxoMove *moves, unsigned n_moves)
{
  oxo_game_reset(game);
  for (unsigned i = 0; i < n_moves; i++)
    if (!oxo_game_play(game, oxo_symmetry_apply(symmetry, oxo_game_rules(game), moves[i])))
      return false;
  return true;
}

uint64_t oxo_symmetry_hash(const OxoGame *game, OxoGame *spare)
{
  unsigned symmetries[OXO_N_SYMMETRIES];
  unsigned n = oxo_symmetries_list(oxo_game_rules(game), symmetries);
  uint64_t least = oxo_game_hash(game);

  for (unsigned i = 1; i < n; i++)
    if (oxo_symmetry_replay(symmetries[i], spare, oxo_game_moves(game), oxo_game_n_moves(game)))
      least = MIN(least, oxo_game_hash(spare));
  return least;
}
