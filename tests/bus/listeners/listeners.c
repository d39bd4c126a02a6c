#include "rig.h"

#include <glib/gstdio.h>

#define SEEN "state/oxod/witness/seen.txt"
#define TROUBLE "state/oxod/witness/trouble"
#define LOG "state/oxod/logger/games.jsonl"

static const char *win(const char *x, const char *o, const char *options)
{
  const char *game = new_game(x, o, "1x1", options);

  play(game, "a1");
  return game;
}

static void test_scoreboard(void)
{
  win("ann", "bo", "");
  win("ann", "cy", "");
  win("bo", "ann", "");
  win("ann", "bo", "'rated': <false>");
  call(new_game("ann", "bo", "", ""), "Game.Abort", "");
  play(new_game("ann", "bo", "1x2,k=2", ""), "a1 a2");
  assert_reply(SCORES, "Scoreboard.GetScore", "'ann', ''", "(2, 1, 1)");
  assert_reply(SCORES, "Scoreboard.GetScore", "'ann', ' 1 , K=1'", "(2, 1, 0)");
  assert_reply(SCORES, "Scoreboard.HeadToHead", "'bo', 'ann', ''", "(1, 1, 1)");
  assert_reply(SCORES, "Scoreboard.List", "'1', {'limit': <1>, 'after': <'ann'>}",
               "[{'name': <'*'>, 'wins': <uint64 ?>*'rating': <*>}]");
  assert_refused(SCORES, "Scoreboard.GetScore", "'ann', 'chess'", "InvalidArgs: Unknown rule*");
  assert_refused(SCORES, "Scoreboard.List", "'', {'page': <1>}", "InvalidArgs: *");
  g_assert_cmpuint(count_signals("* Changed ()"), >, 0);

  rig_stop(SIGTERM);
  spit("state/oxod/scoreboard/scores.db",
       "This is no database, whatever its name says. This is no database.");
  rig_start();
  assert_reply(SCORES, "Scoreboard.GetScore", "'ann', ''", "(2, 1, 1)");
  call(SCORES, "Scoreboard.Reset", "");
  rig_stop(SIGKILL);
  rig_start();
  assert_reply(SCORES, "Scoreboard.List", "'', {}", "[]");
}

static double rating(const char *rules, size_t place)
{
  return g_ascii_strtod(
      field(item(call(SCORES, "Scoreboard.List", text("'%s', {}", rules)), place), "rating"), NULL);
}

static void test_ratings(void)
{
  /* X always wins, and ann is X three times as often: that is the first move's doing. */
  for (int i = 0; i < 40; i++)
    win(i % 4 == 0 ? "bo" : "ann", i % 4 == 0 ? "ann" : "bo", "");
  g_assert_cmpfloat(rating("1", 0) - rating("1", 1), <, 100);

  /* Three points in four, from both sides, is 191 Elo, in whichever order and with draws or not. */
  for (int i = 0; i < 160; i++) {
    const char *game = new_game(i % 2 == 0 ? "cy" : "di", i % 2 == 0 ? "di" : "cy",
                                i < 80 ? "2x1,k=2" : "1x2,k=2", "");

    if (i < 40)
      play(game, "a1 b1");
    else
      call(game, "Game.Resign", (i % 2 == 0) == (i < 140) ? "'O'" : "'X'");
  }
  g_assert_cmpfloat_with_epsilon(rating("2x1,k=2", 0) - rating("2x1,k=2", 1), 191, 5);
  g_assert_cmpfloat(rating("2x1,k=2", 0), ==, rating("1x2,k=2", 0));

  finish_match(new_match(text("bot:random | %s", rogue("do=resign")), "4", "'games': <2000>"));
  g_assert_cmpfloat_with_epsilon(rating("4", 0), 800, 400);
}

