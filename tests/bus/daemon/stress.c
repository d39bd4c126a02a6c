/* Load and faults, seeded. With `-m thorough` each trial runs at its full size. */
#include "oxo-interfaces.h"
#include "rig.h"

#include <oxo/game.h>

static OxoRandom dice = {8};

static unsigned size(unsigned full, unsigned brief)
{
  return g_test_thorough() ? full : brief;
}

static unsigned roll(size_t sides)
{
  return oxo_random_below(&dice, (uint32_t) sides);
}

static uint64_t count_results(void)
{
  GVariant *newest = call(ROOT, "Manager.ListGames",
                          "{'after-sequence': <0>, 'newest-first': <true>, 'limit': <1>}");

  return g_variant_n_children(newest) > 0 ? number(item(newest, 0), "sequence") : 0;
}

static void hang_up(GDBusConnection *connection)
{
  g_dbus_connection_close_sync(connection, NULL, NULL);
  g_object_unref(connection);
}

/* One connection's calls are taken in order, so after this reply the daemon has had them all. */
static void catch_up_with(GDBusConnection *connection)
{
  g_autoptr(GVariant) reply = g_dbus_connection_call_sync(
      connection, "org.oxod.Oxo1", ROOT, oxo_manager_interface.name, "ListMatches",
      g_variant_new("(a{sv})", NULL), NULL, 0, G_MAXINT, NULL, NULL);

  g_assert_nonnull(reply);
}

static void test_open_games(void)
{
  unsigned games = size(100000, 1500);
  g_autoptr(GSubprocess) deaf = spawn_shell("exec gdbus monitor -e -d org.oxod.Oxo1");

  rig_go_deaf();
  g_assert_cmpint(
      g_input_stream_read(g_subprocess_get_stdout_pipe(deaf), (char[1]){0}, 1, NULL, NULL), ==, 1);
  g_subprocess_send_signal(deaf, SIGSTOP); /* a subscriber that has stopped reading */
  for (unsigned i = 0; i < games; i++, rig_forget())
    call(new_game("a", "b", "", ""), "Game.Play", text("%u, 0", i % 3));
  for (unsigned i = 0; i < games; i += 7, rig_forget())
    assert_reply(text(ROOT "/games/%u", i + 1), "Game.ListMoves", "", text("[(%u, 0)]", i % 3));
  g_subprocess_force_exit(deaf);
  g_subprocess_wait(deaf, NULL, NULL);
  g_test_message("%u open games", games);
}

static void test_clients(void)
{
  GDBusConnection *clients[200];
  const char *endless = new_game("a", "b", "", "");
  unsigned n = size(200, 40);

  for (unsigned i = 0; i < n; i++) {
    const char *game = new_game("a", "b", "2", "");

    send_call(clients[i] = rig_connect(), endless, "Game.Wait", "'end'");
    send_call(clients[i], ROOT, "Manager.Analyze",
              "'connect4', '', 'perfect', {'move-time': <600000>}");
    send_call(clients[i], game, "Game.Play", "0, 0");
  }
  for (unsigned i = 0; i < 2 * n; i++)
    send_call(clients[i % n], text(ROOT "/games/%u", 2 + i % n), "Game.Play",
              i < n ? "0, 1" : "1, 1");
  UNTIL(count_signals("* GameOver *") == n);
  for (unsigned i = 0; i < n; i++)
    hang_up(clients[i]);
  UNTIL(count_processes() == 0);
  assert_reply(SCORES, "Scoreboard.GetScore", "'a', ''", text("(%u, 0, 0)", n));
  g_test_message("%u clients, each of which vanished inside Wait and Analyze", n);
}

static void test_bot_games(void)
{
  unsigned games = size(10000, 300);

  rig_go_deaf();
  for (unsigned i = 0; i < games; i++, rig_forget())
    new_game("bot:random", "a", "", "'move-time': <0>");
  g_assert_cmpuint(count_processes(), <=, 2 * g_get_num_processors() + 16);
  for (unsigned i = 1; i <= games; i++, rig_forget()) {
    const char *game = text(ROOT "/games/%u", i);

    while (g_str_has_suffix(show(call(game, "Game.Wait", "''")), "'O')"))
      call(game, "Game.Play",
           text("%.4s", show(item(call(game, "Game.ListLegalMoves", ""), 0)) + 1));
  }
  g_assert_cmpuint(count_results(), ==, games);
  assert_reply(ROOT, "Manager.ListGames", "{'reason': <'crash'>}", "[]");
  g_test_message("%u games against a bot, all open at once", games);
}

