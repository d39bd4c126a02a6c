/* Each of the daemon's options is a flag of the same name. The daemon checks the values. */
#include "oxoctl/ui/print.h"

#include <math.h>

#define TIME "TIME"
#define PLAY (TAKES_GAME_OPTIONS | TAKES_MATCH_OPTIONS)
#define ALL (PLAY | TAKES_SEARCH_OPTIONS)
#define MATCH TAKES_MATCH_OPTIONS

static const struct {
  unsigned group;
  Flag flag;
} shared[] = {
    {TAKES_JSON, {"json", 0, NULL, "Print JSON"}},
    {TAKES_RULES, {"rules", 'r', "RULES", "Such as connect4, gomoku or 6x6,k=4"}},
    {MATCH, {"games", 'n', "N", "Games for each pairing (100; with an SPRT, no limit)"}},
    {ALL, {"move-time", 't', TIME, "A bot's time for a move, such as 500ms or 2s"}},
    {PLAY, {"game-time", 0, TIME, "A bot's time for the whole game"}},
    {PLAY, {"increment", 0, TIME, "Added to that after each move"}},
    {ALL, {"margin", 0, TIME, "The overrun that is forgiven on a move (100ms)"}},
    {ALL, {"start-time", 0, TIME, "A bot's time to start up (10s)"}},
    {ALL, {"isolation", 0, "KIND", "shared, process or sandbox"}},
    {ALL, {"memory", 0, "MIB", "Resident memory for a bot in its own process (1024)"}},
    {ALL, {"seed", 0, "N", "Makes the bots' choices repeatable"}},
    {PLAY, {"rated", 0, NULL, "Count it on the scoreboard (the default; see --no-rated)"}},
    {PLAY, {"tag", 0, "TEXT", "A label to filter by"}},
    {TAKES_GAME_OPTIONS, {"moves", 0, "MOVES", "Moves already played, such as 'b2 a1'"}},
    {TAKES_GAME_OPTIONS, {"time-persons", 0, NULL, "The clocks bind persons too"}},
    {MATCH, {"format", 0, "FORMAT", "round-robin, or gauntlet: the first against the rest"}},
    {MATCH, {"concurrency", 'j', "N", "Games at once (the usable cores, or the CPU quota)"}},
    {MATCH,
     {"affinity", 0, NULL, "Keep each game on its own cores (the default; see --no-affinity)"}},
    {MATCH, {"random-plies", 0, "N", "Random opening moves, played from both sides"}},
    {MATCH, {"sprt-elo0", 0, "ELO", "Stop once the first bot's lead is likelier to be this..."}},
    {MATCH, {"sprt-elo1", 0, "ELO", "...or this"}},
    {MATCH, {"sprt-alpha", 0, "P", "The chance of wrongly accepting elo1 (0.05)"}},
    {MATCH, {"sprt-beta", 0, "P", "The chance of wrongly accepting elo0 (0.05)"}},
    {MATCH, {"sprt-model", 0, "MODEL", "normalized (the default) or logistic"}},
    {MATCH, {"exclude-bad-bots", 0, NULL, "Go on without a bot that cannot start"}},
    {MATCH, {"announce", 0, NULL, "Emit GameOver for each game (the default up to 1000 games)"}},
    {MATCH, {"shard", 0, "I/N", "Play only this share of the games; needs --seed"}},
};

static const struct {
  const char *name;
  double milliseconds;
} units[] = {{"", 1},      {"ms", 1},   {"s", 1e3},   {"m", 6e4},
             {"min", 6e4}, {"h", 36e5}, {"d", 864e5}, {"w", 6048e5}};

