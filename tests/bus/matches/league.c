/* A league's life, and its own copies of its entrants. */
#include "matches.h"

#include <signal.h>

#define MATCH ROOT "/matches/1"
#define LEAGUE "'format': <'league'>, 'seed': <1>, 'move-time': <0>, 'precision': <%u>"
#define BOARD "6x6,k=5"
#define COPIES "state/oxod/entrants.d"

static GVariant *enter(const char *spec)
{
  call(MATCH, "Match.AddPlayer", text("'%s'", spec));
  return finish_match(MATCH);
}

static void restart(void)
{
  rig_stop(SIGTERM);
  rig_start();
}

/* Each time that it starts, it notes its own version and that of a file beside it. */
static const char *build_engine(unsigned version)
{
  const char *spec =
      script_engine("e", text("echo %u $(cat nets/net) >> %s/starts", version, rig.folder));

  shell(0, text("mkdir -p e/nets && echo net%u > e/nets/net", version));
  return spec;
}

static const char *versions_started(void)
{
  return shell(0, "sort -u starts; rm starts");
}

static void start_league(const char *entrant)
{
  run_match(text("bot:random | %s", entrant), BOARD, text(LEAGUE, 200));
}

static void assert_within(GVariant *report, double precision)
{
  GVariant *standings = entry(report, "standings");

  assert_field(report, "state", "finished");
  assert_field(report, "total", field(report, "played"));
  for (size_t i = 0; i < g_variant_n_children(standings); i++)
    g_assert_cmpfloat(double_of(item(standings, i), "rating-error"), <=, precision);
}

static void test_it_rests_and_a_newcomer_wakes_it(void)
{
  GVariant *report = run_match("bot:mcts,playouts=2 | bot:mcts,playouts=8 | bot:mcts,playouts=30",
                               "connect4", text(LEAGUE, 40));
  const char *before = moves_of_all(MATCH, (unsigned) number(report, "played"));

  assert_within(report, 40);
  report = enter("bot:mcts,playouts=15");
  assert_within(report, 40);
  assert_like(moves_of(MATCH), text("%s?*", before));
  assert_text(column(entry(report, "standings"), "name"),
              "bot:mcts,playouts=30 bot:mcts,playouts=15 bot:mcts,playouts=8 bot:mcts,playouts=2");
}

static void test_it_warns_of_a_step_that_it_cannot_measure(void)
{
  assert_like(
      field(run_match("bot:threat,@nodes=50 | bot:random", "gomoku", text(LEAGUE, 25)), "warnings"),
      "*Games between bot:threat and bot:random are so one-sided *");
}

static void test_a_rebuilt_engine_enters_as_a_new_version_beside_the_old(void)
{
  start_league(build_engine(1));
  assert_text(versions_started(), "1 net1\n");
  build_engine(2);
  restart();
  assert_field(enter(build_engine(2)), "players", "['bot:random', 'engine:run', 'engine:run#2']");
  assert_text(versions_started(), "1 net1\n2 net2\n");
  assert_property(MATCH, "Warnings", "[]");
}

static void test_other_weights_alone_make_a_new_version(void)
{
  const char *spec = build_engine(1);

  start_league(spec);
  shell(0, "echo better > e/nets/net");
  assert_like(field(enter(spec), "players"), "*'engine:run#2']");
  assert_text(versions_started(), "1 better\n1 net1\n");
}

static void test_an_engine_that_has_not_changed_is_not_a_new_version(void)
{
  const char *spec = build_engine(1);

  start_league(spec);
  build_engine(1);
  shell(0, "oxoctl report 1 -o e/league.html");
  assert_refused(MATCH, "Match.AddPlayer", text("'%s'", spec), "WrongState: That very build *");
}

typedef struct {
  const char *name;
  const char *set_up; /* commands that move the engine e/run and its weights about */
  const char *spec;   /* in which @@ is the rig's folder */
} Layout;

static const Layout layouts[] = {
    {"a-link-to-its-own-folder", "ln -s nets e/now", "@@/e/run,@arg=now/net"},
    {"an-absolute-link-to-its-own-folder", "ln -s \"$PWD/e/nets\" e/now", "@@/e/run,@arg=now/net"},
    {"a-file-named-by-way-of-a-link", "ln -s nets e/now", "@@/e/run,@arg=@@/e/now/net"},
    {"a-link-to-a-file-elsewhere", "mv e/nets .; mkdir e/nets; ln -s ../../nets/net e/nets",
     "@@/e/run,@arg=nets/net"},
    {"a-variable-that-names-its-folder", ":", "@@/e/run,@env=NETS=@@/e/nets"},
    {"a-link-to-the-program", "mkdir links; ln -s ../e/run links", "@@/links/run"},
    {"a-program-in-a-bin-folder", "mkdir b; mv e b/bin; mv b/bin/nets .",
     "@@/b/bin/run,@arg=@@/nets/net"},
};

/* It notes the first line of its weights. They are where its argument or $NETS says, or else beside
 * its real file. */
#define NOTE_WEIGHTS                                                                               \
  "#!/bin/sh\nhere=$(dirname \"$(realpath \"$0\")\")\n"                                            \
  "head -n 1 \"${1:-${NETS:-$here/nets}/net}\" >> %s/starts\nexec \"$here/engine\"\n"

