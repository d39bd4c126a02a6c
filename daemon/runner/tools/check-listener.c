#include "runner/tools/check-listener.h"

#include "base/file.h"
#include "base/process-tree.h"
#include "config/plugin-options.h"
#include "host/load.h"
#include "host/services.h"
#include "records/evaluations.h"
#include "rules/game.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define STAGE_S 10
#define ALL_REPORTED SIZE_MAX /* in place of a stage: the child has ended of its own accord */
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
  if (listener->open == NULL)
    return true;
  return listener->open(&bench->context, &bench->self, &bench->error);
}

static bool flush(Bench *bench)
{
  bench->callback = "flush";
  if (bench->descriptor.listener.flush == NULL)
    return true;
  return bench->descriptor.listener.flush(bench->self, &bench->error);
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
  if (bench->descriptor.listener.game_over == NULL)
    return true;
  return bench->descriptor.listener.game_over(bench->self, &record, &bench->error);
}

static bool check_games(Bench *bench)
{
  static const char *const names[] = {
      "alice", "a/b", "\"", "%s%n", "<b>", "=1+1", "]", "'; --", "\xf0\x9f\x8e\xb2"};
  const OxoOutcome aborted = {.status = OXO_STATUS_ABORTED, .reason = OXO_REASON_ABORTED};

  if (!give(bench, "", aborted, 0))
    return false;
  if (!give(bench, "bob", oxo_outcome_loss(OXO_MARK_X, OXO_REASON_RESIGNED), 0))
    return false;
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    if (!give(bench, names[i], oxo_outcome_loss(OXO_MARK_O, OXO_REASON_LINE), 5))
      return false;
  return flush(bench);
}

static bool check_match(Bench *bench)
{
  const OxoListener *listener = &bench->descriptor.listener;
  const OxoStanding first = {.size = sizeof first, .name = "bot:a", .wins = 3, .losses = 1};
  const OxoStanding second = {.size = sizeof second, .name = "bot:b", .wins = 1, .losses = 3};
  const OxoStanding *standings[] = {&first, &second};
  const OxoMatchRecord match = {.size = sizeof match,
                                .n_players = G_N_ELEMENTS(standings),
                                .id = 1,
                                .standings = standings,
                                .state = "finished",
                                .rules_name = "3x3,k=3",
                                .tag = "",
                                .played = 4};

  bench->callback = "match_over";
  if (listener->match_over != NULL && !listener->match_over(bench->self, &match, &bench->error))
    return false;
  return flush(bench);
}

/* Many games, for half a second at most. */
static bool give_many(Bench *bench)
{
  int64_t deadline = g_get_monotonic_time() + G_TIME_SPAN_SECOND / 2;

  for (int i = 1; i <= BATCH * GROWTH_BATCHES && g_get_monotonic_time() < deadline; i++) {
    if (!give(bench, "alice", oxo_outcome_loss(OXO_MARK_O, OXO_REASON_LINE), 5))
      return false;
    if (i % BATCH == 0 && !flush(bench))
      return false;
  }
  return true;
}

