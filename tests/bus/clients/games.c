#include "rig.h"

#define CC "cc -shared -fPIC -I\"$SOURCE/include\""

static void test_game(void)
{
  assert_like(
      shell(0, "oxoctl new ann bo --moves 'a1 b1'"),
      "Game 1: ann (X) against bo (O), 3x3,k=3\n     a  b  c\n  1  X (O) .\n*ann to move as X\n");
  assert_like(shell(1, "oxoctl move 1 a1"), "oxoctl: a1 * is taken*");
  assert_like(
      shell(
          0,
          "oxoctl move 1 B2; oxoctl undo last; oxoctl move 1 b2; oxoctl move 1 c1; oxoctl hint 1"),
      "*\nc3\n");
  assert_like(shell(0, "oxoctl move 1 c3"),
              "*  1 [X] O  O\n  2  . [X] .\n  3  .  . [X]\nMove 5 was c3; ann won as X (line)\n");
  assert_like(shell(0, "oxoctl show 1 --json"),
              "{\"id\":1,*\"seed\":\"*\"board\":[\"XOO\",\".X.\",\"..X\"]*}\n");
  assert_like(shell(0, "oxoctl replay 1"), "1. X a1\n*4. O c1\n*won*");
  assert_like(shell(0, "oxoctl analyze 1"),
              "*2  O     b1    draw    loss   ?? threw away a draw, which b2 kept\n*");
  assert_like(shell(0, "oxoctl solve 4x3,k=3 b2"), "loss for the side to move*");
  assert_like(shell(0, "oxoctl new cy bot:greedy -r connect4 --no-rated -t 2s; oxoctl move 2 4; "
                       "oxoctl resign 2"),
              "*Move 2 was *bot:greedy won as O (resigned)\n");
  assert_like(shell(0, "oxoctl games --player ann; oxoctl scores ann bo; oxoctl scores --json"),
              "Id*\n 1 *ann won*\nann: 1 won, 0 lost*\n[{\"name\":\"ann\"*");
  assert_like(shell(0, "printf 'zz9\\nhint\\nb2\\nundo\\nresign\\n' | oxoctl play random"),
              "*off the board*Hint: *Move 2 was *resigned*");
  assert_like(shell(0, "oxoctl new a b; oxoctl abort last; oxoctl delete --game last; oxoctl prune "
                       "--older-than 1h; oxoctl prune --older-than 0"),
              "*Deleted 0 games*Deleted 3 games*");
}

static void test_statuses(void)
{
  static const char *const wrong[] = {"",
                                      "dance",
                                      "move 1",
                                      "show one",
                                      "new --colour",
                                      "match a b -t soon",
                                      "--private match random greedy -n abc",
                                      "--private match random greedy --isolation zz",
                                      "--private match random greedy -n 1.000",
                                      "match a b -o results.csv",
                                      "export 1 -o game.png",
                                      "export 1 -f sgf --json",
                                      "prune --older-than 30",
                                      "report 1 -f pdf"};

  for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
    shell(2, text("oxoctl %s", wrong[i]));
  assert_like(shell(3, "DBUS_SESSION_BUS_ADDRESS=unix:path=none oxoctl games"),
              "*no session bus*--private*");
  assert_like(shell(3, "oxoctl games"), "*not answering*");
  install_plugin("witness", "witness");
  assert_like(shell(0, "export DBUS_SESSION_BUS_ADDRESS=unix:path=none; oxoctl --private=kept "
                       "match random greedy -n10\n"
                       "oxoctl --private=kept matches; ls kept; oxoctl --private matches --json"),
              "*finished  10/10*logger\noxod.db*scoreboard\n[]\n");
}

static void test_colour(void)
{
  const char *command = "script -qec 'oxoctl show 1' /dev/null </dev/null";

  shell(0, "oxoctl new a b --moves a1");
  g_assert_nonnull(strstr(shell(0, text("TERM=xterm %s", command)), "\033[1;34m(X)"));
  g_assert_null(strchr(shell(0, text("TERM=xterm NO_COLOR=1 %s; oxoctl show 1", command)), '\033'));
  assert_like(shell(0, "TERM=xterm script -qec 'oxoctl match random mcts -t 20ms --margin 9s -n 4 "
                       "-r connect4' /dev/null </dev/null"),
              "*░*games/s*Wins-losses-draws*");
}