static void test_an_old_version_keeps_its_weights(const void *data)
{
  const Layout *row = data;
  g_autoptr(GString) spec = g_string_new(row->spec);

  build_engine(1);
  spit("e/run", text(NOTE_WEIGHTS, rig.folder));
  shell(0, row->set_up);
  g_string_replace(spec, "@@", rig.folder, 0);
  start_league(text("engine:%s", spec->str));
  shell(0,
        "rm starts; find . -path ./state -prune -o -type f \\( -name net -o -name run \\) -print | "
        "xargs sed -i '1i exit 1'");
  enter("bot:mcts,playouts=2");
  assert_text(versions_started(), "net1\n");
}

static void test_a_rebuilt_plugin_enters_beside_the_old_after_a_restart(void)
{
  const char *spec = text("bot:%s/mine.so", rig.folder);

  shell(0, "cp \"$BUILD/tests/swapper.so\" mine.so");
  start_league(spec);
  shell(0, "cp \"$BUILD/tests/steady.so\" mine.so");
  restart();
  assert_field(enter(spec), "players", "['bot:random', 'bot:mine', 'bot:mine#2']");
}

static void test_a_script_is_kept_and_its_interpreter_is_not(void)
{
  build_engine(1);
  start_league(text("engine:/bin/sh,@arg=%s/e/run,@dir=%s/e", rig.folder, rig.folder));
  shell(0, "rm -r e starts");
  enter("bot:mcts,playouts=2");
  assert_text(versions_started(), "1 net1\n");
  assert_text(shell(0, "find " COPIES " -name sh"), "");
}

static void test_a_copy_runs_in_the_sandbox(void)
{
  start_league(text("%s,@isolation=sandbox", script_engine("e", ":")));
  shell(0, "rm -r e");
  assert_text(column(entry(enter("bot:mcts,playouts=2"), "standings"), "forfeits"), "0 0 0");
}

static void test_a_copy_leaves_out_oxod_s_own_folder_and_git_s(void)
{
  shell(0, "cp \"$BUILD/tests/engine\" . && mkdir .git && touch .git/HEAD && ln -s . loop");
  start_league(text("engine:%s/engine", rig.folder));
  assert_text(shell(0, "find " COPIES " -name oxod.db -o -name HEAD -o -name engine | wc -l"),
              "1\n");
}

static void test_a_folder_that_is_too_large_is_refused(void)
{
  const char *spec = script_engine("e", ":");

  shell(0, "truncate -s 513M e/huge");
  start_league("bot:random");
  assert_refused(
      MATCH, "Match.AddPlayer", text("'%s'", spec),
      "LimitExceeded: engine:run: a league keeps a copy * is over 512 MiB or 10000 files*");
}

static void test_entrants_with_the_same_files_share_a_copy(void)
{
  const char *spec = script_engine("e", ":");

  start_league(text("%s,@nodes=1 | %s,@nodes=2", spec, spec));
  assert_text(shell(0, "ls " COPIES " | wc -l"), "1\n");
}

static void test_copies_go_after_their_league(void)
{
  start_league(script_engine("e", ":"));
  call(MATCH, "Match.Delete", "");
  restart();
  UNTIL(g_str_equal(shell(0, "ls " COPIES), ""));
}

static void test_a_lost_copy_is_named(void)
{
  start_league(script_engine("e", ":"));
  shell(0, "rm -r " COPIES);
  assert_refused(MATCH, "Match.AddPlayer", "'bot:greedy'",
                 "BadBot: engine:run: the league's copy of it, *, has been deleted: *");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/league/it-rests-and-a-newcomer-wakes-it", test_it_rests_and_a_newcomer_wakes_it);
  add_test("/league/it-warns-of-a-step-that-it-cannot-measure",
           test_it_warns_of_a_step_that_it_cannot_measure);
  add_test("/league/a-rebuilt-engine-enters-as-a-new-version-beside-the-old",
           test_a_rebuilt_engine_enters_as_a_new_version_beside_the_old);
  add_test("/league/other-weights-alone-make-a-new-version",
           test_other_weights_alone_make_a_new_version);
  add_test("/league/an-engine-that-has-not-changed-is-not-a-new-version",
           test_an_engine_that_has_not_changed_is_not_a_new_version);
  add_test("/league/a-rebuilt-plugin-enters-beside-the-old-after-a-restart",
           test_a_rebuilt_plugin_enters_beside_the_old_after_a_restart);
  add_test("/league/a-script-is-kept-and-its-interpreter-is-not",
           test_a_script_is_kept_and_its_interpreter_is_not);
  add_test("/league/a-copy-runs-in-the-sandbox", test_a_copy_runs_in_the_sandbox);
  add_test("/league/a-copy-leaves-out-oxod-s-own-folder-and-git-s",
           test_a_copy_leaves_out_oxod_s_own_folder_and_git_s);
  add_test("/league/a-folder-that-is-too-large-is-refused",
           test_a_folder_that_is_too_large_is_refused);
  add_test("/league/entrants-with-the-same-files-share-a-copy",
           test_entrants_with_the_same_files_share_a_copy);
  add_test("/league/copies-go-after-their-league", test_copies_go_after_their_league);
  add_test("/league/a-lost-copy-is-named", test_a_lost_copy_is_named);
  for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
    add_case("/league/an-old-version-keeps-its-weights-with", layouts[i].name,
             test_an_old_version_keeps_its_weights, &layouts[i]);
  return g_test_run();
}
