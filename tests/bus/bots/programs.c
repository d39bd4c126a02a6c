/* Finding a bot's program, and its files, as its user would expect. */
#include "outcomes.h"

#define AWKWARD_FOLDER "é, a"
#define NEEDS_WEIGHTS "\"$BUILD/tests/rogue.so,do=need-file,target=weights.bin\""

/* Makes an engine with a space in its name, and its weights. The decoys are the programs that would
 * run if that path were cut at the comma or at a space. */
static void make_awkward_engine(void)
{
  shell(0, "mkdir '" AWKWARD_FOLDER "'\n"
           "cp /bin/false é\n"
           "cd '" AWKWARD_FOLDER "'\n"
           "cp \"$BUILD/tests/engine\" 'my engine'\n"
           "cp /bin/false my\n"
           "touch weights");
}

/* Calls it engine:mine. The group on line 5 is a mistake, which must not matter to it. */
static void name_awkward_engine(void)
{
  make_awkward_engine();
  settings(text("[engine mine]\n"
                "path = %s/" AWKWARD_FOLDER "/my engine\n"
                "args = needs-file\n"
                "info.level = 2\n"
                "[engine lost]\n"
                "args=x",
                rig.folder));
}

static void test_a_spec_s_path_may_have_spaces_and_doubled_commas(void)
{
  make_awkward_engine();
  assert_played_out(
      play_as_x(text("engine:%s/é,, a/my engine,@arg=needs-file", rig.folder), "gomoku", ""));
}

static void test_oxoctl_takes_an_awkward_path_as_it_is_and_a_bare_name(void)
{
  name_awkward_engine();
  assert_like(shell(0, "oxoctl match -r gomoku -n 2 -t 0 './" AWKWARD_FOLDER "/my engine' mine"),
              NO_FORFEIT);
}

static void test_a_named_engine_finds_its_files_in_the_sandbox(void)
{
  name_awkward_engine();
  assert_played_out(play_as_x("engine:mine", "gomoku", SANDBOX));
}

static void test_a_named_engine_can_be_run_in_another_folder(void)
{
  name_awkward_engine();
  assert_forfeit(play_as_x(text("engine:mine,@dir=%s", rig.folder), "gomoku", ""), "crash",
                 "engine:mine: while starting, it exited with status 1");
}

static void test_a_named_engine_needs_a_path(void)
{
  name_awkward_engine();
  assert_refused(ROOT, "Manager.NewGame", "'a', 'engine:lost', 'gomoku', {}",
                 "BadBot: */oxod.conf:5: [engine lost] needs a path");
}

static void link_to_engine(void)
{
  shell(0, "mkdir real links\n"
           "cp \"$BUILD/tests/engine\" real\n"
           "ln -s ../real/engine links/e");
}

static void test_a_link_that_cannot_start_is_advised_of_dir(void)
{
  link_to_engine();
  spit("real/weights", "1");
  assert_like(shell(1, MATCH("links/e,@arg=needs-file")),
              text("*It is a link*@dir=%s/real\n", rig.folder));
  assert_like(shell(0, MATCH("links/e,@arg=needs-file,@dir=real")), NO_FORFEIT);
}

static void test_files_beside_a_link_are_found(void)
{
  link_to_engine();
  spit("links/weights", "1");
  assert_like(shell(0, MATCH("links/e,@arg=needs-file")), NO_FORFEIT);
}

static void test_a_name_on_path_runs(void)
{
  shell(0, "install -D \"$BUILD/tests/engine\" tools/pbrain");
  assert_like(shell(0, "PATH=$PATH:tools " MATCH("pbrain")), "*engine:pbrain*Endings: line 2\n*");
}

/* The example engine is eng.py in the working folder, and also in ~/away. */
typedef struct {
  const char *name;
  const char *typed;
  const char *flags;
} Script;

