/* The plugin kit. A stranger's code never runs in oxoctl: oxod-runner loads it. */
#include "oxoctl/verbs/verbs.h"

#include "oxoctl/fail.h"
#include "oxoctl/plugin-check.h"
#include "oxoctl/plugin-install.h"
#include "oxoctl/plugin-new.h"

static bool run(Ctl *ctl, GError **error)
{
  static const struct {
    const char *name;
    bool (*run)(Ctl *ctl, const char *argument, GError **error);
  } actions[] = {
      {.name = "new", .run = plugin_new},
      {.name = "install", .run = plugin_install},
      {.name = "remove", .run = plugin_remove},
  };

  if (g_str_equal(ctl->args[0], "check"))
    return plugin_check(ctl, ctl->args + 1, error);
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
    if (g_str_equal(ctl->args[0], actions[i].name) && ctl->n_args == 2)
      return actions[i].run(ctl, ctl->args[1], error);
  return FAIL(error, USAGE, "Usage: oxoctl plugin %s", ctl->verb->usage);
}

static const Flag flags[] = {
    {.name = "listener", .help = "new: write a listener, not a bot"},
    {.name = "game", .help = "new: write a game, not a bot"},
    {.name = "python", .help = "new: write an engine in Python, not a plugin"},
    {.name = "seed", .value = "N", .help = "check: try other positions"},
    {.name = "sandbox", .help = "check: run the bot in the sandbox"},
    {0},
};

const Verb plugin_verb = {
    .name = "plugin",
    .usage = "new NAME | check FILE... | install FILE | remove NAME",
    .summary = "Write, check, install or remove a plugin",
    .run = run,
    .min_args = 2,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_FILE,
    .takes = TAKES_JSON | TAKES_RULES,
    .flags = flags,
};