static bool check_memory(Bench *bench)
{
  uint64_t resident[3];

  for (size_t stage = 0; stage < G_N_ELEMENTS(resident); stage++) {
    if (!give_many(bench))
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
  check_close(bench);
  if (!check_open(bench))
    return false;
  bench->callback = NULL;
  if (resumed_after != bench->sequence && resumed_after != 0)
    return oxo_fail(&bench->error,
                    "it resumes after %" G_GUINT64_FORMAT
                    ", having flushed up to %" G_GUINT64_FORMAT,
                    resumed_after, bench->sequence);
  return true;
}

static const struct {
  const char *name, *passed;
  bool (*run)(Bench *bench);
} checks[] = {
    {.name = "opens", .passed = "with its defaults", .run = check_open},
    {.name = "games",
     .passed = "won, resigned and aborted, with awkward names",
     .run = check_games},
    {.name = "matches", .passed = "one that has finished", .run = check_match},
    {.name = "growing memory", .passed = "none", .run = check_memory},
    {.name = "opens again", .passed = "where it left off", .run = check_reopen},
    {.name = "closes", .passed = "in time", .run = check_close},
};

static GArray *load(Bench *bench, const OxoSpec *spec, GError **error)
{
  g_autoptr(GVariant) declared = NULL;

  if (!oxo_plugin_load(spec->target, &bench->descriptor, error))
    return NULL;
  declared = oxo_descriptor_options(&bench->descriptor);
  return oxo_plugin_options_parse(declared, spec->options, NULL, error);
}

static void report_failure(Bench *bench, const char *check)
{
  g_autofree char *why = NULL;

  if (bench->callback != NULL)
    why = oxo_plugin_complaint(&bench->error, bench->callback);
  oxo_tool_report("FAIL", check, "%s", why != NULL ? why : bench->error.message);
}

/* Runs in the child. `*stage` is the check in hand, and is shared with the parent, which can so
 * tell where the child died. */
static bool try_listener(const OxoTool *tool, const char *folder, size_t *stage)
{
  Bench bench = {.context = {.size = sizeof(OxoContext),
                             .host = &oxo_services,
                             .folder = folder,
                             .resume_after = resume_after,
                             .catch_up = catch_up,
                             .next_evaluation = oxo_record_next_evaluation}};
  g_autoptr(GArray) values = NULL;
  g_autoptr(GError) error = NULL;

  g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
  oxo_rules_parse("", &bench.rules, NULL);
  alarm(STAGE_S);
  values = load(&bench, tool->spec, &error);
  if (values == NULL) {
    oxo_tool_report("FAIL", checks[0].name, "%s", error->message);
    return false;
  }
  bench.context.options = (const OxoValue *) (void *) values->data;

  for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
    *stage = i;
    alarm(STAGE_S);
    if (!checks[i].run(&bench)) {
      report_failure(&bench, checks[i].name);
      return false;
    }
    oxo_tool_report("ok", checks[i].name, "%s", checks[i].passed);
  }
  return true;
}

static bool fail_to_begin(const char *cause)
{
  oxo_tool_report("FAIL", checks[0].name, "%s", cause);
  return false;
}

static const char *describe_death(int status)
{
  if (WIFEXITED(status))
    return "called exit()";
  return WTERMSIG(status) == SIGALRM ? "hung" : "crashed";
}

static bool try_in_child(const OxoTool *tool, const char *folder)
{
  size_t *stage =
      mmap(NULL, sizeof *stage, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pid_t child;
  int status;

  if (stage == MAP_FAILED)
    return fail_to_begin(g_strerror(errno));
  child = fork();
  if (child < 0)
    return fail_to_begin(g_strerror(errno));
  if (child == 0) {
    bool passed = try_listener(tool, folder, stage);

    *stage = ALL_REPORTED;
    _exit(passed ? EXIT_SUCCESS : EXIT_FAILURE);
  }

  if (waitpid(child, &status, 0) != child)
    return false;
  if (*stage == ALL_REPORTED)
    return status == 0;
  /* The listener's code could write to that memory too. */
  oxo_tool_report("FAIL", checks[MIN(*stage, G_N_ELEMENTS(checks) - 1)].name,
                  "it %s, which would take the daemon down or leave it behind",
                  describe_death(status));
  return false;
}

int oxo_check_listener(const OxoTool *tool)
{
  g_autofree char *folder = NULL;
  bool passed;

  if (tool->isolation == OXO_ISOLATION_SANDBOX) {
    fail_to_begin("a listener runs inside the daemon, and has no sandbox");
    return EXIT_FAILURE;
  }
  folder = g_dir_make_tmp("oxod-check-XXXXXX", NULL);
  if (folder == NULL) {
    fail_to_begin(g_strerror(errno));
    return EXIT_FAILURE;
  }
  passed = try_in_child(tool, folder);
  oxo_file_remove_tree(folder);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
