/* Tries a listener on made-up results, in a process of its own with a scratch folder and no bus. */
#include "runner/tools/tool.h"

#include "base/process-tree.h"
#include "rules/services.h"
#include "runner/drivers/loaded-bot.h"

#include <ftw.h>
#include <sys/mman.h>
#include <sys/wait.h>

#define STAGE_S 10
#define BATCH 500
#define GROWTH_BATCHES 40
#define GROWTH_BYTES (1 << 20)

typedef struct {
  OxoDescriptor descriptor;
  OxoContext context;
  void *self;
  OxoError error;
  const char *callback; /* the last that was made */
  OxoRules rules;
  uint64_t sequence;
} Bench;

static uint64_t resumed_after;

static void resume_after(G_GNUC_UNUSED const OxoContext *context, uint64_t sequence)
{
  resumed_after = sequence;
}

static bool catch_up(G_GNUC_UNUSED const OxoContext *context)
{
  return true;
}

static bool check_open(Bench *bench)
{
  const OxoListener *listener = &bench->descriptor.listener;

  bench->callback = "open";
  bench->self = &bench->context;
  return listener->open == NULL || listener->open(&bench->context, &bench->self, &bench->error);
}

static bool flush(Bench *bench)
{
  bench->callback = "flush";
  return bench->descriptor.listener.flush == NULL ||
         bench->descriptor.listener.flush(bench->self, &bench->error);
}

static bool give(Bench *bench, const char *name, OxoOutcome outcome, uint32_t n_moves)
{
  static const OxoMove moves[] = {0, 1, 4, 2, 8};
  const OxoRecord record = {.size = sizeof record,
                            .status = outcome.status,
                            .winner = outcome.winner,
                            .reason = outcome.reason,
                            .id = bench->sequence + 1,
                            .sequence = bench->sequence + 1,
                            .x = name,
                            .o = "bot:random",
                            .x_spec = "",
                            .o_spec = "",
                            .rules = &bench->rules,
                            .rules_name = "3x3,k=3",
                            .moves = moves,
                            .n_moves = n_moves,
                            .started = 1,
                            .ended = 2,
                            .tag = name,
                            .detail = "",
                            .rated = true};

  bench->sequence++;
  bench->callback = "game_over";
  return bench->descriptor.listener.game_over == NULL ||
         bench->descriptor.listener.game_over(bench->self, &record, &bench->error);
}

static bool check_games(Bench *bench)
{
  static const char *const names[] = {
      "alice", "a/b", "\"", "%s%n", "<b>", "=1+1", "]", "'; --", "\xf0\x9f\x8e\xb2"};
  bool good =
      give(bench, "", (OxoOutcome){OXO_STATUS_ABORTED, OXO_MARK_NONE, OXO_REASON_ABORTED}, 0) &&
      give(bench, "bob", oxo_outcome_loss(OXO_MARK_X, OXO_REASON_RESIGNED), 0);

  for (size_t i = 0; good && i < G_N_ELEMENTS(names); i++)
    good = give(bench, names[i], oxo_outcome_loss(OXO_MARK_O, OXO_REASON_LINE), 5);
  return good && flush(bench);
}

static bool check_match(Bench *bench)
{
  const OxoStanding first = {sizeof first, "bot:a", 3, 1, 0},
                    second = {sizeof second, "bot:b", 1, 3, 0};
  const OxoMatchRecord match = {
      sizeof match, 2, 1, (const OxoStanding *[]){&first, &second}, "finished", "3x3,k=3", "", 4};

  bench->callback = "match_over";
  return (bench->descriptor.listener.match_over == NULL ||
          bench->descriptor.listener.match_over(bench->self, &match, &bench->error)) &&
         flush(bench);
}

static bool check_memory(Bench *bench)
{
  uint64_t resident[3];

  for (size_t stage = 0; stage < G_N_ELEMENTS(resident); stage++) {
    int64_t deadline = g_get_monotonic_time() + G_TIME_SPAN_SECOND / 2;

    for (int i = 1; i <= BATCH * GROWTH_BATCHES && g_get_monotonic_time() < deadline; i++)
      if (!give(bench, "alice", oxo_outcome_loss(OXO_MARK_O, OXO_REASON_LINE), 5) ||
          (i % BATCH == 0 && !flush(bench)))
        return false;
    resident[stage] = oxo_process_tree_measure(getpid(), 0).resident;
  }
  bench->callback = NULL;
  if (resident[1] >= resident[0] + GROWTH_BYTES && resident[2] >= resident[1] + GROWTH_BYTES)
    return oxo_fail(&bench->error, "it grew by %.1f MiB: free what each game allocates",
                    (double) (resident[2] - resident[0]) / (1 << 20));
  return flush(bench);
}

