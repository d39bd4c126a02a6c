/* A bot with a data file. It plays the first legal move, and says what the file holds. */
#include <oxo/strategy.h>

static const OxoOption options[] = {
    {.name = "notes", .type = OXO_OPTION_PATH, .fallback = "notes.csv", .help = "What it says"},
    {0},
};

static char said[64];

static bool open_reader(const OxoSetup *setup, void **self, OxoError *error)
{
  FILE *file = fopen(setup->options[0].text, "r");
  bool was_read = file != NULL && fgets(said, sizeof said, file) != NULL;

  if (file != NULL)
    (void) fclose(file);
  return was_read || oxo_fail(error, "cannot read %s", setup->options[0].text);
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  answer->move = turn->legal[0];
  answer->comment = said;
  return true;
}

OXO_STRATEGY(.name = "reader", .options = options, .open = open_reader, .choose = choose);
