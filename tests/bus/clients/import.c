/* oxoctl import of archives, and typed moves wherever oxoctl takes them. */
#include "clients.h"

#define GBK_GAME "printf '(;PB[黑方]RE[B+R];B[hh])' | iconv -t GBK > game"
#define MANY 5000 /* games: more than two parts of an archive */

static void test_a_guessed_encoding_is_named_with_its_flag(void)
{
  assert_text(shell(0, GBK_GAME "; oxoctl import game"),
              "Warning: game was read as GB18030, which is a guess. If its names look wrong, "
              "import it with --encoding\n"
              "game: game 1, 15x15,k=5, 黑方 won as X (resigned)\n");
}

static void test_a_given_encoding_is_taken_in_silence(void)
{
  assert_text(shell(0, GBK_GAME "; oxoctl import game --encoding cp1251"),
              "game: game 1, 15x15,k=5, єЪ·Ѕ won as X (resigned)\n");
}

static void test_a_message_carries_a_character_for_each_byte(void)
{
  call(ROOT, "Manager.Import", "'(;PB[ºÚ·½])', {'encoding': <'gbk'>}");
  call(ROOT, "Manager.Import", "'(;PB[白方])', {'encoding': <'gbk'>}");
  assert_property(ROOT "/games/1", "PlayerX", "黑方");
  assert_property(ROOT "/games/2", "PlayerX", "白方");
}

static void write_archive_with_a_bad_end(void)
{
  spit("games", text("%s{\"rules\":\"3\",\"moves\":\"z9\"}\n%s", json_games(MANY), json_games(1)));
}

static void test_a_bad_game_late_in_an_archive_leaves_none(void)
{
  write_archive_with_a_bad_end();
  assert_like(shell(1, "oxoctl import games"), "*oxoctl: games:5001: Move 1: *");
  assert_reply(ROOT, "Manager.ListGames", "{}", "[]");
  assert_signals("* GameAdded *", 0);
}

static void test_skip_bad_keeps_the_good_games_and_lists_the_rest(void)
{
  write_archive_with_a_bad_end();
  assert_text(shell(0, "oxoctl import --skip-bad games 2>errors"),
              "games: 5001 games, and 1 skipped\n");
  assert_like(slurp("errors"), "*Skipped games:5001: Move 1: *\n");
  assert_property(ROOT "/games/5001", "PlayerX", "p0");
}

static void test_only_a_file_may_skip_games(void)
{
  assert_refused(ROOT, "Manager.Import", "'h8', {'skip-bad': <true>}",
                 "InvalidArgs: Unknown option 'skip-bad'*");
}

static void test_json_lists_every_game_of_every_file(void)
{
  spit("games", json_games(30));
  assert_text(shell(0, "oxoctl import --json games games"
                       " | python3 -c 'import json, sys; print(len(json.load(sys.stdin)))'"),
              "60\n");
}

static void test_a_folder_is_summed_up_with_its_notes(void)
{
  shell(0, "mkdir -p year/round && ln -s .. year/round/back && echo 1. a 2187 > year/table.txt\n"
           "echo '(;RE[0];B[hh])' > year/round/9.sgf && echo '(;B[hh])' > year/round/10.SGF");
  assert_text(shell(0, "oxoctl import year"),
              "year/round/10.SGF: game 2, 15x15,k=5, aborted. The game stops with no result.\n"
              "year: 2 games\n");
}

static void test_gzip_is_unpacked_even_from_a_pipe(void)
{
  assert_like(shell(0, "{ echo h8 i9 1-0 | gzip; echo h8 i9 0-1 | gzip; } | oxoctl import -"),
              "-: game 1, *won as X*\n-: game 2, *won as O*");
}

static void test_an_import_whose_caller_leaves_stores_nothing(void)
{
  rig_go_deaf();
  spit("games", json_games(SLOW_SIZE(200000)));
  spit("leave.py",
       "import os\n"
       "from gi.repository import Gio, GLib\n"
       "bus = Gio.bus_get_sync(Gio.BusType.SESSION)\n"
       "def leave(*signal):\n"
       "    print(*signal[5].unpack()[1:], flush=True)\n"
       "    os._exit(0)\n"
       "bus.signal_subscribe(None, None, 'Importing', None, None, 0, leave)\n"
       "bus.call_with_unix_fd_list('org.oxod.Oxo1', '" ROOT "', 'org.oxod.Oxo1.Manager',\n"
       "    'ImportFile', GLib.Variant('(ha{sv})', (0, {})), None, 0, -1,\n"
       "    Gio.UnixFDList.new_from_array([0]), None, lambda *reply: os._exit(1))\n"
       "GLib.MainLoop().run()\n");
  assert_text(shell(0, "/usr/bin/python3 leave.py < games"),
              text("%zu 2048\n", strlen(slurp("games"))));
  /* Imports take turns, so this one ends after that one has. */
  call(ROOT, "Manager.Import", "'h8', {}");
  g_assert_cmpuint(g_variant_n_children(call(ROOT, "Manager.ListGames", "{}")), ==, 1);
}

static void test_every_verb_takes_columns_as_digits(void)
{
  assert_like(shell(0, "oxoctl new a b -r connect4 --moves 4453 > /dev/null; oxoctl export last"),
              "*\"moves\":\"d6 d5 e6 c6\"*");
  assert_like(shell(0, "oxoctl solve connect4 445566"), "win for the side to move, with *");
  spit("book", "ddec\n");
  assert_like(shell(0, "oxoctl match random random -r connect4 -n 2 --openings book >/dev/null\n"
                       "oxoctl export 1/1"),
              "*\"moves\":\"d6 d5 e6 c6 *");
}

static void test_openings_may_have_move_numbers(void)
{
  spit("book", "1. H8，I9 2. J10\n");
  assert_like(shell(0, "oxoctl match random random -r gomoku -n 2 --openings book >/dev/null\n"
                       "oxoctl export last"),
              "*\"moves\":\"h8 i9 j10 *");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/import/a-guessed-encoding-is-named-with-its-flag",
           test_a_guessed_encoding_is_named_with_its_flag);
  add_test("/import/a-given-encoding-is-taken-in-silence",
           test_a_given_encoding_is_taken_in_silence);
  add_test("/import/a-message-carries-a-character-for-each-byte",
           test_a_message_carries_a_character_for_each_byte);
  add_test("/import/a-bad-game-late-in-an-archive-leaves-none",
           test_a_bad_game_late_in_an_archive_leaves_none);
  add_test("/import/skip-bad-keeps-the-good-games-and-lists-the-rest",
           test_skip_bad_keeps_the_good_games_and_lists_the_rest);
  add_test("/import/only-a-file-may-skip-games", test_only_a_file_may_skip_games);
  add_test("/import/json-lists-every-game-of-every-file", test_json_lists_every_game_of_every_file);
  add_test("/import/a-folder-is-summed-up-with-its-notes",
           test_a_folder_is_summed_up_with_its_notes);
  add_test("/import/gzip-is-unpacked-even-from-a-pipe", test_gzip_is_unpacked_even_from_a_pipe);
  add_test("/import/an-import-whose-caller-leaves-stores-nothing",
           test_an_import_whose_caller_leaves_stores_nothing);
  add_test("/import/every-verb-takes-columns-as-digits", test_every_verb_takes_columns_as_digits);
  add_test("/import/openings-may-have-move-numbers", test_openings_may_have_move_numbers);
  return g_test_run();
}
