#include "oxoctl/complete.h"

#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/verb.h"
#include "oxoctl/verbs/verbs.h"

#define NEWEST "({'newest-first': <true>, 'limit': <20>},)"

static void offer(const char *words)
{
  g_autofree char *lines = g_strdelimit(g_strdup(words), " ", '\n');

  print_to(stdout, "%s\n", lines);
}

static void offer_ids(Ctl *ctl, const char *method)
{
  g_autoptr(GVariant) items =
      bus_call_one(ctl, OBJECT_PATH_ROOT, method, g_variant_new_parsed(NEWEST), NULL);

  offer("last");
  EACH (item, items)
    print_to(stdout, U64 "\n", dict_count(item, "id"));
}

/* Where only a bot can be meant, its name needs no prefix. */
static void offer_bots(Ctl *ctl, bool with_prefix)
{
  g_autoptr(GVariant) plugins = manager_list_plugins(ctl, NULL);

  offer(with_prefix ? "bot:best" : "best :files");
  EACH (plugin, plugins) {
    const char *prefix = bot_prefix_of_kind(dict_text(plugin, "kind"));

    if (prefix != NULL)
      print_to(stdout, "%s%s\n", with_prefix ? prefix : "", dict_text(plugin, "name"));
  }
}

static void offer_rules(Ctl *ctl)
{
  g_autoptr(GVariant) plugins = manager_list_plugins(ctl, NULL);

  offer("tictactoe connect4 gomoku standard renju caro");
  EACH (plugin, plugins)
    if (g_str_equal(dict_text(plugin, "kind"), "game"))
      offer(dict_text(plugin, "name"));
}

static void offer_args(Ctl *ctl, ArgKind kind)
{
  switch (kind) {
  case ARG_NONE:
    break;
  case ARG_GAME:
    offer_ids(ctl, "Manager.ListGames");
    break;
  case ARG_MATCH:
    offer_ids(ctl, "Manager.ListMatches");
    break;
  case ARG_PLAYER:
  case ARG_BOT:
    offer_bots(ctl, kind == ARG_PLAYER);
    break;
  case ARG_FILE:
    offer(":files");
    break;
  case ARG_RULES:
    offer_rules(ctl);
    break;
  }
}

static void offer_value(Ctl *ctl, const Flag *flag)
{
  if (g_str_equal(flag->value, "RULES"))
    offer_args(ctl, ARG_RULES);
  else if (g_str_equal(flag->value, "FILE"))
    offer_args(ctl, ARG_FILE);
  else if (g_str_equal(flag->value, "BOT"))
    offer_args(ctl, ARG_BOT);
  else if (g_str_equal(flag->value, "MATCH"))
    offer_args(ctl, ARG_MATCH);
  else if (g_str_equal(flag->name, "openings-order"))
    offer("sequential random");
  else if (g_str_equal(flag->name, "isolation"))
    offer("shared process sandbox");
}

static void offer_verbs(void)
{
  for (const Verb *const *verb = verbs_all; *verb != NULL; verb++)
    offer((*verb)->name);
  offer("--private --version --help");
}

static bool names_flag(const char *word, const Flag *flag)
{
  if (g_str_has_prefix(word, "--"))
    return g_str_equal(word + strlen("--"), flag->name);
  return word[0] == '-' && flag->letter != 0 && word[1] == flag->letter;
}

/* `word` is being typed, after `previous`. */
static void offer_for_verb(Ctl *ctl, const char *previous, const char *word, bool follows_verb)
{
  g_autoptr(GArray) flags = flags_of(ctl->verb);

  for (unsigned i = 0; i < flags->len; i++) {
    const Flag *flag = &g_array_index(flags, Flag, i);

    if (flag->value != NULL && names_flag(previous, flag)) {
      offer_value(ctl, flag);
      return;
    }
  }

  if (word[0] == '-') {
    for (unsigned i = 0; i < flags->len; i++)
      print_to(stdout, "--%s\n", g_array_index(flags, Flag, i).name);
    offer("--help");
  } else if (follows_verb && g_str_equal(ctl->verb->name, "plugin")) {
    offer("new check install remove");
  } else {
    offer_args(ctl, ctl->verb->args);
  }
}

void complete_print(Ctl *ctl, char **words)
{
  unsigned n_words = g_strv_length(words);

  for (unsigned i = 0; i + 1 < n_words; i++) {
    ctl->verb = verbs_find(words[i]);
    if (ctl->verb != NULL) {
      offer_for_verb(ctl, words[n_words - 2], words[n_words - 1], i == n_words - 2);
      return;
    }
  }
  offer_verbs();
}