static void test_watch(void)
{
  g_autoptr(GSubprocess) watch = spawn_shell("exec oxoctl watch > >(exec cat > lines) 2>ready");
  const char *game;

  UNTIL(*slurp("ready") != '\0');
  play(game = new_game("a", "b", "2", ""), "a1");
  UNTIL(g_str_equal(slurp("lines"), "game 1: new\ngame 1: 1. X a1\n"));
  rig_kill(SIGTERM);
  shell(0, "oxoctl --private=state/oxod resign 1 O");
  rig_start();
  play(game = new_game("a", "b", "1", ""), "a1");
  UNTIL(strstr(slurp("lines"), "game 2: a against b: a won") != NULL);
  assert_like(shell(0, "grep -c 'game 1: a against b: a won as X (resigned)' lines"), "1\n");
  assert_like(shell(0, "oxoctl watch 2 --json"), "*\"event\":\"GameOver\"*");
  g_subprocess_send_signal(watch, SIGINT);
  g_assert_true(g_subprocess_wait_check(watch, NULL, NULL));
}

static void test_interrupt(void)
{
  g_autoptr(GSubprocess) match =
      spawn_shell("exec timeout 600 oxoctl match random greedy -n 0 -o all >out 2>&1");

  UNTIL(count_signals("*/matches/1 PropertiesChanged *Played*") > 0);
  g_subprocess_send_signal(match, SIGINT);
  g_subprocess_wait(match, NULL, NULL);
  assert_like(slurp("out"), "*Match 1 is paused.\nTo go on: oxoctl resume 1 --output 'all'\n");
  assert_like(shell(1, "oxoctl resume 1 -d; oxoctl follow 1 -o all & until ls all.* 2>&-; do :; "
                       "done; kill $!; wait $!"),
              "*Interrupted*");
  call(ROOT "/matches/1", "Match.Pause", "");
  assert_like(shell(1, "oxoctl resume 1 -d; oxoctl pause 1; oxoctl cancel 1; oxoctl follow 1"),
              "*Match 1 is cancelled\n");
  assert_like(shell(0, "oxoctl delete 1; oxoctl follow \"$(oxoctl match random greedy --detach)\""),
              "Match 2: finished after 100 games*");
}

static void test_reports(void)
{
  shell(0, "oxoctl match \"$BUILD/tests/rogue.so,@name=<b>\\\"&,do=abort,at=6\" random --sprt-elo0 "
           "0 --sprt-elo1 100 --seed 1");
  assert_like(shell(0, "oxoctl report 1"),
              "*pairs scoring 0 to 2 [*H0 accepted*crash*Forfeit in game *SIGABRT*\nTo list all *");
  shell(0, "oxoctl report 1 -o r.TXT; oxoctl report 1 | cmp - r.TXT; oxoctl export 1 -o G.SGF; "
           "grep -q '^(;' G.SGF");
  assert_like(shell(0, "oxoctl report 1 -f csv"), "rank,name,*\n2,\"bot:<b>\"\"&\",*");
  shell(0, "oxoctl report 1 --json | python3 -m json.tool; oxoctl report 1 -o page.html; ! grep -q "
           "'bot:<b>' page.html");
  assert_like(slurp("page.html"), "*bot:&lt;b&gt;*<circle*<polyline*Cross table*last words*");
  shell(0, "oxoctl export 1 -o game.svg; python3 -c 'import xml.dom.minidom as x; "
           "x.parse(\"game.svg\")'");
}

static void test_files(void)
{
  static const char *const savings[] = {"cat",
                                        "sed 's/$/\\r/'",
                                        "iconv -t UTF-16",
                                        "iconv -t UTF-16BE",
                                        "iconv -t WINDOWS-1252",
                                        "{ printf '\\357\\273\\277'; cat; }",
                                        "tr '\\n' '\\r'",
                                        "sed 's/^/  /; G' | head -c -2"};

  spit("game", "# Saved on Sunday\nPiskvorky 15x15, 11:11, 0\n8,8,0\n9,9,4\nZoë\nbo\n-1\n");
  spit("openings", "Good openings\n0,0, 1,1 # the diagonal\n\nH8I8\n");
  for (size_t i = 0; i < G_N_ELEMENTS(savings); i++) {
    shell(0, text("for f in game openings; do cat $f | %s > $f.saved; done", savings[i]));
    assert_like(shell(0, "oxoctl import game.saved --json"),
                "[{*\"x\":\"Zoë\",\"o\":\"bo\"*\"h8 i9\"*");
    assert_like(shell(0, "oxoctl match random random -r gomoku -n 4 --openings openings.saved "
                         ">/dev/null; oxoctl export --match last"),
                "*\"h8 i9 *\"h8 i9 *\"h8 i8 *\"h8 i8 *");
  }
  spit("bad", "h8\n# twice\nh8h8\n");
  assert_like(shell(1, "oxoctl match random random -r gomoku --openings bad"),
              "oxoctl: bad:3: Move 2: h8*");
  assert_like(shell(1, "printf '(;B[aa]\\n;B[bb])' > bad; oxoctl import bad nothing game"),
              "*bad:2: Move 2*nothing: No such*");
  assert_like(shell(0, "oxoctl export --match 1 -f sgf | oxoctl import - | wc -l"), "4\n");
}

