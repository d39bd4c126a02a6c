/* A plugin's data files: OXO_OPTION_PATH. */
#include "rig.h"

#define MATCH "oxoctl match -n 2 --margin 9000 "

/* kit/ has the plugin and its default file. The working folder has another file. */
static void make_kit(void)
{
  shell(0, "install -D \"$BUILD/tests/reader.so\" kit/reader.so\n"
           "printf default > kit/notes.csv; printf given > other.csv");
}

#define assert_said(words)                                                                         \
  assert_like(shell(0, "oxoctl export last"), "*\"comment\":\"" words "\"*")

static void test_the_default_is_found_beside_the_plugin(void)
{
  make_kit();
  spit("notes.csv", "a decoy");
  shell(0, MATCH "kit/reader.so random");
  assert_said("default");
}

static void test_every_verb_finds_a_file_that_is_given(void)
{
  make_kit();
  shell(0, "rm kit/notes.csv");
  assert_like(shell(0, "oxoctl debug --bot kit/reader.so,notes=other.csv"), "*given*");
  assert_like(shell(0, "oxoctl solve --bot kit/reader.so,notes=other.csv --json"), "*given*");
  shell(0, "oxoctl plugin check kit/reader.so,notes=other.csv -r tictactoe --sandbox");
  shell(0, MATCH "kit/reader.so,notes=other.csv random");
  assert_said("given");
}

static void test_a_missing_file_is_named(void)
{
  make_kit();
  assert_like(shell(1, "rm kit/notes.csv; " MATCH "kit/reader.so random"),
              "*notes: there is no file notes.csv in */kit: put it there, or give notes=./FILE\n");
}

static void test_the_sandbox_shows_it_also_to_the_kept_copy(void)
{
  make_kit();
  shell(0, MATCH "kit/reader.so,notes=./other.csv random --isolation sandbox");
  assert_said("given");

  assert_like(shell(0, "rm kit/reader.so; oxoctl extend 1 --games 4 --json"), "*\"played\":4,*");
  assert_said("given");
}

static void test_it_is_no_part_of_the_name(void)
{
  make_kit();
  shell(0, MATCH "kit/reader.so,notes=./other.csv random");
  assert_property(ROOT "/matches/1", "Players", "['bot:reader', 'bot:random']");
}

static void test_it_tells_two_players_apart(void)
{
  make_kit();
  shell(0, MATCH "kit/reader.so,notes=other.csv kit/reader.so");
  assert_property(ROOT "/matches/1", "Players",
                  "['bot:reader,notes=other.csv', 'bot:reader,notes=notes.csv']");
}

static void test_another_file_makes_another_build(void)
{
  make_kit();
  shell(0,
        MATCH "kit/reader.so random; printf better > kit/notes.csv\n" MATCH "kit/reader.so random");
  assert_like(shell(0, "oxoctl ratings 1 2"), "*bot:reader#2*");
}

static void test_it_is_installed_with_the_plugin(void)
{
  make_kit();
  shell(0, "oxoctl plugin install kit/reader.so; rm -r kit; " MATCH "reader random");
  assert_said("default");
}

static void test_a_stranger_may_not_name_any_file(void)
{
  const char *call =
      IN_FLATPAK "gdbus call -e -d org.oxod.Oxo1 -o " ROOT " -m org.oxod.Oxo1.Manager.NewGame";

  make_kit();
  shell(0, "oxoctl plugin install kit/reader.so");
  assert_like(shell(1, text("%s ann bot:reader,notes=$PWD/other.csv 3 {}", call)),
              "*AccessDenied*");
  shell(0, text("%s ann bot:reader,notes=notes.csv 3 {}", call));
}

static void test_a_league_keeps_it_and_not_the_folder_of_the_command(void)
{
  make_kit();
  spit("diary.txt", "private");
  shell(0, "oxoctl match kit/reader.so,notes=other.csv random --format league --detach");
  assert_text(shell(0, "find state -name other.csv -printf %f -o -name diary.txt -printf %f"),
              "other.csv");
}

static void test_a_folder_is_no_file(void)
{
  make_kit();
  assert_like(shell(1, MATCH "kit/reader.so,notes=./kit random"),
              "*notes: ./kit is no file that can be read\n");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/option-files/the-default-is-found-beside-the-plugin",
           test_the_default_is_found_beside_the_plugin);
  add_test("/option-files/every-verb-finds-a-file-that-is-given",
           test_every_verb_finds_a_file_that_is_given);
  add_test("/option-files/a-missing-file-is-named", test_a_missing_file_is_named);
  add_test("/option-files/the-sandbox-shows-it-also-to-the-kept-copy",
           test_the_sandbox_shows_it_also_to_the_kept_copy);
  add_test("/option-files/it-is-no-part-of-the-name", test_it_is_no_part_of_the_name);
  add_test("/option-files/it-tells-two-players-apart", test_it_tells_two_players_apart);
  add_test("/option-files/another-file-makes-another-build", test_another_file_makes_another_build);
  add_test("/option-files/it-is-installed-with-the-plugin", test_it_is_installed_with_the_plugin);
  add_test("/option-files/a-stranger-may-not-name-any-file", test_a_stranger_may_not_name_any_file);
  add_test("/option-files/a-league-keeps-it-and-not-the-folder-of-the-command",
           test_a_league_keeps_it_and_not_the_folder_of_the_command);
  add_test("/option-files/a-folder-is-no-file", test_a_folder_is_no_file);
  return g_test_run();
}
