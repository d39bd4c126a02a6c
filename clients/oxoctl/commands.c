#include "commands.h"

#define ARG "@arg="

static bool has_key(const TypedBot *bot, const char *start)
{
  for (unsigned i = 0; i < bot->options->len; i++)
    if (g_str_has_prefix(bot->options->pdata[i], start))
      return true;
  return false;
}

static void add_default(TypedBot *bot, const char *start, const char *value)
{
  if (!has_key(bot, start))
    g_ptr_array_add(bot->options, g_strconcat(start, value, NULL));
}

static bool is_here(const char *name)
{
  return !g_path_is_absolute(name) && g_file_test(name, G_FILE_TEST_IS_REGULAR);
}

/* "python3 eng.py" is better known as eng than as python3. */
static void name_after_script(TypedBot *bot)
{
  for (unsigned i = 0; i < bot->options->len; i++) {
    const char *option = bot->options->pdata[i];

    if (g_str_has_prefix(option, ARG) &&
        g_file_test(option + strlen(ARG), G_FILE_TEST_IS_REGULAR)) {
      g_autofree char *name = g_path_get_basename(option + strlen(ARG));
      char *dot = strrchr(name, '.');

      if (dot != NULL && dot != name)
        *dot = '\0';
      add_default(bot, "@name=", name);
      return;
    }
  }
}

static bool is_interpreter(const char *path)
{
  g_autofree char *folder = g_path_get_dirname(path);

  return g_str_has_suffix(folder, "/bin");
}

bool take_as_command(TypedBot *bot)
{
  g_autofree char *found = NULL;
  g_autofree char *first = NULL;
  g_auto(GStrv) words = NULL;

  if (g_file_test(bot->target, G_FILE_TEST_EXISTS) ||
      !g_shell_parse_argv(bot->target, NULL, &words, NULL))
    return false;
  first = expand_home(words[0]);
  if (words[1] == NULL && strchr(first, '/') != NULL)
    return false;
  found = g_find_program_in_path(first);
  if (found == NULL)
    return false;

  g_free(bot->target);
  bot->target = g_canonicalize_filename(found, NULL);
  for (int i = 1; words[i] != NULL; i++) {
    g_autofree char *word = expand_home(words[i]);

    g_ptr_array_insert(bot->options, i - 1, g_strconcat(ARG, word, NULL));
  }
  if (is_interpreter(bot->target) || strchr(first, '/') == NULL)
    name_after_script(bot);
  settle_engine_files(bot);
  /* As in `python3 -m eng`, which looks in the folder where it was typed. */
  if (has_key(bot, ARG) && is_interpreter(bot->target)) {
    g_autofree char *here = g_get_current_dir();

    add_default(bot, "@dir=", here);
  }
  return true;
}

void settle_engine_files(TypedBot *bot)
{
  g_autofree char *own_folder = g_path_get_dirname(bot->target);
  g_autofree char *script_folder = NULL;

  if (has_key(bot, "@dir="))
    return;
  for (unsigned i = 0; i < bot->options->len; i++) {
    char *option = bot->options->pdata[i];
    g_autofree char *there = NULL;
    g_autofree char *here = NULL;

    if (!g_str_has_prefix(option, ARG) || !is_here(option + strlen(ARG)))
      continue;
    there = g_build_filename(own_folder, option + strlen(ARG), NULL);
    if (g_file_test(there, G_FILE_TEST_EXISTS))
      continue;
    here = g_canonicalize_filename(option + strlen(ARG), NULL);
    bot->options->pdata[i] = g_strconcat(ARG, here, NULL);
    g_free(option);
    if (script_folder == NULL)
      script_folder = g_path_get_dirname(here);
  }
  /* A script runs in its own folder, as it would if it were the engine. */
  if (script_folder != NULL && is_interpreter(bot->target))
    add_default(bot, "@dir=", script_folder);
}

void settle_plugin_files(TypedBot *bot)
{
  for (unsigned i = 0; i < bot->options->len; i++) {
    const char *option = bot->options->pdata[i], *value = strchr(option, '=');
    bool is_number = value != NULL && value[1 + strspn(value + 1, G_CSET_DIGITS ".")] == '\0';

    if (option[0] != '@' && value != NULL && !is_number && !g_path_is_absolute(value + 1) &&
        g_file_test(value + 1, G_FILE_TEST_EXISTS)) {
      g_autofree char *here = g_get_current_dir();

      add_default(bot, "@dir=", here);
      return;
    }
  }
}
