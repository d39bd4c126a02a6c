/* The manual, the completions and the example clients say what the product does. */
#include "rig.h"

#define N_VERBS 38

/* Each defines `offer`, a shell function that prints what could follow the words it is given. */
static const struct {
  const char *name, *offer;
} shells[] = {
    {"bash", ". \"$SOURCE/data/completions/oxoctl\"\n"
             "offer() {\n"
             "  COMP_LINE=\"oxoctl $1\"\n"
             "  COMP_POINT=${#COMP_LINE}\n"
             "  _oxoctl\n"
             "  printf '%s\\n' \"${COMPREPLY[@]}\"\n"
             "}\n"},
    {"fish", "offer() {\n"
             "  fish --no-config -c 'source $SOURCE/data/completions/oxoctl.fish\n"
             "    complete -C \"oxoctl $argv\"' -- \"$1\"\n"
             "}\n"},
    {"zsh", "offer() {\n"
            "  zsh -fc 'compadd() { shift; print -l -- $@ }\n"
            "    _files() { : }\n"
            "    words=(oxoctl \"${(@s: :)1}\")\n"
            "    CURRENT=$#words\n"
            "    f() { . $SOURCE/data/completions/_oxoctl }\n"
            "    f' zsh \"$1\"\n"
            "}\n"},
};

/* The first group of each match of a pattern in a command's output. */
static GStrv find_all(const char *command, const char *pattern)
{
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GStrvBuilder) found = g_strv_builder_new();
  g_autoptr(GMatchInfo) match = NULL;

  g_regex_match(regex, shell(0, command), 0, &match);
  for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
    g_autofree char *word = g_match_info_fetch(match, 1);

    g_strv_builder_add(found, word);
  }
  return g_strv_builder_end(found);
}

static GStrv list_verbs(void)
{
  GStrv verbs = find_all("oxoctl --help", "^  ([a-z]+)");

  g_assert_cmpuint(g_strv_length(verbs), ==, N_VERBS);
  return verbs;
}

static GStrv list_flags(const char *verb)
{
  return find_all(text("oxoctl %s --help", verb), "^  (?:-., )?(?!--help)(--[a-z0-9-]+)");
}

static void assert_offers(const char *offer, const char *typed, const char *const *wanted)
{
  const char *offered = text("\n%s", shell(0, text("set +e\n%s\noffer '%s'", offer, typed)));

  for (; *wanted != NULL; wanted++)
    if (strstr(offered, text("\n%s\n", *wanted)) == NULL)
      FAIL("wanted %s after 'oxoctl %s', and got:%s", *wanted, typed, offered);
}

static void test_completion_offers_every_verb_and_flag(const void *offer)
{
  g_auto(GStrv) verbs = list_verbs();

  assert_offers(offer, "", (const char *const *) verbs);
  for (char **verb = verbs; *verb != NULL; verb++) {
    g_auto(GStrv) flags = list_flags(*verb);

    if (flags[0] != NULL)
      assert_offers(offer, text("%s --", *verb), (const char *const *) flags);
  }
}

static void test_completion_offers_bots_and_games(const void *offer)
{
  new_game("a", "b", "", "");
  assert_offers(offer, "match ", (const char *[]){"greedy", "best", NULL});
  assert_offers(offer, "show ", (const char *[]){"1", "last", NULL});
}

static void test_the_man_page_has_every_verb_and_flag(void)
{
  g_auto(GStrv) verbs = list_verbs();

  for (char **verb = verbs; *verb != NULL; verb++) {
    const char *section = shell(
        0, text("sed -n 's/\\\\//g; /^.SS &oxoctl %s\\b/,/^.SS/p' \"$BUILD/oxoctl.1\"", *verb));
    g_auto(GStrv) flags = list_flags(*verb);

    assert_like(section, text(".SS &oxoctl %s*", *verb));
    for (char **flag = flags; *flag != NULL; flag++)
      assert_like(section, text("*%s*", *flag));
  }
}

static void test_the_reference_is_what_the_xml_gives(void)
{
  shell(0, "cd \"$SOURCE\"\n"
           "data/manual.py dbus data | diff - docs/dbus.md");
}

static void test_the_reference_has_only_members(void)
{
  const char *in_xml =
      shell(0, "grep -hoP '<(method|signal) name=\"\\K\\w+' \"$SOURCE\"/data/*.xml | sort");

  assert_text(shell(0, "grep -oP '^### (signal )?`\\K[^(]+' \"$SOURCE/docs/dbus.md\" | sort"),
              in_xml);
}

static void test_the_architecture_page_names_real_files(void)
{
  g_auto(GStrv) paths = find_all("cat \"$SOURCE/docs/architecture.md\"", "`([a-z]+/[\\w./-]+)`");

  g_assert_cmpuint(g_strv_length(paths), >, 50);
  for (char **path = paths; *path != NULL; path++)
    if (!g_file_test(source(*path), G_FILE_TEST_EXISTS) &&
        !g_file_test(source(text("daemon/%s", *path)), G_FILE_TEST_EXISTS))
      FAIL("docs/architecture.md names %s, which is not there", *path);
}