/* One of the daemon's children, or at `depth` 2 one of theirs. */
static bool kill_descendant(int depth)
{
  int pid = rig_pid();

  while (depth-- > 0 && pid > 0) {
    g_auto(GStrv) children = g_strsplit(
        shell(0, text("cat /proc/%d/task/*/children 2>/dev/null || true", pid)), " ", -1);

    pid = g_strv_length(children) > 1
              ? (int) g_ascii_strtoll(children[roll(g_strv_length(children) - 1)], NULL, 10)
              : 0;
  }
  return pid > 0 && kill(pid, SIGKILL) == 0;
}

static void test_kills(void)
{
  const char *game = new_game("a", "b", "100", "");
  const char *match = new_match("bot:random | bot:greedy", "connect4",
                                "'games': <0>, 'isolation': <'process'>, 'move-time': <0>");
  unsigned kills[3] = {0}, moves = 0;
  uint64_t played = 0;
  GVariant *pair;

  rig_go_deaf();
  while (kills[0] + kills[1] + kills[2] < size(200, 15)) {
    int victim = (int) roll(3);

    for (unsigned n = roll(40); n > 0; n--, moves++)
      call(game, "Game.PlayAt", text("%u, %u, %u", moves + 1, moves / 99, moves % 99));
    g_assert_cmpuint(g_ascii_strtoull(property(match, "Played"), NULL, 10), >=, played);
    played = g_ascii_strtoull(property(match, "Played"), NULL, 10);
    if (victim == 0) {
      rig_stop(SIGKILL);
      rig_start();
    }
    kills[victim] += victim == 0 || kill_descendant(victim);
    assert_like(property(game, "MoveCount"), text("%u", moves));
    if (g_str_equal(property(match, "State"), "paused"))
      call(match, "Match.Resume", "");
    UNTIL(g_ascii_strtoull(property(match, "Played"), NULL, 10) > played ||
          g_str_equal(property(match, "State"), "paused"));
  }
  call(match, "Match.Cancel", "");
  played = number(finish_match(match), "played");
  pair = item(value_of(finish_match(match), "pairs"), 0);
  g_assert_cmpuint(count_results(), ==, played);
  g_assert_cmpuint(number(value_of(finish_match(match), "reasons"), "crash"), <=, kills[2]);
  assert_reply(
      SCORES, "Scoreboard.GetScore", "'bot:random', ''",
      text("(%s, %s, %s)", field(pair, "wins"), field(pair, "losses"), field(pair, "draws")));
  UNTIL(number(plugin_named("logger"), "sequence") == played);
  shell(0, "oxoctl export --match 1 | cmp - state/oxod/logger/games.jsonl; sqlite3 -readonly "
           "state/oxod/oxod.db 'pragma integrity_check' | grep -x ok");
  g_test_message("killed the daemon %u times, a runner %u and a bot %u; %u moves and " U64
                 " results kept",
                 kills[0], kills[1], kills[2], moves, played);
}

