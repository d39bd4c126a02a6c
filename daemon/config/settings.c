#include "config/settings.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"

#include <sys/stat.h>

#define MAX_SIZE (1 << 20)
#define MAX_ITEMS 1000 /* groups, keys in a group, and problems */

static void clear_setting(void *data)
{
  OxoSetting *setting = data;

  g_free(setting->key);
  g_free(setting->value);
}

static void free_group(void *data)
{
  OxoGroup *group = data;

  g_free(group->name);
  g_array_unref(group->settings);
  g_free(group);
}

static void complain(OxoSettings *settings, unsigned line, const char *text, const char *cause)
{
  g_autofree char *shown = oxo_text_printable(text, -1, 60);

  if (settings->problems->len < MAX_ITEMS)
    g_ptr_array_add(settings->problems,
                    g_strdup_printf("%s:%u: '%s' %s", settings->path, line, shown, cause));
}

const OxoGroup *oxo_settings_find(const OxoSettings *settings, bool engine, const char *name)
{
  for (unsigned i = 0; i < settings->groups->len; i++) {
    const OxoGroup *group = settings->groups->pdata[i];

    if (group->engine == engine && g_ascii_strcasecmp(group->name, name) == 0)
      return group;
  }
  return NULL;
}

/* Like g_strstrip(), and for the no-break spaces too that come with text from a web page. */
static char *trim(char *text)
{
  char *end = text + strlen(text);

  while (g_unichar_isspace(g_utf8_get_char(text)))
    text = g_utf8_next_char(text);
  while (end > text && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
    end = g_utf8_prev_char(end);
  *end = '\0';
  return text;
}

/* A comment after other text has a blank on each side of its mark, and is outside quotes. */
static char *drop_comment(char *line)
{
  for (char *p = line; *p != '\0'; p++) {
    char *closing = *p == '"' || *p == '\'' ? strchr(p + 1, *p) : NULL;

    if (p == line || g_ascii_isalnum(p[-1]))
      continue;
    if (closing != NULL) {
      p = closing;
    } else if (strchr("#;", *p) != NULL && g_ascii_isspace(p[-1]) && strchr(" \t", p[1]) != NULL) {
      *p = '\0';
      break;
    }
  }
  return trim(line);
}

static char *unquote(char *value)
{
  char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;

  if (closing == NULL || closing[1] != '\0')
    return value;
  *closing = '\0';
  return value + 1;
}

static OxoGroup *parse_heading(OxoSettings *settings, unsigned number, const char *line)
{
  g_autofree char *kind = g_strstrip(g_strndup(line + 1, strcspn(line + 1, "]")));
  char *name = kind + strcspn(kind, " \t");
  OxoGroup *group;
  bool engine;

  if (*name != '\0')
    *name++ = '\0';
  engine = g_ascii_strcasecmp(kind, "engine") == 0;
  if (!g_str_has_suffix(line, "]") || (!engine && g_ascii_strcasecmp(kind, "listener") != 0)) {
    complain(settings, number, line, "is neither [listener NAME] nor [engine NAME]");
    return NULL;
  }
  g_strchug(name);
  if (!oxo_text_is_word(name)) {
    complain(settings, number, line, "needs a name of 1 to 64 ASCII letters, digits, '-' and '_'");
    return NULL;
  }
  if (oxo_settings_find(settings, engine, name) != NULL || settings->groups->len == MAX_ITEMS) {
    complain(settings, number, line, "is there twice, or is the 1001st group");
    return NULL;
  }

  group = g_new(OxoGroup, 1);
  *group = (OxoGroup){.engine = engine,
                      .name = g_strdup(name),
                      .line = number,
                      .settings = g_array_new(FALSE, FALSE, sizeof(OxoSetting))};
  g_array_set_clear_func(group->settings, clear_setting);
  g_ptr_array_add(settings->groups, group);
  return group;
}

static bool has_key(const OxoGroup *group, const char *key)
{
  for (unsigned i = 0; i < group->settings->len; i++)
    if (g_ascii_strcasecmp(g_array_index(group->settings, OxoSetting, i).key, key) == 0)
      return true;
  return false;
}

static void parse_setting(OxoSettings *settings, OxoGroup *group, unsigned number, char *line)
{
  char *value = strchr(line, '=');
  OxoSetting setting;

  if (value == NULL || group == NULL) {
    complain(settings, number, line, value == NULL ? "is not key=value" : "is in no group");
    return;
  }
  *value++ = '\0';
  line = trim(line);
  value = trim(value);
  if (g_ascii_strcasecmp(line, "args") != 0) /* there, quotes are the shell's */
    value = unquote(value);
  if (group->settings->len == MAX_ITEMS || has_key(group, line)) {
    complain(settings, number, line, "is set twice, or is its group's 1001st key");
    return;
  }
  setting = (OxoSetting){.key = g_strdup(line), .value = g_strdup(value), .line = number};
  g_array_append_val(group->settings, setting);
}

/* Returns UTF-8. The file may be that, or UTF-16 with a byte-order mark, or else Latin-1. */
static char *decode(const char *data, size_t size)
{
  bool wide = size >= 2 && (memcmp(data, "\xff\xfe", 2) == 0 || memcmp(data, "\xfe\xff", 2) == 0);
  char *text = NULL;

  if (!g_utf8_validate_len(data, size, NULL))
    text =
        g_convert(data, (gssize) size, "UTF-8", wide ? "UTF-16" : "ISO-8859-1", NULL, NULL, NULL);
  return text != NULL ? text : g_utf8_make_valid(data, (gssize) size);
}

OxoSettings *oxo_settings_parse(const char *path, const char *data, size_t size)
{
  OxoSettings *settings = g_new(OxoSettings, 1);
  g_autofree char *text = decode(data, size);
  g_auto(GStrv) lines = g_strsplit(text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0),
                                   strchr(text, '\n') != NULL ? "\n" : "\r", -1);
  OxoGroup *group = NULL;
  bool refused =
      false; /* the last heading was refused, so its keys need no complaints of their own */

  *settings = (OxoSettings){.path = g_strdup(path),
                            .groups = g_ptr_array_new_with_free_func(free_group),
                            .problems = g_ptr_array_new_with_free_func(g_free)};
  for (unsigned i = 0; lines[i] != NULL; i++) {
    char *line = drop_comment(trim(lines[i]));

    if (*line == '\0' || *line == '#' || *line == ';')
      continue;
    if (*line == '[') {
      group = parse_heading(settings, i + 1, line);
      refused = group == NULL;
    } else if (!refused) {
      parse_setting(settings, group, i + 1, line);
    }
  }
  return settings;
}

OxoSettings *oxo_settings_load(void)
{
  g_autofree char *path = oxo_path_settings();
  g_autoptr(GError) error = NULL;
  g_autofree char *data = NULL;
  OxoSettings *settings;
  struct stat info;
  size_t size = 0;

  if (stat(path, &info) == 0 && (S_ISFIFO(info.st_mode) || info.st_size > MAX_SIZE))
    oxo_error_set(&error, OXO_ERROR_LIMIT_EXCEEDED, "%s must be a file of at most 1 MiB", path);
  else if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
    g_file_get_contents(path, &data, &size, &error);
  settings = oxo_settings_parse(path, data != NULL ? data : "", size);
  if (error != NULL)
    g_ptr_array_add(settings->problems, g_strdup(error->message));
  return settings;
}

void oxo_settings_free(OxoSettings *settings)
{
  g_free(settings->path);
  g_ptr_array_unref(settings->groups);
  g_ptr_array_unref(settings->problems);
  g_free(settings);
}