static void test_logger(void)
{
  static const char *const names[] = {"a-b",
                                      "a/b",
                                      "\"",
                                      "%s",
                                      "<b>",
                                      "=1+1",
                                      "]",
                                      "\\",
                                      "\xf0\x9f\x8e\xb2",
                                      "'; DROP TABLE games; --"};
  const char *lines = "";

  settings("[listener logger]\nmax-size = 0.01\nkeep = 3\n");
  rig_start();
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    lines = text("%s%s", lines,
                 show(call(win(names[i], "o", "'tag': <'t'>"), "Game.Export", "'json'")));
  finish_game(new_game(rogue("do=abort"), "o", "", ""));
  lines = text("%s%s", lines, show(call(ROOT "/games/11", "Game.Export", "'json'")));
  UNTIL(number(plugin_named("logger"), "sequence") == 11);
  g_assert_cmpstr(slurp(LOG), ==, lines);
  assert_like(shell(0, "oxoctl scores"), "*'; DROP TABLE games; --*");

  finish_match(new_match("bot:random | bot:random", "", "'games': <300>"));
  UNTIL(number(plugin_named("logger"), "sequence") == 311);
  assert_like(shell(0, "cd state/oxod/logger; ls; find . -size +10486c -type f"),
              "games.jsonl\ngames.jsonl.1\ngames.jsonl.2\ngames.jsonl.3\n");
  shell(0, "cat " LOG ".3 " LOG ".2 " LOG ".1 " LOG
           " > all; oxoctl export --match 1 | tail -n \"$(wc -l < all)\" | cmp - all");
}

static void test_slow_and_failing(void)
{
  win("before", "it", "");
  install_plugin("witness", "witness");
  spit(TROUBLE, "hang");
  call(ROOT, "Manager.ReloadPlugins", "");
  call(win("a", "b", ""), "Game.Delete", "");
  finish_match(new_match("bot:random | bot:random", "", "'games': <2>"));
  call(ROOT "/matches/1", "Match.Delete", "");
  assert_reply(SCORES, "Scoreboard.GetScore", "'a', ''", "(1, 0, 0)");
  for (int stop = 0; stop < 6; stop++) { /* being stopped in mid-hang is not held against it */
    rig_stop(SIGTERM);
    rig_start();
    assert_reply(SCORES, "Scoreboard.GetScore", "'a', ''", "(1, 0, 0)");
  }
  rig_stop(SIGTERM);

  spit(TROUBLE, "fail");
  rig_start();
  UNTIL(g_str_equal(field(plugin_named("witness"), "error"), "game_over() failed: not today"));
  g_unlink(TROUBLE);
  UNTIL(g_str_equal(slurp(SEEN), "2 3 4 finished2 ") &&
        value_of(plugin_named("witness"), "error") == NULL);
}

static void test_blocking(void)
{
  install_plugin("witness", "witness");
  spit(TROUBLE, "open");
  rig_start();
  win("a", "b", "");
  assert_reply(SCORES, "Scoreboard.GetScore", "'a', ''", "(1, 0, 0)");
  assert_like(field(plugin_named("witness"), "error"), "its open() has not returned yet");

  spit(TROUBLE, "shut");
  UNTIL(g_str_equal(slurp(SEEN), "1 "));
  rig_stop(SIGTERM);
  assert_like(slurp("log"), "*A listener would not stop*");
}

static void test_crashing(void)
{
  install_plugin("witness", "witness");
  spit(TROUBLE, "crash");
  rig_start();
  send_call(rig.connection, new_game("a", "b", "1x1", ""), "Game.Play", "0, 0");
  for (int crash = 0; crash < 2; crash++) {
    UNTIL(g_subprocess_get_identifier(rig.daemon) == NULL);
    rig_stop(SIGKILL);
    rig_start();
  }
  assert_like(show(plugin_named("witness")), "*disabled*");
  win("a", "b", "");
  assert_reply(SCORES, "Scoreboard.GetScore", "'a', ''", "(2, 0, 0)");

  rig_stop(SIGTERM);
  shell(0, "rm " TROUBLE "; echo mended >> data/oxod/plugins/witness.so");
  rig_start();
  UNTIL(g_str_equal(slurp(SEEN), "1 2 "));
}