static GVariant *random_value(const GVariantType *type, int depth)
{
  static const char *const words[] = {"",
                                      "a",
                                      "X",
                                      "end",
                                      "3",
                                      "connect4",
                                      "2x9,k=2,misere",
                                      "bot:random",
                                      "bot:greedy",
                                      "bot:best,level=1",
                                      "engine:x",
                                      "a1",
                                      "b2 c3",
                                      "sgf",
                                      "%s%n",
                                      "-1",
                                      "18446744073709551616",
                                      "(;B[aa])",
                                      "{\"rules\":\"3\",\"moves\":\"\"}",
                                      "1/1",
                                      "won",
                                      "\xf0\x9f\x8e\xb2"};
  static const char *const keys[] = {
      "games",  "move-time",    "game-time", "seed",           "tag",          "moves",
      "limit",  "after",        "before",    "after-sequence", "match",        "player",
      "status", "format",       "rules",     "openings",       "random-plies", "sprt-elo1",
      "rated",  "time-persons", "shard",     "newest-first",   "name",         "?"};
  static const char *const types[] = {"s", "s", "u", "u", "x", "d", "b", "as", "a{sv}"};
  g_auto(GVariantBuilder) builder = {0};

  switch (*g_variant_type_peek_string(type)) {
  case 's':
    return g_variant_new_string(words[roll(G_N_ELEMENTS(words))]);
  case 'u':
    return g_variant_new_uint32(roll(8) == 0 ? G_MAXUINT32 - roll(2) : roll(4));
  case 'h':
    return g_variant_new_handle((int32_t) roll(3) - 1);
  case 'x':
    return g_variant_new_int64((int64_t) oxo_random_next(&dice));
  case 'd':
    return g_variant_new_double(1.0 / ((double) roll(3) - 1));
  case 'b':
    return g_variant_new_boolean(roll(2) == 0);
  case '{':
    return g_variant_new(
        "{sv}", keys[roll(G_N_ELEMENTS(keys))],
        random_value(G_VARIANT_TYPE(types[roll(G_N_ELEMENTS(types) - (depth > 3))]), depth + 1));
  default:
    g_variant_builder_init(&builder, type);
    for (unsigned n = roll(3); g_variant_type_is_array(type) && n > 0; n--)
      g_variant_builder_add_value(&builder, random_value(g_variant_type_element(type), depth + 1));
    for (const GVariantType *part = g_variant_type_is_tuple(type) ? g_variant_type_first(type)
                                                                  : NULL;
         part != NULL; part = g_variant_type_next(part))
      g_variant_builder_add_value(&builder, random_value(part, depth + 1));
    return g_variant_builder_end(&builder);
  }
}

static void call_at_random(const GDBusInterfaceInfo *interface, const char *path)
{
  const GDBusMethodInfo *method =
      interface->methods[roll(g_strv_length((char **) interface->methods))];
  const char *type = "";
  g_autoptr(GError) error = NULL;
  g_autoptr(GVariant) reply = NULL;

  for (GDBusArgInfo **arg = method->in_args; arg != NULL && *arg != NULL; arg++)
    type = text("%s%s", type, roll(30) == 0 ? "x" : (*arg)->signature);
  reply = g_dbus_connection_call_sync(
      rig.connection, "org.oxod.Oxo1", path, interface->name, method->name,
      random_value(G_VARIANT_TYPE(text("(%s)", type)), 0), NULL, 0,
      g_strv_contains((const char *[]){"Wait", "Hint", "Analyze", NULL}, method->name) ? 3 : 60000,
      NULL, &error);
  g_assert_true(reply != NULL || g_error_matches(error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT) ||
                (g_dbus_error_is_remote_error(error) &&
                 !g_error_matches(error, G_DBUS_ERROR, G_DBUS_ERROR_NO_REPLY)));
}

static void mix(unsigned rounds)
{
  for (unsigned round = 0; round < rounds; round++, rig_forget()) {
    const char *game = new_game(roll(2) == 0 ? "a" : "bot:random", "", "3x4,gravity", ""),
               *seat = show(call(game, "Game.Join", "'b'"));
    const char *plain = new_game("a", roll(2) == 0 ? "b" : "bot:greedy", "", "'move-time': <20>");
    const char *match = new_match("bot:random | bot:greedy", "", "'games': <200>");

    for (int i = 0; i < 12; i++) {
      call_at_random(&oxo_manager_interface, ROOT);
      call_at_random(&oxo_game_interface, roll(4) == 0 ? text(ROOT "/games/%u", roll(500)) : plain);
      call_at_random(&oxo_seat_interface, seat);
      call_at_random(&oxo_match_interface, match);
      call_at_random(&oxo_scoreboard_interface, SCORES);
    }
    try_call(match, "Match.Cancel", "", NULL);
    try_call(plain, "Game.Abort", "", NULL);
    try_call(game, "Game.Abort", "", NULL);
  }
}

static void test_random_calls(void)
{
  rig_go_deaf();
  mix(size(500, 50));
  assert_reply(new_game("a", "b", "1", ""), "Game.Play", "0, 0", "won");
  g_test_message("%u random calls", 60 * size(500, 50));
}

