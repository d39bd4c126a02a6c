/* The product as it is shipped: its packages, its manual and its examples. */
#include "rig.h"

#define INSTALL                                                                                    \
  "meson setup build tree -Dtests=false -Dboard=disabled -Doptimization=0 -Db_lto=false "          \
  "-Ddebug=false --prefix"
#define HIDE "bwrap --dev-bind / / --tmpfs \"$SOURCE\" --tmpfs \"$BUILD\""

/* On a new bus, with the checkout out of sight, the first call must start the daemon. */
static void check_installed(const char *prefix, const char *mounts)
{
  spit("try", "busctl --user call org.oxod.Oxo1 /org/oxod/Oxo1 org.oxod.Oxo1.Manager NewGame "
              "'sssa{sv}' a bot:best '' 0\n"
              "oxoctl match random greedy -n 10 --isolation process\n"
              "oxoctl plugin new mine | sed -n 's/^  //p' > steps; sed -i 's/^oxoctl plugin "
              "check.*/& -r 3/' steps; . ./steps\n");
  assert_like(shell(0, text("P='%s'; PATH=\"$P/bin:/usr/bin:/bin\" XDG_DATA_DIRS=\"$P/share\" " HIDE
                            " %s dbus-run-session -- bash -e try",
                            prefix, mounts)),
              "*o \"" ROOT
              "/games/1\"*finished after 10 games*ok    stopping*finished after 100 games*");
}

static void test_clone(void)
{
  shell(0, "git -c safe.directory='*' clone -q \"file://$SOURCE\" tree; " INSTALL
           " \"$PWD/my prefix\"; meson install -C build; rm -rf tree build");
  check_installed(text("%s/my prefix", rig.folder), "");
  shell(0, "cd 'my prefix/share'; grep -q Type=dbus systemd/user/oxod.service; test -f "
           "dbus-1/interfaces/org.oxod.Oxo1.Game.xml\n"
           "for page in man/man*/*; do test -z \"$(man --warnings -l \"$page\" 2>&1 >/dev/null)\"; "
           "done");
}

static void test_tarball(void)
{
  shell(0, "git -c safe.directory='*' clone -q \"file://$SOURCE\" tree; meson setup first tree "
           "-Dtests=false; meson dist -C first --no-tests --formats gztar\n"
           "rm -rf tree; mkdir tree; tar -xf first/meson-dist/*.tar.gz -C tree --strip-components "
           "1\n" INSTALL " \"$PWD/prefix\"; meson install -C build; rm -rf tree build first");
  check_installed(text("%s/prefix", rig.folder), "");
}

/* The package's files are laid over /usr for the one command. */
static void test_package(void)
{
  shell(0, "git -c safe.directory='*' clone -q \"file://$SOURCE\" tree; tree/dev deb \"$PWD\"; rm "
           "-rf tree\n"
           "dpkg-deb -x oxod_*.deb root; dpkg-deb -x oxo-board_*.deb board; desktop-file-validate "
           "board/usr/share/applications/*");
  check_installed(
      "/usr",
      "unshare -rm sh -c 'mount -t overlay -o lowerdir=root/usr:/usr none /usr && exec \"$@\"' sh");
}

