/* What must stay true of the source: the plugin ABI, the check on what each folder may use, and the
 * template for translators. */
#include "rig.h"

typedef struct {
  const char *name;
  const char *file, *include;
  const char *complaint; /* or NULL if it is allowed */
} Include;

static const Include includes[] = {
    {"allows-a-folder-in-the-row", "daemon/tables/new.c", "\"store/store.h\"", NULL},
    {"allows-what-that-folder-may-use", "daemon/tables/new.c", "\"base/text.h\"", NULL},
    {"refuses-a-folder-below", "daemon/rules/new.c", "\"store/store.h\"",
     "daemon/rules may not use daemon/store/store.h"},
    {"refuses-a-folder-beside", "daemon/tables/new.h", "\"matches/match.h\"",
     "daemon/tables may not use daemon/matches/match.h"},
    {"refuses-the-runner-in-the-daemon", "daemon/bus/new.c", "\"runner/now.h\"",
     "daemon/bus may not use daemon/runner/now.h"},
    {"refuses-the-abi-in-base", "daemon/base/new.c", "<oxo/game.h>",
     "daemon/base may not use include/oxo/game.h"},
    {"refuses-the-daemon-in-a-client", "clients/oxoctl/ui/new.c", "\"../../../daemon/base/text.h\"",
     "clients/oxoctl may not use daemon/base/text.h"},
    {"refuses-one-plugin-in-another", "plugins/bots/random/new.c", "\"../mcts/tree.h\"",
     "plugins/bots/random may not use plugins/bots/mcts/tree.h"},
};

static void copy_source(void)
{
  shell(0, "cp -r \"$SOURCE\"/{clients,daemon,docs,include,plugins} .");
}

static void test_an_include(const void *data)
{
  const Include *row = data;

  copy_source();
  spit(row->file, text("#include %s\n", row->include));
  if (row->complaint == NULL)
    assert_text(shell(0, "\"$SOURCE/tests/layout.py\" ."), "");
  else
    assert_text(shell(1, "\"$SOURCE/tests/layout.py\" ."),
                text("%s:1: %s: see docs/architecture.md\n", row->file, row->complaint));
}

static void test_refuses_a_folder_with_no_row(void)
{
  copy_source();
  spit("daemon/util/util.c", "\n");
  assert_text(shell(1, "\"$SOURCE/tests/layout.py\" ."),
              "daemon/util/util.c: its folder has no row in docs/architecture.md\n");
}

static void test_the_abi_is_as_it_was(void)
{
  shell(0, "\"$SOURCE/tests/abi/check\"");
}

static void test_the_template_has_every_word_of_the_app(void)
{
  shell(0, "cd \"$SOURCE\"\n"
           "xgettext -o \"$OLDPWD/now.pot\" --from-code=UTF-8 -k_ -kN_ -kC_:1c,2 -kNC_:1c,2 "
           "$(find clients/board -name '*.c' -o -name '*.ui') data/org.oxod.Board.*.{in,xml}\n"
           "msgcmp --use-untranslated clients/board/po/oxod.pot \"$OLDPWD/now.pot\"");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_bare_test("/abi/is-as-it-was", test_the_abi_is_as_it_was);
  for (size_t i = 0; i < G_N_ELEMENTS(includes); i++)
    add_bare_case("/layout", includes[i].name, test_an_include, &includes[i]);
  add_bare_test("/layout/refuses-a-folder-with-no-row", test_refuses_a_folder_with_no_row);
  add_bare_test("/translation/the-template-has-every-word-of-the-app",
                test_the_template_has_every_word_of_the_app);
  return g_test_run();
}
