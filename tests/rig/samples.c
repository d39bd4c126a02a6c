/* Bots, games and stores for tests to use. */
#define RIG_ITSELF
#include "rig.h"

const char *rogue(const char *options)
{
  return text("bot:%s,@name=rogue,%s", built("tests/rogue.so"), options);
}

const char *thinker(const char *name, const char *options)
{
  return text("bot:%s,@name=%s,%s", built("tests/thinker.so"), name, options);
}

const char *engine(const char *quirk)
{
  return text("engine:%s,@name=quirky,@arg=%s", built("tests/engine"), quirk);
}

void fill_scoreboard(unsigned n_players)
{
  shell(0, text("mkdir -p state/oxod/scoreboard; cd state/oxod/scoreboard\n"
                "sqlite3 scores.db < \"$SOURCE/tests/fixtures/scoreboard-1.sql\"\n"
                "sqlite3 scores.db \"delete from scores; update progress set sequence = 0;"
                " insert or ignore into scores select '3x3,k=3', 'p' || value,"
                " 'p' || (1 + value * factor %% %u), 1 + value %% 3, value %% 2, 0"
                " from generate_series(1, %u),"
                " (select 1 as factor union select 7919 union select 104729)\"",
                n_players, n_players));
}

const char *script_engine(const char *folder, const char *commands)
{
  spit(text("%s/run", folder),
       text("#!/bin/sh\n%s\nexec \"$(dirname \"$0\")/engine\"\n", commands));
  shell(0, text("cp \"$BUILD/tests/engine\" '%s'", folder));
  return text("engine:%s/%s/run", rig.folder, folder);
}

const char *many_bots(unsigned count)
{
  g_autoptr(GString) players = g_string_new("bot:random");

  while (--count > 0)
    g_string_append(players, " | bot:random");
  return text("%s", players->str);
}

const char *json_games(unsigned count)
{
  g_autoptr(GString) games = g_string_new(NULL);

  for (unsigned i = 0; i < count; i++)
    g_string_append_printf(games, "{\"rules\":\"3\",\"x\":\"p%u\",\"moves\":\"a1 a2 b1 b2 c1\"}\n",
                           i);
  return text("%s", games->str);
}
