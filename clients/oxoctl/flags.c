#include "oxoctl/flags.h"

#include "common/rules.h"
#include "common/text.h"
#include "oxoctl/duration.h"
#include "oxoctl/fail.h"
#include "oxoctl/path.h"
#include "oxoctl/shared-flags.h"
#include "oxoctl/ui/print.h"

#define USUAL_LINE 5

/* Where GOption puts what was given for one flag. */
typedef struct {
  char *text;
  char **texts; /* of one that repeats */
  gboolean is_on;
} Slot;

static bool is_daemon_option(const Flag *flag, const Verb *verb)
{
  return (flag->groups & verb->takes & TAKES_ANY_OPTIONS) != 0;
}

static bool takes_time(const Flag *flag)
{
  return g_strcmp0(flag->value, "TIME") == 0;
}

GArray *flags_of(const Verb *verb)
{
  GArray *flags = g_array_new(FALSE, FALSE, sizeof(Flag));

  for (const Flag *own = verb->flags; own != NULL && own->name != NULL; own++)
    g_array_append_vals(flags, own, 1);
  for (const Flag *shared = shared_flags; shared->name != NULL; shared++)
    if ((shared->groups & verb->takes) != 0)
      g_array_append_vals(flags, shared, 1);
  return flags;
}

/* What --NAME=VALUE or --no-NAME sets a switch to; or NULL if the word is neither. */
static const char *switch_value(const char *word, const char *name)
{
  if (!g_str_has_prefix(word, "--"))
    return NULL;
  word += strlen("--");
  if (g_str_has_prefix(word, name) && word[strlen(name)] == '=')
    return word + strlen(name) + 1;
  if (g_str_has_prefix(word, "no-") && g_str_equal(word + strlen("no-"), name))
    return "false";
  return NULL;
}

/* Returns whether the word gave a value to one of the daemon's switches. */
static bool take_switch(Ctl *ctl, const char *word)
{
  for (const Flag *flag = shared_flags; flag->name != NULL; flag++) {
    const char *value = switch_value(word, flag->name);

    if (value != NULL && flag->value == NULL && is_daemon_option(flag, ctl->verb)) {
      flags_set(ctl, flag->name, value);
      return true;
    }
  }
  return false;
}

/* Whether the word is a flag whose value is the next word. */
static bool wants_value(const GArray *flags, const char *word)
{
  for (unsigned i = 0; i < flags->len; i++) {
    const Flag *flag = &g_array_index(flags, Flag, i);
    bool is_long = g_str_has_prefix(word, "--") && g_str_equal(word + strlen("--"), flag->name);
    bool is_short =
        flag->letter != '\0' && g_str_equal(word, ((const char[]){'-', flag->letter, '\0'}));

    if (is_long || is_short)
      return flag->value != NULL;
  }
  return false;
}

/* Deals with two forms that GOption lacks: it cannot turn a switch off, and does not take -j4 for
 * -j 4. A flag's value, and all that follows "--", stay as they are. Returns the words that are
 * left for GOption. */
static GStrv prepare_words(Ctl *ctl, const GArray *flags, char **words, GError **error)
{
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  bool is_value = false, flags_are_over = false;

  for (; *words != NULL; words++) {
    const char *word = *words;
    bool may_be_flag = word[0] == '-' && !is_value && !flags_are_over;
    bool is_file = ctl->verb->args == ARG_FILE && !may_be_flag;

    if (!is_file && !g_utf8_validate(word, -1, NULL))
      return FAIL_NULL(error, USAGE, "'%s' is not UTF-8", word);
    is_value = may_be_flag && wants_value(flags, word);
    if (may_be_flag && g_str_equal(word, "--"))
      flags_are_over = true;

    if (may_be_flag && take_switch(ctl, word))
      continue;
    if (may_be_flag && g_ascii_isalpha(word[1]) && g_ascii_isdigit(word[2]))
      g_strv_builder_add_many(kept, (const char[]){'-', word[1], '\0'}, word + 2, NULL);
    else
      g_strv_builder_add(kept, word);
  }
  return g_strv_builder_end(kept);
}

/* Values are taken as file names, which GOption does not convert from the locale's encoding. */
static GOptionEntry *make_entries(const GArray *flags, Slot *slots, char ***args)
{
  GOptionEntry *entries = g_new0(GOptionEntry, flags->len + 2); /* the arguments, and the end */

  for (unsigned i = 0; i < flags->len; i++) {
    const Flag *flag = &g_array_index(flags, Flag, i);
    bool is_switch = flag->value == NULL;

    entries[i] = (GOptionEntry){
        .long_name = flag->name,
        .short_name = flag->letter,
        .arg = is_switch ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME,
        .arg_data = is_switch ? (void *) &slots[i].is_on : (void *) &slots[i].text,
        .description = flag->help,
        .arg_description = flag->value,
    };
    if (flag->repeats) {
      entries[i].arg = G_OPTION_ARG_FILENAME_ARRAY;
      entries[i].arg_data = &slots[i].texts;
    }
  }
  entries[flags->len] = (GOptionEntry){
      .long_name = G_OPTION_REMAINING,
      .arg = G_OPTION_ARG_FILENAME_ARRAY,
      .arg_data = args,
  };
  return entries;
}