static void test_settings(void)
{
  win("a", "b", "");
  rig_stop(SIGTERM);
  install_plugin("witness", "witness");
  install_plugin("frozen-listener", "frozen");
  settings("stray\n[Listener Witness] ; it's mine\n HISTORY\u00a0= yes # or no\n"
           "[listener logger]\nkeep='lots # more'\n[listener scoreboard]\nenabled=\"false\"\n"
           "[oops]\nunheard=1\n[engine é]");
  shell(0, "cd config/oxod; sed 's/$/\\r/' oxod.conf | iconv -t UTF-16 > wide; mv wide oxod.conf");
  rig_start();
  win("a", "b", "");
  UNTIL(g_str_equal(slurp(SEEN), "1 2 ") &&
        g_str_equal(slurp("state/oxod/frozen/last"), "2 a b 1x1,k=1 X a1\n"));
  assert_like(field(plugin_named("logger"), "error"), "*oxod.conf:5: *keep must be*'lots # more'");
  assert_like(slurp("log"),
              "*oxod.conf:1: 'stray'*oxod.conf:8: '[oops]'*oxod.conf:10: *needs a name*");
  g_assert_null(strstr(slurp("log"), "unheard"));
  assert_like(shell(1, "oxoctl doctor"),
              "*PROBLEM settings: *:1: *PROBLEM [listener logger]*keep*");
  assert_like(shell(1, "oxoctl scores"), "*scoreboard is not running*");

  settings("");
  call(ROOT, "Manager.ReloadPlugins", "");
  UNTIL(number(plugin_named("logger"), "sequence") == 2);
  assert_like(shell(0, "wc -l < " LOG), "2\n");
}

static void on_notification(G_GNUC_UNUSED GDBusConnection *connection,
                            G_GNUC_UNUSED const char *sender, G_GNUC_UNUSED const char *path,
                            G_GNUC_UNUSED const char *interface, const char *method,
                            GVariant *arguments, GDBusMethodInvocation *invocation, void *seen)
{
  if (g_str_equal(method, "Notify"))
    g_string_append_printf(seen, "%s: %s\n", show(item(arguments, 3)), show(item(arguments, 4)));
  g_dbus_method_invocation_return_value(
      invocation,
      g_variant_new_parsed(g_str_equal(method, "Notify") ? "(@u 1,)" : "(['body-markup'],)"));
}

static void test_notify(void)
{
  static const GDBusInterfaceVTable vtable = {.method_call = on_notification};
  g_autoptr(GDBusNodeInfo) node = g_dbus_node_info_new_for_xml(
      "<node><interface name='org.freedesktop.Notifications'><method name='GetCapabilities'><arg "
      "type='as' direction='out'/></method>"
      "<method name='Notify'><arg type='s'/><arg type='u'/><arg type='s'/><arg type='s'/><arg "
      "type='s'/><arg type='as'/>"
      "<arg type='a{sv}'/><arg type='i'/><arg type='u' "
      "direction='out'/></method></interface></node>",
      NULL);
  g_autoptr(GString) seen = g_string_new(NULL);
  guint object = g_dbus_connection_register_object(rig.connection, "/org/freedesktop/Notifications",
                                                   node->interfaces[0], &vtable, seen, NULL, NULL);
  guint name = g_bus_own_name_on_connection(rig.connection, "org.freedesktop.Notifications", 0,
                                            NULL, NULL, NULL, NULL);

  win("unseen", "b", "");
  settings("[listener notify]\nenabled = true\n");
  call(ROOT, "Manager.ReloadPlugins", "");
  win(text("<b>%s", RIGHT_TO_LEFT), "b", "");
  UNTIL(seen->len > 0);
  finish_match(new_match("bot:random | bot:perfect", "", "'games': <20>"));
  UNTIL(strstr(seen->str, "Match") != NULL);
  assert_like(seen->str, "Game 2 is over: &lt;b&gt;? beat b (line)\nMatch 1 finished: bot:perfect: "
                         "* won, 0 lost, *\n");
  g_bus_unown_name(name);
  g_dbus_connection_unregister_object(rig.connection, object);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/listener/the-scoreboard-counts-and-is-rebuilt", test_scoreboard);
  add_test("/listener/ratings-allow-for-draws-and-the-first-move", test_ratings);
  add_bare_test("/listener/the-log-equals-export-and-rotates", test_logger);
  add_test("/listener/a-slow-or-failing-one-loses-no-result", test_slow_and_failing);
  add_bare_test("/listener/one-that-blocks-in-open-or-close-holds-nothing-up", test_blocking);
  add_bare_test("/listener/one-that-crashes-twice-is-disabled", test_crashing);
  add_test("/listener/a-mistake-in-the-settings-stops-nothing-else", test_settings);
  add_test("/listener/notify-is-off-until-enabled", test_notify);
  return g_test_run();
}