static void test_the_architecture_page_names_real_functions(void)
{
  g_auto(GStrv) names = find_all("cat \"$SOURCE/docs/architecture.md\"", "`(\\w+[([])[])]`");

  g_assert_nonnull(names[0]);
  for (char **name = names; *name != NULL; name++)
    shell(0, text("grep -rqF ' %s' \"$SOURCE/daemon\" \"$SOURCE/clients\"", *name));
}

static void test_a_page_s_examples_run(const void *page)
{
  shell(0, text("cp \"$SOURCE/clients/examples/engine.py\" .\n"
                "PKG_CONFIG_PATH=\"$BUILD/include\" \"$SOURCE/tests/run-page.py\" \"$SOURCE/%s\"",
                (const char *) page));
}

static void test_an_example_with_other_output_fails(void)
{
  spit("page.md", "```console\n$ echo one two\none …\n$ echo three\nfour\n```\n");
  assert_like(shell(1, "\"$SOURCE/tests/run-page.py\" page.md 2>/dev/null"),
              "The page says that `echo three` prints\nfour\nbut it printed\nthree\n\n");
}

static const char *example(const char *name)
{
  return text("'%s/%s'", source("clients/examples"), name);
}

static void test_the_demo_shows_a_game_a_match_and_scores(void)
{
  assert_like(shell(0, example("demo.sh")), "*Game.Play 0 0*GameOver ('*bot:perfect*Rating*alice*");
}

static void test_busctl_plays_a_game(void)
{
  assert_like(shell(0, example("game-busctl.sh")), "*as 3 *");
  assert_property(ROOT "/games/1", "Winner", "O");
}

static void test_gdbus_plays_a_game(void)
{
  assert_like(shell(0, example("game-gdbus.sh")), "*'winner': <'X'>*");
}

static void test_the_player_joins_and_plays_to_the_end(void)
{
  const char *game = new_game("bot:threat", "", "9,k=5", "'move-time': <5>, 'margin': <9000>");

  assert_text(shell(0, text("%s 1", example("player.js"))), "won\n");
  assert_property(game, "PlayerO", "gjs");
  assert_property(game, "Winner", "X");
}

static void test_the_watcher_gets_missed_and_new_results_once(void)
{
  g_autoptr(GSubprocess) watcher = NULL;

  play(new_game("seen", "o", "1", ""), "a1");
  play(new_game("missed", "o", "1", ""), "a1");
  spit("place", "1");
  watcher = spawn_shell(text("exec /usr/bin/python3 %s place > results", example("watcher.py")));
  UNTIL(*slurp("results") != '\0');
  play(new_game("new", "o", "1", ""), "a1");
  UNTIL(strstr(slurp("results"), "new") != NULL);

  assert_text(slurp("results"), "2 missed o X\n3 new o X\n");
  g_subprocess_force_exit(watcher);
  g_subprocess_wait(watcher, NULL, NULL);
}

int main(int argc, char **argv)
{
  static const char *const pages[] = {"README.md",
                                      "docs/playing.md",
                                      "docs/matches.md",
                                      "docs/events.md",
                                      "docs/ratings.md",
                                      "docs/reports.md",
                                      "docs/improving.md",
                                      "docs/servers.md",
                                      "docs/bots.md",
                                      "docs/engines.md",
                                      "docs/files.md",
                                      "docs/writing-bots.md",
                                      "docs/writing-games.md",
                                      "docs/writing-listeners.md"};

  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(shells); i++) {
    add_case("/completion/offers-every-verb-and-flag", shells[i].name,
             test_completion_offers_every_verb_and_flag, shells[i].offer);
    add_case("/completion/offers-bots-and-games", shells[i].name,
             test_completion_offers_bots_and_games, shells[i].offer);
  }
  add_bare_test("/manual/the-man-page-has-every-verb-and-flag",
                test_the_man_page_has_every_verb_and_flag);
  add_bare_test("/manual/the-reference-is-what-the-xml-gives",
                test_the_reference_is_what_the_xml_gives);
  add_bare_test("/manual/the-reference-has-only-members", test_the_reference_has_only_members);
  add_bare_test("/manual/the-architecture-page-names-real-files",
                test_the_architecture_page_names_real_files);
  add_bare_test("/manual/the-architecture-page-names-real-functions",
                test_the_architecture_page_names_real_functions);
  add_bare_test("/manual/an-example-with-other-output-fails",
                test_an_example_with_other_output_fails);
  for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
    add_case("/manual/examples-run-and-print-what-is-shown", pages[i], test_a_page_s_examples_run,
             pages[i]);
  add_test("/example/the-demo-shows-a-game-a-match-and-scores",
           test_the_demo_shows_a_game_a_match_and_scores);
  add_test("/example/busctl-plays-a-game", test_busctl_plays_a_game);
  add_test("/example/gdbus-plays-a-game", test_gdbus_plays_a_game);
  add_test("/example/the-player-joins-and-plays-to-the-end",
           test_the_player_joins_and_plays_to_the_end);
  add_test("/example/the-watcher-gets-missed-and-new-results-once",
           test_the_watcher_gets_missed_and_new_results_once);
  return g_test_run();
}
