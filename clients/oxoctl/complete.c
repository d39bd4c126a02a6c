/* The shells' completion scripts all ask here, so they cannot fall behind the verbs and flags.
 * A line of ":files" tells the shell to offer files too. */
#include "oxoctl/ui/print.h"

#define NEWEST "({'newest-first': <true>, 'limit': <20>},)"

static void offer(const char *words)
{
  g_autofree char *lines = g_strdelimit(g_strdup(words), " ", '\n');

  print_to(stdout, "%s\n", lines);
}

static void offer_args(Ctl *ctl, ArgKind kind)
{
  g_autoptr(GVariant) items = NULL;

  if (kind == ARG_GAME || kind == ARG_MATCH) {
    items = bus_call_one(ctl, OBJECT_PATH_ROOT,
                         kind == ARG_GAME ? "Manager.ListGames" : "Manager.ListMatches",
                         g_variant_new_parsed(NEWEST), NULL);
    offer("last");
    EACH (item, items)
      print_to(stdout, U64 "\n", dict_count(item, "id"));
  } else if (kind == ARG_BOT || kind == ARG_PLAYER) {
    items = manager_list_plugins(ctl, NULL);
    offer(kind == ARG_BOT ? "best :files" : "bot:best");
    EACH (item, items) {
      bool engine = g_str_equal(dict_text(item, "kind"), "engine");

      if (engine || g_str_equal(dict_text(item, "kind"), "strategy"))
        print_to(stdout, "%s%s\n",
                 kind == ARG_BOT ? ""
                 : engine        ? "engine:"
                                 : "bot:",
                 dict_text(item, "name"));
    }
  } else if (kind != ARG_NONE) {
    offer(kind == ARG_FILE ? ":files" : "tictactoe connect4 gomoku standard renju caro");
  }
}

static void offer_value(Ctl *ctl, const Flag *f)
{
  static const struct {
    const char *value;
    ArgKind kind;
  } kinds[] = {{"RULES", ARG_RULES}, {"FILE", ARG_FILE}, {"BOT", ARG_BOT}, {"MATCH", ARG_MATCH}};

  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (g_str_equal(f->value, kinds[i].value))
      offer_args(ctl, kinds[i].kind);
  if (g_str_equal(f->name, "isolation"))
    offer("shared process sandbox");
}

void complete_print(Ctl *ctl, char **words)
{
  g_autoptr(GArray) flags = NULL;
  const char *before = "";
  unsigned n_after_verb = 0;

  for (; words[0] != NULL && words[1] != NULL; before = *words++) {
    n_after_verb += ctl->verb != NULL;
    for (const Verb *const *verb = verbs; *verb != NULL && ctl->verb == NULL; verb++)
      if (g_str_equal((*verb)->name, *words))
        ctl->verb = *verb;
  }
  if (ctl->verb == NULL) {
    for (const Verb *const *verb = verbs; *verb != NULL; verb++)
      offer((*verb)->name);
    offer("--private --version --help");
    return;
  }

  if (words[0] == NULL)
    return;

  flags = flags_of(ctl->verb);
  for (unsigned i = 0; i < flags->len; i++) {
    const Flag *f = &g_array_index(flags, Flag, i);

    if (f->value != NULL && before[0] == '-' &&
        (before[1] == '-' ? g_str_equal(before + 2, f->name)
                          : f->letter != 0 && before[1] == f->letter)) {
      offer_value(ctl, f);
      return;
    }
  }
  for (unsigned i = 0; words[0][0] == '-' && i < flags->len; i++)
    print_to(stdout, "--%s\n", g_array_index(flags, Flag, i).name);
  if (words[0][0] == '-')
    offer("--help");
  else if (n_after_verb == 0 && g_str_equal(ctl->verb->name, "plugin"))
    offer("new check install remove");
  else
    offer_args(ctl, ctl->verb->args);
}
