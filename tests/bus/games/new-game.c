/* Manager.NewGame: what it refuses, whom it picks, and what it calls the players. */
#include "positions.h"
#include "rig.h"

#define CONFINED_NEW_GAME                                                                          \
  IN_FLATPAK "gdbus call -e -d org.oxod.Oxo1 -o " ROOT " -m org.oxod.Oxo1.Manager.NewGame"

typedef struct {
  const char *arguments, *error;
} BadRequest;

static void assert_no_game_is_made(const BadRequest *requests, size_t n_requests)
{
  for (size_t i = 0; i < n_requests; i++)
    assert_refused(ROOT, "Manager.NewGame", requests[i].arguments, requests[i].error);
  assert_text(show(call(ROOT, "Manager.ListGames", "{}")), "[]");
  assert_signals("* GameAdded *", 0);
}

static void test_a_bad_name_makes_no_game(void)
{
  g_autofree char *huge = g_strnfill(1 << 20, 'x');
  const BadRequest requests[] = {
      {"'a', 'a', '', {}", "InvalidArgs: Both players are 'a': *"},
      {"'a\\n', 'b', '', {}", "InvalidArgs: * may not hold control characters"},
      {text("'%s', 'b', '', {}", huge), "LimitExceeded: * may have at most 128 characters"},
  };

  assert_no_game_is_made(requests, G_N_ELEMENTS(requests));
}

static void test_bad_rules_or_options_make_no_game(void)
{
  static const BadRequest requests[] = {
      {"'a', 'b', 'chess', {}", "InvalidArgs: Unknown rule 'chess': *"},
      {"'a', 'b', '', {'games': <1>}",
       "InvalidArgs: Unknown option 'games': the options here are move-time, game-time, increment, "
       "margin, start-time, isolation, memory, seed, rated, tag, moves, time-persons"},
      {"'a', 'b', '', {'margin': <-1>}", "InvalidArgs: margin must be a whole number *, not '-1'"},
      {"'a', 'b', '', {'seed': <1.5>}", "InvalidArgs: seed must be a whole number *, not '1.5'"},
      {"'a', 'b', '', {'rated': <[1]>}", "InvalidArgs: rated must be a boolean, not of type 'ai'"},
      {"'a', 'b', '', {'moves': <'" X_WINS "'>}",
       "InvalidArgs: The option 'moves' is wrong. Move 5 ends the game: *"},
  };

  assert_no_game_is_made(requests, G_N_ELEMENTS(requests));
}

static void test_a_bad_bot_makes_no_game(void)
{
  static const BadRequest requests[] = {
      {"'a', 'bot:nobody', '', {}", "BadBot: There is no bot 'nobody': *greedy*random*"},
      {"'a', 'bot:/no/such.so', '', {}", "BadBot: /no/such.so: it cannot be read *"},
      {"'a', 'bot:logger', '', {}", "BadBot: bot:logger: it is a listener, and cannot play"},
      {"'a', 'bot:mcts,playouts=x', '', {}", "InvalidArgs: bot:mcts: playouts must be *, not 'x'"},
      {"'a', 'bot:mcts,depth=1', '', {}",
       "InvalidArgs: bot:mcts: unknown option 'depth': it takes playouts, level"},
      {"'a', 'bot:perfect', 'gomoku', {}",
       "Unsupported: bot:perfect: *it solves boards of up to *"},
      {"'a', 'bot:best,level=6', '', {}",
       "InvalidArgs: bot:best: level must be * from 1 to 5, not '6'"},
  };

  assert_no_game_is_made(requests, G_N_ELEMENTS(requests));
}

static void test_a_number_may_have_any_numeric_type_or_be_text(void)
{
  const char *game = new_game(
      "a", "b", "", "'margin': <byte 5>, 'seed': <'18446744073709551615'>, 'memory': <64.0>");
  GVariant *options = call(game, "Game.GetOptions", "");

  assert_field(options, "margin", "5");
  assert_field(options, "seed", "18446744073709551615");
  assert_field(options, "memory", "64");
}

static void test_best_is_the_bot_that_suits_the_rules(void)
{
  assert_property(new_game("bot:best", "a", "", ""), "PlayerX", "bot:perfect");
  assert_property(new_game("a", "bot:best", "connect4", ""), "PlayerO", "bot:mcts");
  assert_property(new_game("a", "bot:best,level=2", "renju", ""), "PlayerO", "bot:threat,level=2");
}

/* Level 5 is the default, and so is no part of a name. */
static void test_the_second_of_two_like_bots_is_numbered(void)
{
  const char *game = new_game("bot:mcts,level=5,playouts=7", "bot:mcts,playouts=7", "", "");

  assert_property(game, "PlayerX", "bot:mcts,playouts=7");
  assert_property(game, "PlayerO", "bot:mcts,playouts=7#2");
}

static void test_a_flatpak_may_not_give_a_path_or_arguments(void)
{
  const char *denied = "*AccessDenied: Only a trusted caller * may give a path, *";

  assert_like(shell(1, text(CONFINED_NEW_GAME " a '%s' 3 {}", rogue("do=fail"))), denied);
  assert_like(shell(1, CONFINED_NEW_GAME " a engine:x,@arg=y 3 {}"), denied);
}

static void test_a_flatpak_may_name_an_installed_bot(void)
{
  shell(0, CONFINED_NEW_GAME " a bot:random 3 {}");
  assert_property(ROOT "/games/1", "PlayerO", "bot:random");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/new-game/a-bad-name-makes-no-game", test_a_bad_name_makes_no_game);
  add_test("/new-game/bad-rules-or-options-make-no-game", test_bad_rules_or_options_make_no_game);
  add_test("/new-game/a-bad-bot-makes-no-game", test_a_bad_bot_makes_no_game);
  add_test("/new-game/a-number-may-have-any-numeric-type-or-be-text",
           test_a_number_may_have_any_numeric_type_or_be_text);
  add_test("/new-game/best-is-the-bot-that-suits-the-rules",
           test_best_is_the_bot_that_suits_the_rules);
  add_test("/new-game/the-second-of-two-like-bots-is-numbered",
           test_the_second_of_two_like_bots_is_numbered);
  add_test("/new-game/a-flatpak-may-not-give-a-path-or-arguments",
           test_a_flatpak_may_not_give_a_path_or_arguments);
  add_test("/new-game/a-flatpak-may-name-an-installed-bot",
           test_a_flatpak_may_name_an_installed_bot);
  return g_test_run();
}