static bool check_close(Bench *bench)
{
  if (bench->descriptor.listener.close != NULL)
    bench->descriptor.listener.close(bench->self);
  return true;
}

static bool check_reopen(Bench *bench)
{
  resumed_after = bench->sequence;
  if (!check_close(bench) || !check_open(bench))
    return false;
  bench->callback = NULL;
  return resumed_after == bench->sequence || resumed_after == 0 ||
         oxo_fail(&bench->error,
                  "it resumes after %" G_GUINT64_FORMAT ", having flushed up to %" G_GUINT64_FORMAT,
                  resumed_after, bench->sequence);
}

static const struct {
  const char *name, *passed;
  bool (*run)(Bench *bench);
} checks[] = {
    {"opens", "with its defaults", check_open},
    {"games", "won, resigned and aborted, with awkward names", check_games},
    {"matches", "one that has finished", check_match},
    {"growing memory", "none", check_memory},
    {"opens again", "where it left off", check_reopen},
    {"closes", "in time", check_close},
};

static int try_listener(const OxoTool *tool, const char *folder, size_t *stage)
{
  Bench bench = {
      .context = {sizeof(OxoContext), &oxo_services, NULL, folder, resume_after, catch_up}};
  g_autoptr(GVariant) declared = NULL;
  g_autoptr(GArray) values = NULL;
  g_autoptr(GError) error = NULL;

  g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
  oxo_rules_parse("", &bench.rules, NULL);
  alarm(STAGE_S);
  if (!oxo_plugin_load(tool->spec->target, &bench.descriptor, &error) ||
      (values = oxo_values_parse(declared =
                                     g_variant_ref_sink(oxo_descriptor_options(&bench.descriptor)),
                                 tool->spec->options, NULL, &error)) == NULL) {
    oxo_tool_report("FAIL", checks[0].name, "%s", error->message);
    *stage = G_N_ELEMENTS(checks);
    return EXIT_FAILURE;
  }
  bench.context.options = (const OxoValue *) (void *) values->data;

  for (; *stage < G_N_ELEMENTS(checks); ++*stage) {
    alarm(STAGE_S);
    if (!checks[*stage].run(&bench)) {
      g_autofree char *why = bench.callback != NULL
                                 ? oxo_plugin_complaint(&bench.error, bench.callback)
                                 : g_strdup(bench.error.message);

      oxo_tool_report("FAIL", checks[*stage].name, "%s", why);
      *stage = G_N_ELEMENTS(checks);
      return EXIT_FAILURE;
    }
    oxo_tool_report("ok", checks[*stage].name, "%s", checks[*stage].passed);
  }
  return EXIT_SUCCESS;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk)
{
  return remove(path);
}

int oxo_check_listener(const OxoTool *tool)
{
  size_t *stage =
      mmap(NULL, sizeof *stage, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  g_autofree char *folder = g_dir_make_tmp("oxod-check-XXXXXX", NULL);
  pid_t child = folder != NULL && stage != MAP_FAILED && tool->isolation != OXO_ISOLATION_SANDBOX
                    ? fork()
                    : -1;
  int status = -1;

  if (child == 0)
    _exit(try_listener(tool, folder, stage));
  if (child < 0)
    oxo_tool_report("FAIL", checks[0].name, "%s",
                    tool->isolation == OXO_ISOLATION_SANDBOX
                        ? "a listener runs inside the daemon, and has no sandbox"
                        : g_strerror(errno));
  else if (waitpid(child, &status, 0) == child && *stage < G_N_ELEMENTS(checks))
    oxo_tool_report("FAIL", checks[*stage].name,
                    "it %s, which would take the daemon down or leave it behind",
                    WIFEXITED(status)             ? "called exit()"
                    : WTERMSIG(status) == SIGALRM ? "hung"
                                                  : "crashed");
  if (folder != NULL)
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  return status == 0 && *stage == G_N_ELEMENTS(checks) ? EXIT_SUCCESS : EXIT_FAILURE;
}