static const Script scripts[] = {
    {"a-command-line-runs", "python3 eng.py", ""},
    {"an-interpreter-finds-its-script-here", "python3,@arg=eng.py", ""},
    {"a-command-line-runs-in-the-sandbox", "python3 -u eng.py", "--isolation sandbox"},
    {"a-script-in-another-folder-runs-in-the-sandbox", "python3 ~/away/eng.py",
     "--isolation sandbox"},
};

static void check_script(const void *data)
{
  const Script *script = data;
  const char *match = text(MATCH("'%s'") "%s", script->typed, script->flags);

  shell(0, "mkdir work away\n"
           "cp \"$SOURCE/clients/examples/engine.py\" work/eng.py\n"
           "cp work/eng.py away");
  assert_like(shell(0, text("cd work\nPATH=$BUILD:/usr/bin %s", match)),
              "*engine:eng *Endings: line 2\n*");
}

static void test_an_engine_in_a_bin_folder_runs_there(void)
{
  script_engine("bin", "test -e engine || exit 9");
  assert_like(shell(0, MATCH("'bin/run --fast'")), NO_FORFEIT);
}

static void test_an_argument_that_is_also_a_file_here_is_left_alone(void)
{
  script_engine("box", "test \"$1\" = fast || exit 9");
  spit("fast", "");
  assert_like(shell(0, MATCH("box/run,@arg=fast")), NO_FORFEIT);
}

static void test_a_mute_engine_is_advised_to_flush(void)
{
  shell(0, "sed 's/, flush=True//' \"$SOURCE/clients/examples/engine.py\" > eng.py\n"
           "chmod +x eng.py");
  assert_like(shell(1, "unset PYTHONUNBUFFERED\n" MATCH("./eng.py") "--start-time 300ms"),
              "*start-time of 300 ms*must flush*@env=PYTHONUNBUFFERED=1*");
  assert_like(shell(0, MATCH("./eng.py,@env=PYTHONUNBUFFERED=1")), NO_FORFEIT);
}

static void test_check_debug_and_match_find_a_plugin_s_relative_file(void)
{
  spit("work/weights.bin", "1");
  shell(0, "cd work\noxoctl plugin check -r 3 " NEEDS_WEIGHTS);
  assert_like(shell(0, "cd work\noxoctl debug --bot " NEEDS_WEIGHTS), "*It plays *");
  assert_like(shell(0, "cd work\n" MATCH(NEEDS_WEIGHTS)), NO_FORFEIT);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++)
    add_case("/program", scripts[i].name, check_script, &scripts[i]);
  add_test("/program/a-spec-s-path-may-have-spaces-and-doubled-commas",
           test_a_spec_s_path_may_have_spaces_and_doubled_commas);
  add_test("/program/oxoctl-takes-an-awkward-path-as-it-is-and-a-bare-name",
           test_oxoctl_takes_an_awkward_path_as_it_is_and_a_bare_name);
  add_test("/program/a-named-engine-finds-its-files-in-the-sandbox",
           test_a_named_engine_finds_its_files_in_the_sandbox);
  add_test("/program/a-named-engine-can-be-run-in-another-folder",
           test_a_named_engine_can_be_run_in_another_folder);
  add_test("/program/a-named-engine-needs-a-path", test_a_named_engine_needs_a_path);
  add_test("/program/a-link-that-cannot-start-is-advised-of-dir",
           test_a_link_that_cannot_start_is_advised_of_dir);
  add_test("/program/files-beside-a-link-are-found", test_files_beside_a_link_are_found);
  add_test("/program/a-name-on-path-runs", test_a_name_on_path_runs);
  add_test("/program/an-engine-in-a-bin-folder-runs-there",
           test_an_engine_in_a_bin_folder_runs_there);
  add_test("/program/an-argument-that-is-also-a-file-here-is-left-alone",
           test_an_argument_that_is_also_a_file_here_is_left_alone);
  add_test("/program/a-mute-engine-is-advised-to-flush", test_a_mute_engine_is_advised_to_flush);
  add_test("/program/check-debug-and-match-find-a-plugin-s-relative-file",
           test_check_debug_and_match_find_a_plugin_s_relative_file);
  return g_test_run();
}