static void test_slips(void)
{
  static const char *const cases[][2] = {
      {"oxoctl new ann perfect -r connect4 --moves 'd d d d d d'", "Note: *write bot:perfect*"},
      {"! oxoctl move 1 4", "*Column d is full*"},
      {"! oxoctl move 1 8", "*from a to g, or on the bus from 0 to 6\n"},
      {"oxoctl scores nobody", "*Names are as `oxoctl scores` lists them*"},
      {"! oxoctl match random greedy --memory 1G", "*--memory must be a whole number of MiB*"},
      {"! oxoctl plugin check engine:timed", "*oxod.conf:3: *whole number of ms*"},
      {"! oxoctl debug --bot engine:moved", "*oxod.conf:5: cmd: *keys are path, args*"},
      {"mkdir a; cp $BUILD/tests/engine a/bot\n"
       "HOME=$PWD oxoctl --private=~/kept match engine:~/a/bot random -r gomoku -n 2; test -d kept",
       "*finished after 2 games*"},
      {"oxoctl match random greedy $BUILD/tests/rogue.so,do=exit,when=open --exclude-bad-bots -n "
       "2\n"
       "oxoctl report last -f csv",
       "*\n,\"bot:rogue*\",0,0,0,0,,,\n"}};

  settings("[engine timed]\npath = /bin/true\nmove-time = 50ms\n[engine moved]\ncmd = /bin/true");
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_like(shell(0, cases[i][0]), cases[i][1]);
}

static void test_shards(void)
{
  const char *match = "oxoctl --private match random greedy mcts,playouts=9 -r connect4 -n 31 "
                      "--seed 5 --random-plies 2 --openings book";
  const char *strip =
      "sed -E 's/\"(id|sequence|started|ended|match)\":[0-9]+,//g; s/,\"times\":[^]]*]//'";

  spit("book", "d\nc e\n");
  shell(0, text("parallel --will-cite %s --shard {}/4 --output {}.shard ::: 1 2 3 4; %s --seed 6 "
                "--shard 2/4 -o foreign",
                match, match));
  shell(0, "id=$(oxoctl match random greedy mcts,playouts=9 -r connect4 -n 31 --seed 5 "
           "--random-plies 2 --openings book --shard 2/4 -d)\n"
           "oxoctl follow $id -o 2.shard; oxoctl delete $id");
  assert_like(shell(1, "oxoctl merge 1.shard 1.shard foreign 4.shard"),
              "*1/4 is repeated*foreign is foreign*seed*2/4 is missing*3/4 is missing\n");
  assert_like(shell(1, "head -c -9 3.shard > torn; oxoctl merge 1.shard 2.shard torn 4.shard"),
              "*torn holds*");
  assert_like(shell(1, "sed '2s/\"seed\":\"./\"seed\":\"/' 3.shard > forged; oxoctl merge 1.shard "
                       "2.shard forged 4.shard"),
              "*forged: Game *");
  shell(0, text("oxoctl merge 4.shard 2.shard 1.shard 3.shard --json | %s > merged; oxoctl export "
                "--match last | %s >> merged\n"
                "%s --json -o all | %s > whole; tail -n +2 all | %s >> whole; diff merged whole",
                strip, strip, match, strip, strip));
}

static void test_check(void)
{
  static const char *const defects[][2] = {{"segfault", "legal moves*SIGSEGV"},
                                           {"abort", "legal moves"},
                                           {"exit", "legal moves"},
                                           {"loop", "legal moves*no move after"},
                                           {"recurse", "legal moves"},
                                           {"allocate,@memory=200", "legal moves*MiB"},
                                           {"close", "legal moves"},
                                           {"garble", "legal moves*UTF-8"},
                                           {"taken,at=20", "nearly full"},
                                           {"waver", "the same moves"},
                                           {"leak", "growing memory"},
                                           {"loop,when=close", "stopping"}};

  for (size_t i = 0; i < G_N_ELEMENTS(defects); i++)
    assert_like(
        shell(1, text("oxoctl plugin check -r 5 \"$BUILD/tests/rogue.so,do=%s\"", defects[i][0])),
        text("*FAIL  %s*position: *repeat: oxoctl debug --bot*", defects[i][1]));
  assert_like(shell(1, "oxoctl plugin check \"$BUILD/tests/wrong-abi.so\" --json"),
              "*\"passed\":false*ABI*");
  shell(0, "oxoctl plugin check \"$BUILD/tests/engine\" -r gomoku; oxoctl plugin check "
           "\"$BUILD/plugins/logger.so\"");
  assert_like(
      shell(1, "oxoctl plugin new dud --listener; sed -i 's/^  return fflush/  *(volatile char *) "
               "0 = 0; &/' dud/dud.c\n" CC " dud/dud.c -o dud.so; oxoctl plugin check dud.so"),
      "*FAIL  games: it *");
}

