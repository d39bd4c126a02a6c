#include "oxoctl/typed-bot.h"

#include "oxoctl/path.h"

#define ARG "@arg="

void typed_bot_clear(TypedBot *bot)
{
  g_clear_pointer(&bot->target, g_free);
  g_clear_pointer(&bot->options, g_ptr_array_unref);
}

/* `start` is a key and its '='. */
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

/* The first argument that is a file; or NULL. */
static const char *find_script(const TypedBot *bot)
{
  for (unsigned i = 0; i < bot->options->len; i++) {
    const char *option = bot->options->pdata[i];

    if (g_str_has_prefix(option, ARG) && g_file_test(option + strlen(ARG), G_FILE_TEST_IS_REGULAR))
      return option + strlen(ARG);
  }
  return NULL;
}

/* "python3 eng.py" is better known as eng than as python3. */
static void name_after_script(TypedBot *bot)
{
  const char *script = find_script(bot);
  g_autofree char *name = NULL;
  char *dot;

  if (script == NULL)
    return;
  name = g_path_get_basename(script);
  dot = strrchr(name, '.');
  if (dot != NULL && dot != name)
    *dot = '\0';
  add_default(bot, "@name=", name);
}

/* A version in the name is ignored: "python3.13" is python. */
static bool is_interpreter(const char *path)
{
  static const char *const known[] = {"bash", "bun",   "deno", "dotnet", "env",     "gjs",
                                      "java", "julia", "lua",  "luajit", "mono",    "node",
                                      "perl", "php",   "pypy", "python", "Rscript", "ruby",
                                      "sh",   "uv",    "wine", NULL};
  g_autofree char *name = g_path_get_basename(path);

  name[strcspn(name, G_CSET_DIGITS)] = '\0';
  return g_strv_contains(known, name);
}

/* An argument that names a file here, and none beside the program, is made absolute. */
static void make_arguments_absolute(TypedBot *bot)
{
  g_autofree char *own_folder = g_path_get_dirname(bot->target);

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
  }
}

void typed_bot_settle_script(TypedBot *bot)
{
  const char *script;

  if (!is_interpreter(bot->target) || has_key(bot, "@dir="))
    return;
  make_arguments_absolute(bot);
  script = find_script(bot);
  if (script != NULL && g_path_is_absolute(script)) {
    g_autofree char *folder = g_path_get_dirname(script);

    add_default(bot, "@dir=", folder);
  }
}

/* Returns false, with nothing changed, if the target is a file or starts with no program's name. */
static bool split_command(TypedBot *bot, unsigned *n_arguments)
{
  g_autofree char *whole = path_expand_home(bot->target);
  g_autofree char *found = NULL;
  g_autofree char *program = NULL;
  g_auto(GStrv) words = NULL;

  if (g_file_test(whole, G_FILE_TEST_EXISTS))
    return false;
  if (!g_shell_parse_argv(bot->target, NULL, &words, NULL))
    return false;
  program = path_expand_home(words[0]);
  if (words[1] == NULL && strchr(program, '/') != NULL)
    return false;
  found = g_find_program_in_path(program);
  if (found == NULL)
    return false;

  g_free(bot->target);
  bot->target = g_canonicalize_filename(found, NULL);
  for (int i = 1; words[i] != NULL; i++) {
    g_autofree char *word = path_expand_home(words[i]);

    g_ptr_array_insert(bot->options, i - 1, g_strconcat(ARG, word, NULL));
  }
  *n_arguments = g_strv_length(words) - 1;
  return true;
}

bool typed_bot_take_as_command(TypedBot *bot)
{
  unsigned n_arguments;

  if (!split_command(bot, &n_arguments))
    return false;
  if (!is_interpreter(bot->target)) {
    if (n_arguments > 0 && !has_key(bot, "@dir="))
      make_arguments_absolute(bot);
    return true;
  }

  name_after_script(bot);
  typed_bot_settle_script(bot);
  /* With no script, as in `python3 -m eng`, it looks in the folder where it was typed. */
  if (has_key(bot, ARG)) {
    g_autofree char *here = g_get_current_dir();

    add_default(bot, "@dir=", here);
  }
  return true;
}

/* A bare word, as in style=fast, is not taken for a file that happens to have that name. */
static bool is_relative_path(const char *value)
{
  bool is_number = value[strspn(value, G_CSET_DIGITS ".")] == '\0';

  return !is_number && strpbrk(value, "./") != NULL && !g_path_is_absolute(value) &&
         g_file_test(value, G_FILE_TEST_EXISTS);
}

void typed_bot_settle_plugin_files(TypedBot *bot)
{
  for (unsigned i = 0; i < bot->options->len; i++) {
    const char *option = bot->options->pdata[i];
    const char *value = strchr(option, '=');

    if (option[0] != '@' && value != NULL && is_relative_path(value + 1)) {
      g_autofree char *here = g_get_current_dir();

      add_default(bot, "@dir=", here);
      return;
    }
  }
}