bool duration_parse(const char *what, const char *text, uint64_t *milliseconds, GError **error)
{
  char *unit;
  double number = g_ascii_strtod(text, &unit);

  for (size_t i = 0;
       i < G_N_ELEMENTS(units) && g_ascii_isdigit(text[text[0] == '.']) && number < 1e10; i++) {
    if (g_ascii_strcasecmp(unit + strspn(unit, " "), units[i].name) == 0) {
      *milliseconds = (uint64_t) MAX(round(number * units[i].milliseconds), number > 0);
      return true;
    }
  }
  return FAIL(error, USAGE, "--%s takes a time such as 500ms, 2s, 5m, 1h or 30d, not '%s'", what,
              text);
}

void duration_warn_if_tiny(const char *what, const char *text)
{
  /* Under these, a bare number was more likely meant as seconds. */
  guint64 tiny = g_str_has_suffix(what, "game-time") ? 9999 : 10;

  if (g_ascii_string_to_unsigned(text, 10, 1, tiny, NULL, NULL))
    print_to(stderr, "Note: %s %s is %s milliseconds. For seconds, write %ss\n", what, text, text,
             text);
}

void flags_warn_of_long_line(const Ctl *ctl, const char *taken)
{
  g_autofree char *given = g_ascii_strdown(flags_get_or(ctl, "rules", ""), -1);
  const char *k = strstr(taken, "k=");
  uint64_t length = k != NULL ? g_ascii_strtoull(k + strlen("k="), NULL, 10) : 0;

  if (length > 5 && strstr(given, "k=") == NULL)
    print_to(stderr, "Note: '%s' needs " U64 " in a row. For five, write %s,k=5\n", given, length,
             given);
}

char *path_expand_home(const char *path)
{
  return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL)
                                      : g_strdup(path);
}

GArray *flags_of(const Verb *verb)
{
  GArray *flags = g_array_new(FALSE, FALSE, sizeof(Flag));

  for (const Flag *own = verb->flags; own != NULL && own->name != NULL; own++)
    g_array_append_vals(flags, own, 1);
  for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
    if ((shared[i].group & verb->takes) != 0)
      g_array_append_vals(flags, &shared[i].flag, 1);
  return flags;
}

/* GOption has no way to turn a switch off. This takes --no-NAME and --NAME=VALUE first. */
static bool take_switch(Ctl *ctl, const char *word)
{
  for (size_t i = 0; i < G_N_ELEMENTS(shared) && g_str_has_prefix(word, "--"); i++) {
    const char *name = shared[i].flag.name;
    bool valued = g_str_has_prefix(word + 2, name) && word[2 + strlen(name)] == '=';

    if ((shared[i].group & ctl->verb->takes & ALL) != 0 && shared[i].flag.value == NULL &&
        (valued ||
         (g_str_has_prefix(word, "--no-") && g_str_equal(word + strlen("--no-"), name)))) {
      g_hash_table_insert(ctl->flags, (char *) name,
                          g_strdup(valued ? strchr(word, '=') + 1 : "false"));
      return true;
    }
  }
  return false;
}

/* Nor does it take -j4 for -j 4. */
static void add_word(GStrvBuilder *words, const char *word)
{
  if (word[0] == '-' && g_ascii_isalpha(word[1]) && g_ascii_isdigit(word[2]))
    g_strv_builder_add_many(words, (const char[]){'-', word[1], '\0'}, word + 2, NULL);
  else
    g_strv_builder_add(words, word);
}

static bool check_args(const Ctl *ctl, GError **error)
{
  const Verb *verb = ctl->verb;

  if (ctl->n_args < verb->min_args || ctl->n_args > verb->max_args)
    return FAIL(error, USAGE, "Usage: oxoctl %s %s (--help lists the flags)", verb->name,
                verb->usage);
  return true;
}

static void warn_of_tiny_times(const Ctl *ctl, const GArray *flags)
{
  for (unsigned i = 0; i < flags->len; i++) {
    const Flag *f = &g_array_index(flags, Flag, i);
    g_autofree char *what = g_strconcat("--", f->name, NULL);

    if (g_strcmp0(f->value, TIME) == 0 && flags_get(ctl, f->name) != NULL)
      duration_warn_if_tiny(what, flags_get(ctl, f->name));
  }
}