static void test_limits(void)
{
  const char *game = new_game("", "b", "", ""), *match = NULL;
  g_autofree char *huge = g_strnfill(200000, 'a');
  GDBusConnection *greedy = rig_connect();

  assert_refused(show(call(game, "Game.Join", "'a'")), "Seat.Say", text("'%s'", huge),
                 "LimitExceeded: *");
  assert_refused(ROOT, "Manager.NewGame", text("'a', 'b', '%s', {}", huge), "LimitExceeded: *");
  assert_refused(ROOT, "Manager.NewGame", text("'a', 'bot:%s', '', {}", huge), "LimitExceeded: *");
  assert_refused(ROOT, "Manager.NewGame", text("'a', 'b', '', {'moves': <'%s'>}", huge),
                 "LimitExceeded: *");
  assert_refused(ROOT, "Manager.NewGame", text("'a', 'b', '', {'tag': <'%s'>}", huge),
                 "LimitExceeded: *");
  for (int i = 0; i < 256; i++)
    send_call(greedy, ROOT, "Manager.Analyze",
              "'connect4', '', 'perfect', {'move-time': <600000>}");
  catch_up_with(greedy);
  assert_refused(ROOT, "Manager.Analyze", "'3', '', 'perfect', {}", "LimitExceeded: *");
  finish_game(new_game("bot:random", "bot:random", "1",
                       "'move-time': <0>")); /* games still get their turn */
  hang_up(greedy);

  for (int i = 0; i < 10000; i++)
    send_call(rig.connection, game, "Game.Wait", "'end'");
  assert_refused(game, "Game.Wait", "'end'", "LimitExceeded: *");
  call(game, "Game.Abort", "");
  for (int i = 0; i < 64; i++)
    match = new_match(text("%s | bot:random", rogue("do=sleep,ms=100000")), "",
                      "'move-time': <0>, 'concurrency': <1>, 'start-time': <0>");
  assert_refused(ROOT, "Manager.NewMatch", "['bot:random', 'bot:random'], '', {}",
                 "LimitExceeded: *");
  call(match, "Match.Pause", "");
  new_match("bot:random | bot:random", "", "");
}

static void test_no_forfeits(void)
{
  static const char *const rules[] = {"3",      "4,k=3,misere", "connect4", "6,k=4,exact",
                                      "gomoku", "renju",        "9,caro",   "1x9,k=3",
                                      "4",      "20x9,k=6"};
  uint64_t games = 0;

  rig_go_deaf();
  for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
    GVariant *report = finish_match(
        new_match("bot:best | bot:mcts | bot:greedy | bot:threat | bot:random", rules[i],
                  text("'games': <%u>, 'move-time': <%u>, 'margin': <%u>, 'random-plies': <1>, "
                       "'exclude-bad-bots': <true>",
                       size(14, 1), size(20, 2), size(100, 20000))));

    for (size_t place = 0; place < g_variant_n_children(value_of(report, "standings")); place++)
      g_assert_cmpuint(number(item(value_of(report, "standings"), place), "forfeits"), ==, 0);
    games += number(report, "played");
  }
  g_test_message(U64 " games of the bundled bots, with no forfeit", games);
}

/* The second half may use no more than the first, give or take what caches hold. */
static void test_soak(void)
{
  uint64_t resident[2];
  unsigned descriptors[2];

  rig_go_deaf();
  for (int half = 0; half < 2; half++) {
    for (int64_t end = g_get_monotonic_time() + 5 * G_TIME_SPAN_MINUTE;
         g_get_monotonic_time() < end;)
      mix(5);
    /* A new connection, since the old one's abandoned calls are rightly still waited on. */
    hang_up(rig.connection);
    rig.connection = rig_connect();
    UNTIL(count_processes() == 0 || g_get_monotonic_time() - since_ > 30 * G_TIME_SPAN_SECOND);
    resident[half] = status_of(rig_pid(), "VmRSS");
    descriptors[half] = count_descriptors() - 2 * count_processes();
    g_test_message(U64 " KiB and %u descriptors after " U64 " results", resident[half],
                   descriptors[half], count_results());
  }
  g_assert_cmpuint(resident[1], <=, resident[0] + 2048);
  g_assert_cmpuint(descriptors[1], <=, descriptors[0] + 2);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/stress/many-open-games-and-a-deaf-subscriber", test_open_games);
  add_test("/stress/many-clients-that-vanish", test_clients);
  add_test("/stress/many-games-against-a-bot", test_bot_games);
  add_test("/stress/kills-lose-nothing-and-count-nothing-twice", test_kills);
  add_test("/stress/random-calls-get-answers", test_random_calls);
  add_test("/stress/past-a-limit-the-answer-is-limit-exceeded", test_limits);
  add_test("/stress/no-bundled-bot-forfeits", test_no_forfeits);
  if (g_test_thorough())
    add_test("/stress/memory-and-descriptors-stay-flat", test_soak);
  return g_test_run();
}
