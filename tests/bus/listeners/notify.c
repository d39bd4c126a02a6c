/* The notify listener, against a mock notification server on the test's own bus. */
#include "wins.h"

#define SERVICE "org.freedesktop.Notifications"

/* Among the arguments of Notify. */
enum {
  SUMMARY = 3,
  BODY = 4
};

static const char interface_xml[] = "<node><interface name='" SERVICE "'>"
                                    "  <method name='GetCapabilities'>"
                                    "    <arg type='as' direction='out'/>"
                                    "  </method>"
                                    "  <method name='Notify'>"
                                    "    <arg type='s'/><arg type='u'/><arg type='s'/>"
                                    "    <arg type='s'/><arg type='s'/><arg type='as'/>"
                                    "    <arg type='a{sv}'/><arg type='i'/>"
                                    "    <arg type='u' direction='out'/>"
                                    "  </method>"
                                    "</interface></node>";

/* Each notification so far, as a line "summary: body". */
static const char *shown = "";

static void on_call(G_GNUC_UNUSED GDBusConnection *connection, G_GNUC_UNUSED const char *sender,
                    G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *interface,
                    const char *method, GVariant *arguments, GDBusMethodInvocation *invocation,
                    G_GNUC_UNUSED void *data)
{
  if (g_str_equal(method, "GetCapabilities")) {
    g_dbus_method_invocation_return_value(invocation, g_variant_new_parsed("(['body-markup'],)"));
    return;
  }
  shown = text("%s%s: %s\n", shown, show(item(arguments, SUMMARY)), show(item(arguments, BODY)));
  g_dbus_method_invocation_return_value(invocation, g_variant_new("(u)", 1));
}

/* The server lasts as long as the rig's connection. */
static void start_server(void)
{
  static const GDBusInterfaceVTable vtable = {.method_call = on_call};
  g_autoptr(GDBusNodeInfo) node = g_dbus_node_info_new_for_xml(interface_xml, NULL);
  g_autoptr(GError) error = NULL;
  g_autoptr(GVariant) reply = NULL;

  g_dbus_connection_register_object(rig.connection, "/org/freedesktop/Notifications",
                                    node->interfaces[0], &vtable, NULL, NULL, &error);
  g_assert_no_error(error);
  reply = g_dbus_connection_call_sync(rig.connection, "org.freedesktop.DBus",
                                      "/org/freedesktop/DBus", "org.freedesktop.DBus",
                                      "RequestName", g_variant_new("(su)", SERVICE, 0), NULL,
                                      G_DBUS_CALL_FLAGS_NONE, -1, NULL, &error);
  g_assert_no_error(error);
}

static void enable(void)
{
  settings("[listener notify]\nenabled = true\n");
  call(ROOT, "Manager.ReloadPlugins", "");
}

static const char *await_shown(void)
{
  UNTIL(*shown != '\0');
  return shown;
}

static void test_is_off_until_enabled(void)
{
  start_server();
  win("unseen", "bo");
  enable();
  win("ann", "bo");
  assert_text(await_shown(), "Game 2 is over: ann beat bo (line)\n");
}

static void test_a_name_is_no_markup_and_turns_no_text_around(void)
{
  start_server();
  enable();
  win(text("<b>%s", RIGHT_TO_LEFT), "bo");
  assert_text(await_shown(), "Game 1 is over: &lt;b&gt;? beat bo (line)\n");
}

static void test_a_match_is_told_by_its_leader_s_score_and_not_game_by_game(void)
{
  GVariant *report;
  uint64_t wins;

  start_server();
  enable();
  report = finish_match(new_match("bot:random | bot:perfect", "", "'games': <20>"));
  wins = number(entry(report, "reasons"), "line"); /* bot:perfect never loses */
  assert_text(
      await_shown(),
      text("Match 1 finished: bot:perfect: " U64 " won, 0 lost, " U64 " drawn\n", wins, 20 - wins));
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/notify/is-off-until-enabled", test_is_off_until_enabled);
  add_test("/notify/a-name-is-no-markup-and-turns-no-text-around",
           test_a_name_is_no_markup_and_turns_no_text_around);
  add_test("/notify/a-match-is-told-by-its-leader-s-score-and-not-game-by-game",
           test_a_match_is_told_by_its_leader_s_score_and_not_game_by_game);
  return g_test_run();
}