bool flags_parse(Ctl *ctl, char **words, GError **error)
{
  g_autofree char *name = g_strconcat("oxoctl ", ctl->verb->name, NULL);
  g_autoptr(GOptionContext) context = g_option_context_new(ctl->verb->usage);
  g_autoptr(GArray) flags = flags_of(ctl->verb);
  g_autofree GOptionEntry *entries = g_new0(GOptionEntry, flags->len + 2);
  g_autofree char **texts = g_new0(char *, flags->len);
  g_autofree gboolean *switches = g_new0(gboolean, flags->len);
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  g_autoptr(GError) cause = NULL;
  g_auto(GStrv) argv = NULL;

  for (; *words != NULL; words++) {
    if (!g_utf8_validate(*words, -1, NULL) && (ctl->verb->args != ARG_FILE || **words == '-'))
      return FAIL(error, USAGE, "'%s' is not UTF-8", *words);
    if (!take_switch(ctl, *words))
      add_word(kept, *words);
  }
  for (unsigned i = 0; i < flags->len; i++) {
    const Flag *f = &g_array_index(flags, Flag, i);

    entries[i] = (GOptionEntry){f->name,
                                f->letter,
                                0,
                                f->value != NULL ? G_OPTION_ARG_FILENAME : G_OPTION_ARG_NONE,
                                f->value != NULL ? (void *) &texts[i] : &switches[i],
                                f->help,
                                f->value};
  }
  entries[flags->len] = (GOptionEntry){G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                       .arg_data = &ctl->args};

  g_set_prgname(name);
  g_option_context_set_summary(context, ctl->verb->summary);
  g_option_context_add_main_entries(context, entries, NULL);
  argv = g_strv_builder_end(kept);
  if (!g_option_context_parse_strv(context, &argv, &cause))
    return FAIL(error, USAGE, "%s: see %s --help", cause->message, name);

  for (unsigned i = 0; i < flags->len; i++) {
    g_autofree char *text = switches[i] ? g_strdup("true") : texts[i];

    if (text != NULL)
      g_hash_table_insert(ctl->flags, (char *) entries[i].long_name,
                          g_strcmp0(entries[i].arg_description, "FILE") == 0
                              ? path_expand_home(text)
                              : g_strdup(text));
  }
  warn_of_tiny_times(ctl, flags);
  ctl->n_args = ctl->args != NULL ? g_strv_length(ctl->args) : 0;
  ctl->json = flags_get(ctl, "json") != NULL;
  return check_args(ctl, error);
}

const char *flags_get(const Ctl *ctl, const char *name)
{
  return g_hash_table_lookup(ctl->flags, name);
}

const char *flags_get_or(const Ctl *ctl, const char *name, const char *fallback)
{
  return flags_get(ctl, name) != NULL ? flags_get(ctl, name) : fallback;
}

bool flags_to_options(const Ctl *ctl, GVariantDict *options, GError **error)
{
  for (size_t i = 0; i < G_N_ELEMENTS(shared); i++) {
    const Flag *f = &shared[i].flag;
    const char *text = flags_get(ctl, f->name);
    uint64_t time;

    if (text == NULL || (shared[i].group & ctl->verb->takes & ALL) == 0)
      continue;
    if (g_strcmp0(f->value, TIME) != 0)
      g_variant_dict_insert(options, f->name, "s", text);
    else if (duration_parse(f->name, text, &time, error))
      g_variant_dict_insert(options, f->name, "t", time);
    else
      return false;
  }
  return true;
}

void flags_claim_error(const Ctl *ctl, GError *error)
{
  g_autofree char *name = g_strndup(error->message, strcspn(error->message, " "));

  if (!g_error_matches(error, G_DBUS_ERROR, G_DBUS_ERROR_INVALID_ARGS) ||
      flags_get(ctl, name) == NULL)
    return;
  g_prefix_error(&error, "--");
  error->domain = CTL_ERROR;
  error->code = EXIT_USAGE;
}
