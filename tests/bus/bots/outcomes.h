/* How a game of the bot under test ended. That bot is always X. */
#pragma once

#include "rig.h"

#define SANDBOX "'isolation': <'sandbox'>"
#define NO_TIME_LIMIT "'move-time': <0>"
/* A command for a match of two games, and what it prints if both are played to the end. */
#define MATCH(bot) "oxoctl match " bot " random -r gomoku -n 2 -t 0 "
#define NO_FORFEIT "*finished after 2 games*Endings: line 2\n*"

/* Plays `bot` against one that never forfeits, and returns the record. */
#define play_as_x(bot, rules, options)                                                             \
  finish_game(new_game(bot, "bot:random,@move-time=0", rules, options))

/* X lost for `reason`, with a detail that is like the glob `detail`. */
#define assert_forfeit(record, reason, detail) check_forfeit(G_STRLOC, record, reason, detail)
/* One side or the other made a line. */
#define assert_played_out(record) check_played_out(G_STRLOC, record)

static inline void check_forfeit(const char *where, GVariant *record, const char *reason,
                                 const char *detail)
{
  check_like(where, field(record, "detail"), detail);
  check_field(where, record, "reason", reason);
  check_field(where, record, "winner", "O");
}

static inline void check_played_out(const char *where, GVariant *record)
{
  check_lacks(where, record, "detail");
  check_field(where, record, "reason", "line");
  check_field(where, record, "status", "won");
}

/* Waits until a bot is said to be unable to move, and fails if the game ends instead. */
#define assert_move_is_put_off(game)                                                               \
  do {                                                                                             \
    UNTIL(count_signals("* Said *cannot move yet*") > 0 || count_signals("* GameOver *") > 0);     \
    assert_property(game, "Status", "in-progress");                                                \
  } while (false)

/* Waits until a match has played `more` games from now on, and fails if it meets an error. */
#define assert_match_goes_on(match, more)                                                          \
  do {                                                                                             \
    uint64_t goal_ = count_played(match) + (more);                                                 \
                                                                                                   \
    UNTIL(*property(match, "Error") != '\0' || count_played(match) >= goal_);                      \
    assert_property(match, "Error", "");                                                           \
  } while (false)

static inline uint64_t count_played(const char *match)
{
  return number(call(match, "Match.Report", ""), "played");
}