static void test_debug(void)
{
  finish_game(new_game("bot:random", rogue("do=taken,at=3"), "4", ""));
  assert_like(shell(1, "oxoctl debug 1"),
              "*after '* * *'\nIt fails: it played *, which is taken\n");
  assert_like(shell(0, "oxoctl debug 1 --bot greedy --wrapper 'env -v' 2>&1"),
              "*oxod-runner*It plays *");
  finish_game(new_game(engine("far"), "a", "gomoku", ""));
  assert_like(shell(1, "oxoctl debug 2 --wrapper env"), "*< BEGIN\n*> 99,99\n*");

  shell(0, "oxoctl plugin new spill; sed -i 's/^  answer->move = turn->legal.0.;/&char b[4]; "
           "b[turn->n_legal] = 1; puts(b);/' spill/spill.c\n" CC
           " -g -fsanitize=address spill/spill.c -o spill.so; oxoctl match ./spill.so random -n 1");
  assert_like(shell(0, "oxoctl show 3"), "*AddressSanitizer: stack-buffer-overflow*");
  assert_like(shell(1, "oxoctl debug 3"), "*Asking *stack-buffer-overflow*");
}

static void test_cplusplus(void)
{
  shell(0,
        "c++ -shared -fPIC -I\"$SOURCE/include\" \"$SOURCE/tests/abi/bot.cc\" -o bot.so; oxoctl "
        "plugin check bot.so -r connect4\n"
        "oxoctl plugin install bot.so; oxoctl match plus random -n 2; oxoctl plugin remove plus");
  assert_like(shell(0, "oxoctl plugin install bot.so --json; oxoctl plugin remove plus --json"),
              "{\"name\":\"plus\",\"path\":\"/*/plus.so\"}\n{\"name\":\"plus\",*}\n");
  assert_like(shell(1, "oxoctl match plus random"), "*no bot 'plus'*");
}

static void screen(const char *keys, const char *pattern)
{
  const char *shown;

  shell(0, text("tmux -S tmux %s", keys));
  for (int64_t since = g_get_monotonic_time();
       !g_pattern_match_simple(pattern, shown = shell(0, "tmux -S tmux capture-pane -p"));)
    if (!keep_waiting(since))
      assert_like(shown, pattern);
}

static void test_terminal(void)
{
  screen("-f /dev/null new -d -x 80 -y 24 'export TERM=screen; stty -g > before; oxoctl play ann "
         "bo; stty -g > after; oxoctl play -r gomoku greedy; cat'",
         "*ann to move*");
  screen("send-keys Up Left Enter", "*1 (X)*bo to move*");
  screen("send-keys Enter", "*a1*is taken*");
  screen("send-keys -l $'\\e[M 0(\\e[M#0('", "*3  .    .   (O)*");
  screen("send-keys u h", "*Hint: *");
  screen("resize-window -x 14 -y 10", "*1 (X) .  .*");
  screen("send-keys r r", "*ann won*");
  screen("resize-window -x 80 -y 24 \\; send-keys q", "*15x15*");
  g_assert_cmpstr(slurp("before"), ==, slurp("after"));
  screen("send-keys Space", "*(O)*");
  shell(0, "tmux -S tmux send-keys q");
  screen("send-keys ''", "*Move 2 was*");
  shell(0, "tmux -S tmux kill-server");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/oxoctl/plays-and-shows-games", test_game);
  add_bare_test("/oxoctl/exit-statuses-and-private", test_statuses);
  add_test("/oxoctl/colour-is-for-terminals", test_colour);
  add_test("/oxoctl/watch-flushes-and-outlives-the-daemon", test_watch);
  add_test("/oxoctl/ctrl-c-pauses-a-match", test_interrupt);
  add_test("/oxoctl/reports-keep-names-as-text", test_reports);
  add_test("/oxoctl/reads-files-as-people-save-them", test_files);
  add_test("/oxoctl/common-slips-get-their-remedy", test_slips);
  add_test("/oxoctl/merged-shards-equal-the-whole-match", test_shards);
  add_bare_test("/oxoctl/plugin-check-catches-each-defect", test_check);
  add_test("/oxoctl/debug-repeats-a-forfeit", test_debug);
  add_test("/oxoctl/a-c++-bot-passes-and-installs", test_cplusplus);
  add_test("/oxoctl/plays-in-a-real-terminal", test_terminal);
  return g_test_run();
}
