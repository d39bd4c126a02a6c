#include "oxoctl/setup-file.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/duration.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/openings.h"
#include "oxoctl/path.h"
#include "oxoctl/players.h"
#include "oxoctl/shared-flags.h"
#include "oxoctl/text-file.h"
#include "oxoctl/ui/print.h"

#include <unistd.h>

#define GROUP "match"
#define FLAG_GROUPS (TAKES_RULES | TAKES_MATCH_OPTIONS | TAKES_FAIL_ON)

void setup_file_clear(SetupFile *setup)
{
  g_free(setup->folder);
  g_strfreev(setup->players);
  g_strfreev(setup->openings);
}

/* Spaces around an item do not count, nor do any after the last semicolon. */
static bool read_list(GKeyFile *file, const char *key, char ***list, GError **error)
{
  g_autofree char *value = g_key_file_get_value(file, GROUP, key, NULL);

  g_key_file_set_value(file, GROUP, key, g_strchomp(value));
  g_strfreev(*list);
  *list = g_key_file_get_string_list(file, GROUP, key, NULL, error);
  if (*list == NULL)
    return false;
  for (char **item = *list; *item != NULL; item++)
    g_strstrip(*item);
  return true;
}

static const Flag *find_flag(const char *key)
{
  for (const Flag *flag = shared_flags; flag->name != NULL; flag++)
    if ((flag->groups & FLAG_GROUPS) != 0 && g_str_equal(flag->name, key))
      return flag;
  return NULL;
}

static bool read_key(Ctl *ctl, SetupFile *setup, GKeyFile *file, const char *key, GError **error)
{
  const Flag *flag = find_flag(key);
  g_autofree char *value = NULL;

  if (g_str_equal(key, "players"))
    return read_list(file, key, &setup->players, error);
  if (g_str_equal(key, "opening-list"))
    return read_list(file, key, &setup->openings, error);
  if (flag == NULL && !g_str_equal(key, "openings"))
    return FAIL(error, REFUSED,
                "'%s' is no key here: those are players, opening-list, and the flags of `oxoctl "
                "match` that say what is played",
                key);

  value = g_key_file_get_string(file, GROUP, key, error);
  if (value == NULL)
    return false;
  g_strchomp(value);
  if (flag == NULL) {
    g_autofree char *expanded = path_expand_home(value);
    g_autofree char *path = g_canonicalize_filename(expanded, setup->folder);
    bool is_book = openings_are_shipped(value) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);

    flags_set_default(ctl, "openings", is_book ? value : path);
    return true;
  }
  if (g_strcmp0(flag->value, "TIME") == 0 && !flags_has(ctl, key))
    duration_warn_if_tiny(key, value);
  flags_set_default(ctl, flag->name, value);
  return true;
}

/* Leaves out the keys that a flag on the command line has made pointless. */
static void drop_overruled_keys(const Ctl *ctl, GKeyFile *file)
{
  if (flags_has(ctl, "games")) /* the earlier numbers led up to the file's own */
    g_key_file_remove_key(file, GROUP, "extended-from", NULL);
  if (flags_has(ctl, "detach")) /* nobody stays to judge the result */
    g_key_file_remove_key(file, GROUP, "fail-on", NULL);
}

static bool read_text(Ctl *ctl, SetupFile *setup, char *text, GError **error)
{
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_auto(GStrv) groups = NULL;
  g_auto(GStrv) keys = NULL;

  g_strdelimit(text, "\r", '\n'); /* a blank line does no harm */
  if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE, error))
    return false;
  groups = g_key_file_get_groups(file, NULL);
  if (!g_strv_equal((const char *const *) groups, (const char *[]){GROUP, NULL}))
    return FAIL(error, REFUSED, "A set-up file has one group, [" GROUP "]");
  if (g_key_file_has_key(file, GROUP, "openings", NULL) &&
      g_key_file_has_key(file, GROUP, "opening-list", NULL))
    return FAIL(error, REFUSED, "Give either openings, which is a file, or opening-list");

  drop_overruled_keys(ctl, file);
  keys = g_key_file_get_keys(file, GROUP, NULL, NULL);
  for (char **key = keys; *key != NULL; key++)
    if (!read_key(ctl, setup, file, *key, error))
      return false;
  return true;
}

