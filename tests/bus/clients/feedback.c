/* What one entrant is shown of a match, with --player. */
#include "clients.h"

/* Each of the first two has a secret in its spec, and the second also in its errors. */
static void play_class_match(void)
{
  shell(0, text("mkdir ann-secret bo-secret; cp \"$BUILD/tests/thinker.so\" ann-secret/;"
                "cp \"$BUILD/tests/rogue.so\" bo-secret/;"
                "oxoctl match ann-secret/thinker.so,@name=ann,comment=ann-secret"
                " bo-secret/rogue.so,@name=bo,do=abort,at=3 random -n 2"));
}

typedef struct {
  const char *name, *command;
} Output;

static const Output outputs[] = {
    {"text", "report 1"},
    {"json", "report 1 --json"},
    {"html", "report 1 -f html"},
    {"records", "export --match 1"},
};

static void test_each_has_its_own_secrets_alone(const void *data)
{
  const char *command = ((const Output *) data)->command, *ann, *bo;

  play_class_match();
  ann = shell(0, text("oxoctl %s --player ann", command));
  bo = shell(0, text("oxoctl %s --player bot:bo", command));
  assert_like(ann, "*ann-secret*");
  assert_absent(ann, "bo-secret");
  assert_absent(ann, "last words");
  assert_like(bo, "*last words*");
  assert_absent(bo, "ann-secret");
}

static void test_an_export_has_that_player_s_games_alone(void)
{
  play_class_match();
  assert_text(shell(0, "oxoctl export --match 1 --player random | grep -c bot:random"), "4\n");
  assert_text(shell(0, "oxoctl export --match 1 --player random | wc -l"), "4\n");
}

static void test_a_path_in_another_s_name_is_hidden(void)
{
  shell(0, "oxoctl match random " ROGUE("target=/some/secret") " -n 2");
  assert_like(shell(0, "oxoctl report 1 --player random"), "*bot:rogue#*");
  assert_absent(shell(0, "oxoctl report 1 --player random -f html"), "secret");
}

typedef struct {
  const char *name, *players, *shown;
} Namesakes;

/* The names of two that share a stem have whatever sets them apart. */
static const Namesakes namesakes[] = {
    {"a-folder", "secret/run other/run", "*engine:run#*"},
    {"a-folder-with-a-comma", "secret,,a/run other/run", "*engine:run#*"},
    {"a-variable", "other/run,@name=t,@env=KEY=secret other/run,@name=t", "*engine:t#*"},
    {"an-argument", "other/run,@arg=secret other/run", "*engine:run#*"},
};

static void test_what_tells_namesakes_apart_is_hidden(const void *data)
{
  const Namesakes *row = data;
  const char *shown;

  script_engine("secret", "");
  script_engine("secret,a", "");
  script_engine("other", "");
  shell(0, text("oxoctl match random %s -r gomoku -n 1", row->players));
  assert_like(shell(0, "oxoctl report 1"), "*secret*");
  shown = shell(0, "oxoctl report 1 --player random; oxoctl export --match 1 --player random");
  assert_like(shown, row->shown);
  assert_absent(shown, "secret");
}

static void test_an_unknown_player_is_told_who_played(void)
{
  play_class_match();
  assert_like(shell(1, "oxoctl report 1 --player cy"), "*no player 'cy'. It has:\n  bot:ann\n*");
}

static void test_the_filter_needs_a_player(void)
{
  assert_refused(ROOT, "Manager.ListGames", "{'feedback': <true>}",
                 "InvalidArgs: feedback needs a player");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
    add_case("/feedback/each-has-its-own-secrets-alone", outputs[i].name,
             test_each_has_its_own_secrets_alone, &outputs[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(namesakes); i++)
    add_case("/feedback/what-tells-namesakes-apart-is-hidden", namesakes[i].name,
             test_what_tells_namesakes_apart_is_hidden, &namesakes[i]);
  add_test("/feedback/an-export-has-that-player-s-games-alone",
           test_an_export_has_that_player_s_games_alone);
  add_test("/feedback/a-path-in-another-s-name-is-hidden", test_a_path_in_another_s_name_is_hidden);
  add_test("/feedback/an-unknown-player-is-told-who-played",
           test_an_unknown_player_is_told_who_played);
  add_test("/feedback/the-filter-needs-a-player", test_the_filter_needs_a_player);
  return g_test_run();
}
