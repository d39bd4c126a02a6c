#include "oxoctl/verbs/verbs.h"

#include "common/object-path.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/output.h"
#include "oxoctl/ui/svg.h"
#include "oxoctl/view.h"

/* The first is the default. oxoctl draws svg itself, and the daemon writes the others. */
static const char *const formats[] = {"json", "sgf", "psq", "svg", NULL};

static bool export_picture(Ctl *ctl, const char *path, FILE *out, GError **error)
{
  g_autoptr(View) view = view_fetch(ctl, path, error);

  if (view == NULL)
    return false;
  svg_print_game(view, out);
  return true;
}

static bool export_game(Ctl *ctl, const char *id, const char *format, FILE *out, GError **error)
{
  g_autofree char *path = manager_find_game(ctl, id, error);
  g_autoptr(GVariant) text = NULL;

  if (path == NULL)
    return false;
  if (g_str_equal(format, "svg"))
    return export_picture(ctl, path, out, error);
  text = bus_call_one(ctl, path, "Game.Export", g_variant_new("(s)", format), error);
  if (text == NULL)
    return false;
  (void) fputs(g_variant_get_string(text, NULL), out);
  return true;
}

static bool export_match(Ctl *ctl, const char *id, const char *format, FILE *out, GError **error)
{
  g_autofree char *path = manager_find_match(ctl, id, error);
  g_autoptr(GVariant) properties = NULL;

  if (path == NULL)
    return false;
  /* This only checks that the match exists. */
  properties = bus_get_properties(ctl, path, "Match", error);
  if (properties == NULL)
    return false;
  return manager_write_match_games(ctl, object_path_id(path), format, out, error);
}

static bool run(Ctl *ctl, GError **error)
{
  const char *format = output_choose_format(ctl, formats, error);
  const char *match = flags_get(ctl, "match");
  bool has_one_source = match != NULL ? ctl->n_args == 0 : ctl->n_args > 0;
  g_auto(Output) output = {0};

  if (format == NULL)
    return false;
  if (!has_one_source || (g_str_equal(format, "svg") && ctl->n_args != 1))
    return FAIL(error, USAGE, "Give either games or --match; and for svg, one game");
  if (!output_open(&output, flags_get(ctl, "output"), error))
    return false;

  for (unsigned i = 0; i < ctl->n_args; i++)
    if (!export_game(ctl, ctl->args[i], format, output.file, error))
      return false;
  if (match != NULL) {
    if (!export_match(ctl, match, format, output.file, error))
      return false;
  }
  return output_close(&output, error);
}

static const Flag flags[] = {
    {.name = "match", .value = "MATCH", .help = "Every game of this match"},
    {.name = "format",
     .letter = 'f',
     .value = "FORMAT",
     .help = "json, sgf, psq or svg; by default, the file's extension or json"},
    {.name = "output", .letter = 'o', .value = "FILE", .help = "Write to this file"},
    {0},
};

const Verb export_verb = {
    .name = "export",
    .usage = "[GAME...]",
    .summary = "Write games as JSON, SGF, PSQ or a picture",
    .run = run,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_GAME,
    .takes = TAKES_JSON,
    .flags = flags,
};