bool setup_file_read(Ctl *ctl, SetupFile *setup, const char *path, GError **error)
{
  g_autofree char *text = text_file_read(path, error);
  g_autofree char *absolute = path_make_absolute(path);
  g_autoptr(GError) cause = NULL;

  if (text == NULL)
    return false;
  setup->folder = g_path_get_dirname(absolute);
  if (!read_text(ctl, setup, text, &cause))
    return FAIL(error, REFUSED, "%s: %s", path, cause->message);
  return true;
}

/* A player is understood as if it had been typed in the file's folder. */
char **setup_file_specs(Ctl *ctl, const SetupFile *setup, GError **error)
{
  g_autofree char *here = g_get_current_dir();
  g_auto(GStrv) specs = NULL;

  if (chdir(setup->folder) != 0)
    return FAIL_NULL(error, REFUSED, "Cannot enter %s: %s", setup->folder, g_strerror(errno));
  specs = players_bot_specs(ctl, setup->players);
  if (chdir(here) != 0)
    return FAIL_NULL(error, REFUSED, "Cannot return to %s: %s", here, g_strerror(errno));
  return g_steal_pointer(&specs);
}

/* In their order. One that was excluded has played no game, and is left out. */
static void write_players(GKeyFile *file, const Report *report, GString *comment)
{
  g_autoptr(GVariant) names = g_variant_lookup_value(report->all, "players", NULL);
  g_autoptr(GPtrArray) specs = g_ptr_array_new_with_free_func(g_free);

  EACH (name, names) {
    g_autoptr(GVariant) player =
        dict_find_named(report->standings, g_variant_get_string(name, NULL));

    if (player == NULL)
      continue;
    g_ptr_array_add(specs, g_strdup(dict_text(player, "spec")));
    g_string_append_printf(comment, "#   %s  %s\n", dict_text(player, "hash"),
                           dict_text(player, "name"));
  }
  g_key_file_set_string_list(file, GROUP, "players", (const char *const *) specs->pdata,
                             specs->len);
}

static void write_options(GKeyFile *file, GVariant *options)
{
  g_autofree const char **openings = NULL;

  for (const Flag *flag = shared_flags; flag->name != NULL; flag++) {
    g_autoptr(GVariant) value = g_variant_lookup_value(options, flag->name, NULL);
    g_autofree char *typed = value != NULL ? flags_value_text(value) : NULL;
    g_autofree char *text = NULL;

    if (typed == NULL)
      continue;
    text = g_strconcat(typed, g_strcmp0(flag->value, "TIME") == 0 ? "ms" : "", NULL);
    g_key_file_set_string(file, GROUP, flag->name, text);
  }
  if (g_variant_lookup(options, "openings", "^a&s", &openings))
    g_key_file_set_string_list(file, GROUP, "opening-list", openings,
                               g_strv_length((char **) openings));
}

bool setup_file_write(Ctl *ctl, const Report *report, FILE *out, GError **error)
{
  g_autofree char *path = object_path_of_match(dict_count(report->all, "id"));
  g_autoptr(GVariant) options = bus_call_one(ctl, path, "Match.GetOptions", NULL, error);
  g_autoptr(GString) comment = g_string_new(NULL);
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_autofree char *text = NULL;

  if (options == NULL)
    return false;
  g_string_printf(
      comment, "# For `oxoctl match --file`. In match " U64 " the bots had these SHA-256 sums:\n",
      dict_count(report->all, "id"));
  write_players(file, report, comment);
  g_key_file_set_string(file, GROUP, "rules", dict_text(report->all, "rules"));
  write_options(file, options);

  text = g_key_file_to_data(file, NULL, NULL);
  print_to(out, "%s", comment->str);
  (void) fputs(text, out);
  return true;
}
