#include "oxoctl/verbs/verbs.h"

#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/output.h"
#include "oxoctl/samples.h"
#include "oxoctl/ui/svg.h"
#include "oxoctl/view.h"

#define SAMPLES_PREFIX "samples-"

/* The first is the default. oxoctl draws svg itself, and the daemon writes the others. */
static const char *const formats[] = {"json",
                                      "sgf",
                                      "psq",
                                      "pgn",
                                      "svg",
                                      SAMPLES_PREFIX "csv",
                                      SAMPLES_PREFIX "bin",
                                      SAMPLES_PREFIX "binpack",
                                      NULL};

static bool export_picture(Ctl *ctl, const char *path, FILE *out, GError **error)
{
  g_autoptr(View) view = view_fetch(ctl, path, error);

  if (view == NULL)
    return false;
  svg_print_game(view, out);
  return true;
}

static bool export_game(Ctl *ctl, const char *path, const char *format, FILE *out, GError **error)
{
  g_autoptr(GVariant) text = NULL;

  if (g_str_equal(format, "svg"))
    return export_picture(ctl, path, out, error);

  text = bus_call_one(ctl, path, "Game.Export", g_variant_new("(s)", format), error);
  if (text == NULL)
    return false;
  (void) fputs(g_variant_get_string(text, NULL), out);
  return true;
}

static bool export_to_one_file(Ctl *ctl, const MatchGames *games, const char *format,
                               GError **error)
{
  g_auto(Output) output = {0};

  if (!output_open(&output, flags_get(ctl, "output"), error))
    return false;
  if (g_str_has_prefix(format, SAMPLES_PREFIX)) {
    if (!samples_write(ctl, games, format + strlen(SAMPLES_PREFIX), output.file, error))
      return false;
    return output_close(&output, error);
  }

  for (unsigned i = 0; i < ctl->n_args; i++) {
    g_autofree char *path = manager_find_game(ctl, ctl->args[i], error);

    if (path == NULL || !export_game(ctl, path, format, output.file, error))
      return false;
  }
  if (games->match != 0 && !manager_write_match_games(ctl, games, format, output.file, error))
    return false;
  return output_close(&output, error);
}

/* Writes game-ID.FORMAT in the folder. It holds `text`, or if that is NULL is fetched. */
static bool write_game_file(Ctl *ctl, uint64_t id, const char *format, const char *text,
                            GError **error)
{
  g_autofree char *name = g_strdup_printf("game-" U64 ".%s", id, format);
  g_autofree char *file = g_build_filename(flags_get(ctl, "output"), name, NULL);
  g_autofree char *path = object_path_of_game(id);
  g_auto(Output) output = {0};

  if (!output_open(&output, file, error))
    return false;
  if (text != NULL)
    (void) fputs(text, output.file);
  else if (!export_game(ctl, path, format, output.file, error))
    return false;
  return output_close(&output, error);
}

static bool write_match_files(Ctl *ctl, const MatchGames *games, const char *format, GError **error)
{
  bool is_picture = g_str_equal(format, "svg");

  for (uint64_t id = 0;;) {
    g_autofree char *text =
        manager_export_next_game(ctl, games, is_picture ? "json" : format, &id, error);

    if (text == NULL)
      return false;
    if (id == 0)
      return true;
    if (!write_game_file(ctl, id, format, is_picture ? NULL : text, error))
      return false;
  }
}

static bool export_to_folder(Ctl *ctl, const MatchGames *games, const char *format, GError **error)
{
  const char *folder = flags_get(ctl, "output");

  if (g_mkdir_with_parents(folder, 0777) != 0)
    return FAIL(error, REFUSED, "Cannot make the folder %s: %s", folder, g_strerror(errno));
  if (games->match != 0)
    return write_match_files(ctl, games, format, error);

  for (unsigned i = 0; i < ctl->n_args; i++) {
    g_autofree char *path = manager_find_game(ctl, ctl->args[i], error);

    if (path == NULL || !write_game_file(ctl, object_path_id(path), format, NULL, error))
      return false;
  }
  return true;
}

static bool check_usage(const Ctl *ctl, const char *format, GError **error)
{
  bool has_match = flags_has(ctl, "match"), is_picture = g_str_equal(format, "svg");

  if (has_match == (ctl->n_args > 0) ||
      (is_picture && ctl->n_args != 1 && !output_names_folder(flags_get(ctl, "output"))))
    return FAIL(error, USAGE,
                "Give either games or --match; and for svg, one game or --output FOLDER/");
  if (flags_has(ctl, "player") && (!has_match || is_picture))
    return FAIL(error, USAGE, "--player needs --match, and another format than svg");
  if (g_str_has_prefix(format, SAMPLES_PREFIX) && output_names_folder(flags_get(ctl, "output")))
    return FAIL(error, USAGE, "Samples go into one file, and not into a folder");
  return true;
}

/* Sets `*player` if --player was given. */
static bool find_match(Ctl *ctl, uint64_t *id, char **player, GError **error)
{
  g_autofree char *path = manager_find_match(ctl, flags_get(ctl, "match"), error);
  g_autoptr(GVariant) properties = NULL;

  if (path == NULL)
    return false;
  *id = object_path_id(path);
  if (flags_has(ctl, "player")) {
    *player = manager_find_entrant(ctl, path, flags_get(ctl, "player"), error);
    return *player != NULL;
  }

  /* This only checks that the match exists. */
  properties = bus_get_properties(ctl, path, "Match", error);
  return properties != NULL;
}

static bool run(Ctl *ctl, GError **error)
{
  const char *format = output_choose_format(ctl, formats, error);
  g_autofree char *player = NULL;
  MatchGames games = {0};

  if (format == NULL || !check_usage(ctl, format, error))
    return false;
  if (flags_has(ctl, "match") && !find_match(ctl, &games.match, &player, error))
    return false;
  games.player = player;

  if (output_names_folder(flags_get(ctl, "output")))
    return export_to_folder(ctl, &games, format, error);
  return export_to_one_file(ctl, &games, format, error);
}

static const Flag flags[] = {
    {.name = "match", .value = "MATCH", .help = "Every game of this match"},
    {.name = "player",
     .value = "NAME",
     .help = "Only this entrant's, with nobody else's errors or paths"},
    {.name = "format",
     .letter = 'f',
     .value = "FORMAT",
     .help = "json, sgf, psq, pgn, svg or samples-csv, -bin or -binpack; or by extension"},
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .help = "Write to this file; or to a FOLDER/, a file for each game"},
    {0},
};

const Verb export_verb = {
    .name = "export",
    .usage = "[GAME...]",
    .summary = "Write games as JSON, SGF, PSQ, PGN results, a picture or samples",
    .run = run,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_GAME,
    .takes = TAKES_JSON,
    .flags = flags,
};