static void test_manual_is_whole(void)
{
  spit("check",
       ". \"$SOURCE/data/completions/oxoctl\"\n"
       "in_bash() { COMP_LINE=\"oxoctl $1\"; COMP_POINT=${#COMP_LINE}; _oxoctl; printf '%s\\n' "
       "\"${COMPREPLY[@]}\"; }\n"
       "in_fish() { fish --no-config -c 'source $SOURCE/data/completions/oxoctl.fish; complete -C "
       "\"oxoctl $argv\"' -- \"$1\"; }\n"
       "in_zsh() { zsh -fc 'compadd() { shift; print -l -- $@ }; _files() { : }; words=(oxoctl "
       "\"${(@s: :)1}\"); CURRENT=$#words\n"
       "  f() { . $SOURCE/data/completions/_oxoctl }; f' zsh \"$1\"; }\n"
       "offered() { for shell in bash fish zsh; do all=$(in_$shell \"$1\"); for word in $2; do\n"
       "  grep -qxe \"$word\" <<<\"$all\" || echo \"$shell lacks $1$word\"; done; done; }\n"
       "verbs=$(oxoctl --help | grep -oP '^  \\K[a-z]+'); offered '' \"$verbs\"\n"
       "for verb in $verbs; do flags=$(oxoctl $verb --help | grep -oP '^  (-., )?\\K--[a-z0-9-]+' "
       "| grep -vxe --help || true)\n"
       "  offered \"$verb --\" \"$flags\"; page=$(sed -n \"s/\\\\\\\\//g; /^.SS &oxoctl "
       "$verb\\b/,/^.SS/p\" \"$BUILD/oxoctl.1\")\n"
       "  for word in $verb $flags; do grep -qe \"$word\" <<<\"$page\" || echo \"the man page "
       "lacks $verb $word\"; done; done\n"
       "offered 'match ' 'greedy best'; offered 'show ' '1 last'; echo \"$verbs\" | wc -l");
  new_game("a", "b", "", "");
  assert_like(shell(0, "bash check"), "30\n");
  shell(0, "cd \"$SOURCE\"; data/manual.py dbus data | diff - docs/dbus.md");
}

static void test_abi(void)
{
  shell(0, "\"$SOURCE/tests/abi/check\"");
}

static void test_examples(void)
{
  const char *examples = source("clients/examples");
  GSubprocess *watcher;

  assert_like(shell(0, text("'%s/demo.sh'", examples)),
              "*Game.Play 0 0*GameOver ('*bot:perfect*Rating*alice*");
  assert_like(shell(0, text("'%s/game-busctl.sh'", examples)), "*as 3 *");
  assert_like(shell(0, text("'%s/game-gdbus.sh'", examples)), "*'winner': <'X'>*");
  assert_like(shell(0, text("'%s/player.js' %s", examples,
                            strrchr(new_game("bot:threat", "", "9,k=5",
                                             "'move-time': <5>, 'margin': <9000>"),
                                    '/') +
                                1)),
              "won\n");
  spit("place", "3003");
  watcher = spawn_shell(text("exec /usr/bin/python3 '%s/watcher.py' place > seen", examples));
  UNTIL(*slurp("seen") != '\0');
  play(new_game("x", "o", "1", ""), "a1");
  UNTIL(g_str_equal(slurp("seen"), "3004 bot:threat gjs X\n3005 x o X\n"));
  g_subprocess_force_exit(watcher);
  g_subprocess_wait(watcher, NULL, NULL);
  g_object_unref(watcher);
}

/* A page's `sh` blocks are one session. Blocks marked `shell` need more than a test has. */
static void test_page(const void *page)
{
  rig_up();
  rig_start();
  shell(0, text("sed -n '/^```sh$/,/^```$/{/^```/!p}' \"$SOURCE/%s\" > page.sh; test -s page.sh; "
                "cp \"$SOURCE\"/clients/examples/engine.py .\n"
                "PKG_CONFIG_PATH=\"$BUILD/include\" bash -exo pipefail page.sh",
                (const char *) page));
  rig_down();
}

int main(int argc, char **argv)
{
  static const char *const pages[] = {
      "README.md",       "docs/playing.md",      "docs/matches.md",          "docs/bots.md",
      "docs/engines.md", "docs/writing-bots.md", "docs/writing-listeners.md"};

  rig_init(&argc, &argv);
  add_bare_test("/install/from-a-clone-under-a-prefix-with-a-space", test_clone);
  add_bare_test("/install/from-a-tarball", test_tarball);
  add_bare_test("/install/from-the-debian-package", test_package);
  add_test("/manual/no-verb-or-flag-is-missing", test_manual_is_whole);
  add_bare_test("/manual/the-abi-is-as-it-was", test_abi);
  add_test("/manual/the-examples-run", test_examples);
  for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
    g_autofree char *name = g_strconcat("/manual/runs/", pages[i], NULL);

    g_test_add_data_func(name, pages[i], test_page);
  }
  return g_test_run();
}
