/* The product as it is shipped: its last commit, as a tarball and as a Debian package. */
#include "rig.h"

#define CLONE "git -c safe.directory='*' clone -q \"file://$SOURCE\" tree"

/* Builds the folder `tree`, and leaves nothing but what is installed. */
static void install_tree(const char *prefix)
{
  shell(0, text("meson setup build tree --prefix '%s' -Dtests=false -Dboard=disabled \\\n"
                "  -Doptimization=0 -Db_lto=false -Ddebug=false\n"
                "meson install -C build\n"
                "rm -rf tree build",
                prefix));
}

/* On a new bus, with the checkout out of sight, the first call must start the daemon. `mounts` is
 * the start of a command that puts the files in place. */
static void assert_it_works(const char *prefix, const char *mounts)
{
  spit("try", "busctl --user call org.oxod.Oxo1 /org/oxod/Oxo1 org.oxod.Oxo1.Manager NewGame \\\n"
              "  'sssa{sv}' a bot:best '' 0 > game\n"
              "oxoctl match random greedy -n 10 --isolation process > match\n"
              "oxoctl plugin new mine | sed -n 's/^  //p' > steps\n"
              "sed -i 's/^oxoctl plugin check.*/& -r 3/' steps\n"
              ". ./steps > kit\n");
  shell(0, text("export PATH='%s/bin:/usr/bin:/bin' XDG_DATA_DIRS='%s/share'\n"
                "bwrap --dev-bind / / --tmpfs \"$SOURCE\" --tmpfs \"$BUILD\" \\\n"
                "  %s dbus-run-session -- bash -eo pipefail try",
                prefix, prefix, mounts));

  assert_text(slurp("game"), "o \"" ROOT "/games/1\"\n");
  assert_like(slurp("match"), "Match 1: finished after 10 games *");
  assert_like(slurp("kit"), "*\nok    stopping: in time\n*Match 2: finished after 100 games *");
}

static void test_from_a_tarball(void)
{
  const char *prefix = text("%s/my prefix", rig.folder);

  shell(0, CLONE "\n"
                 "meson setup first tree -Dtests=false\n"
                 "meson dist -C first --no-tests --formats gztar\n"
                 "rm -rf tree\n"
                 "mkdir tree\n"
                 "tar -xf first/meson-dist/*.tar.gz -C tree --strip-components 1\n"
                 "rm -rf first");
  install_tree(prefix);
  assert_it_works(prefix, "");

  assert_like(slurp("my prefix/share/systemd/user/oxod.service"), "*\nType=dbus\n*");
  shell(0, "test -f 'my prefix/share/dbus-1/interfaces/org.oxod.Oxo1.Game.xml'");
  assert_text(shell(0, "cd 'my prefix/share/man'\n"
                       "for page in man1/oxod.1 man1/oxoctl.1 man5/oxod.conf.5; do\n"
                       "  man --warnings -l $page > /dev/null\n"
                       "done"),
              "");
}

/* It is the recipe that is on trial, so the build is a quick one. The package's files are laid over
 * /usr for the one command. */
static void test_from_the_debian_package(void)
{
  shell(0, CLONE "\n"
                 "DEB_CFLAGS_APPEND='-O0 -g0' tree/dev deb \"$PWD\"\n"
                 "rm -rf tree\n"
                 "dpkg-deb -x oxod_*.deb root\n"
                 "dpkg-deb -x oxo-board_*.deb board\n"
                 "desktop-file-validate board/usr/share/applications/*");
  assert_it_works(
      "/usr",
      "unshare -rm sh -c 'mount -t overlay -o lowerdir=root/usr:/usr none /usr && exec \"$@\"' sh");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_bare_test("/install/from-a-tarball-under-a-prefix-with-a-space", test_from_a_tarball);
  add_bare_test("/install/from-the-debian-package", test_from_the_debian_package);
  return g_test_run();
}