/* Moves what was given out of the slot. */
static void take_slot(Ctl *ctl, const Flag *flag, Slot *slot)
{
  g_auto(GStrv) texts = g_steal_pointer(&slot->texts);
  g_autofree char *text = texts != NULL ? g_strjoinv(" ", texts) : g_steal_pointer(&slot->text);

  if (slot->is_on)
    flags_set(ctl, flag->name, "true");
  if (text == NULL)
    return;

  if (g_str_equal(flag->value, "FILE")) {
    g_autofree char *path = path_expand_home(text);

    flags_set(ctl, flag->name, path);
  } else {
    flags_set(ctl, flag->name, text);
  }
  if (takes_time(flag)) {
    g_autofree char *typed = g_strconcat("--", flag->name, NULL);

    duration_warn_if_tiny(typed, text);
  }
}

static bool check_args(const Ctl *ctl, GError **error)
{
  const Verb *verb = ctl->verb;

  if (ctl->n_args < verb->min_args || ctl->n_args > verb->max_args)
    return FAIL(error, USAGE, "Usage: oxoctl %s %s (--help lists the flags)", verb->name,
                verb->usage);
  return true;
}

bool flags_parse(Ctl *ctl, char **words, GError **error)
{
  g_autofree char *name = g_strconcat("oxoctl ", ctl->verb->name, NULL);
  g_autoptr(GOptionContext) context = g_option_context_new(ctl->verb->usage);
  g_autoptr(GArray) flags = flags_of(ctl->verb);
  g_autofree Slot *slots = g_new0(Slot, flags->len);
  g_autofree GOptionEntry *entries = make_entries(flags, slots, &ctl->args);
  g_auto(GStrv) argv = prepare_words(ctl, flags, words, error);
  g_autoptr(GError) cause = NULL;

  if (argv == NULL)
    return false;
  g_set_prgname(name);
  g_option_context_set_summary(context, ctl->verb->summary);
  g_option_context_add_main_entries(context, entries, NULL);
  if (!g_option_context_parse_strv(context, &argv, &cause))
    return FAIL(error, USAGE, "%s: see %s --help", cause->message, name);

  for (unsigned i = 0; i < flags->len; i++)
    take_slot(ctl, &g_array_index(flags, Flag, i), &slots[i]);
  ctl->n_args = ctl->args != NULL ? g_strv_length(ctl->args) : 0;
  ctl->json = flags_has(ctl, "json");
  return check_args(ctl, error);
}

bool flags_has(const Ctl *ctl, const char *name)
{
  return flags_get(ctl, name) != NULL;
}

const char *flags_get(const Ctl *ctl, const char *name)
{
  return g_hash_table_lookup(ctl->flags, name);
}

const char *flags_get_or(const Ctl *ctl, const char *name, const char *fallback)
{
  return flags_has(ctl, name) ? flags_get(ctl, name) : fallback;
}

bool flags_read_count(const Ctl *ctl, const char *name, uint64_t least, uint64_t most,
                      uint64_t *count, GError **error)
{
  if (flags_has(ctl, name) &&
      !g_ascii_string_to_unsigned(flags_get(ctl, name), 10, least, most, count, NULL))
    return FAIL(error, USAGE, "--%s takes a number from " U64 " to " U64, name, least, most);
  return true;
}

void flags_set(Ctl *ctl, const char *name, const char *value)
{
  g_assert(value != NULL);
  g_hash_table_insert(ctl->flags, (char *) name, g_strdup(value));
}

void flags_set_default(Ctl *ctl, const char *name, const char *value)
{
  if (!flags_has(ctl, name))
    flags_set(ctl, name, value);
}

bool flags_to_options(const Ctl *ctl, GVariantDict *options, GError **error)
{
  for (const Flag *flag = shared_flags; flag->name != NULL; flag++) {
    const char *text = flags_get(ctl, flag->name);
    uint64_t milliseconds;

    if (text == NULL || !is_daemon_option(flag, ctl->verb))
      continue;
    if (takes_time(flag)) {
      if (!duration_parse(flag->name, text, &milliseconds, error))
        return false;
      g_variant_dict_insert(options, flag->name, "t", milliseconds);
    } else {
      g_variant_dict_insert(options, flag->name, "s", text);
    }
  }
  return true;
}

char *flags_value_text(GVariant *value)
{
  char *text;

  if (g_variant_is_of_type(value, G_VARIANT_TYPE_STRING))
    return g_variant_dup_string(value, NULL);
  if (!g_variant_is_of_type(value, G_VARIANT_TYPE_DOUBLE))
    return g_variant_print(value, FALSE);

  /* 0.05, and not 0.050000000000000003; unless those digits were meant. */
  text = g_strdup_printf("%.15g", g_variant_get_double(value));
  if (g_ascii_strtod(text, NULL) == g_variant_get_double(value))
    return text;
  g_free(text);
  return g_variant_print(value, FALSE);
}

/* The daemon starts such a message with the option's name. */
void flags_claim_error(const Ctl *ctl, GError *error)
{
  g_autofree char *name = g_strndup(error->message, strcspn(error->message, " "));

  if (!g_error_matches(error, G_DBUS_ERROR, G_DBUS_ERROR_INVALID_ARGS) || !flags_has(ctl, name))
    return;
  g_prefix_error(&error, "--");
  error->domain = FAIL_ERROR;
  error->code = EXIT_USAGE;
}

void flags_warn_of_long_line(const Ctl *ctl, const char *taken)
{
  g_autofree char *given = g_ascii_strdown(flags_get_or(ctl, "rules", ""), -1);
  const char *k = strstr(taken, "k=");
  uint64_t length = k != NULL ? g_ascii_strtoull(k + strlen("k="), NULL, 10) : 0;

  if (rules_are_built_in(taken) && length > USUAL_LINE && strstr(given, "k=") == NULL)
    print_to(stderr, "Note: '%s' needs " U64 " in a row. For five, write %s,k=5\n", given, length,
             given);
}
