#include "oxoctl/candidates.h"

#include "common/object-path.h"
#include "oxoctl/bus.h"

/* The daemon draws all that come before a page again, so pages grow. */
#define FIRST_PAGE 1000
#define MAX_PAGE 10000

typedef struct {
  Candidates *all;
  char *moves;
  GAsyncResult *result; /* NULL until the bot has answered */
} Candidate;

struct Candidates {
  Ctl *ctl;
  const CandidateRequest *request;
  GCancellable *cancellable;
  GPtrArray *drawn;
  bool are_all_drawn;
  unsigned n_asked, n_answered, n_handed_over;
};

static void candidate_free(void *data)
{
  Candidate *candidate = data;

  g_free(candidate->moves);
  g_clear_object(&candidate->result);
  g_free(candidate);
}

Candidates *candidates_new(Ctl *ctl, const CandidateRequest *request)
{
  Candidates *candidates = g_new(Candidates, 1);

  *candidates = (Candidates){.ctl = ctl,
                             .request = request,
                             .cancellable = g_cancellable_new(),
                             .drawn = g_ptr_array_new_with_free_func(candidate_free)};
  return candidates;
}

void candidates_free(Candidates *candidates)
{
  g_cancellable_cancel(candidates->cancellable);
  while (candidates->n_answered < candidates->n_asked)
    g_main_context_iteration(NULL, TRUE);
  g_object_unref(candidates->cancellable);
  g_ptr_array_unref(candidates->drawn);
  g_free(candidates);
}

static bool draw_more(Candidates *candidates, GError **error)
{
  const CandidateRequest *request = candidates->request;
  uint64_t skip = candidates->drawn->len,
           count = MIN(request->most - skip, CLAMP(skip, FIRST_PAGE, MAX_PAGE));
  g_autofree const char **openings = NULL;
  g_autoptr(GVariant) page = bus_call_one(
      candidates->ctl, OBJECT_PATH_ROOT, "Manager.DrawOpenings",
      g_variant_new_parsed("(%s, {'skip': <%t>, 'count': <%t>, 'plies': <%t>, 'seed': <%t>})",
                           request->rules, skip, count, request->plies, request->seed),
      error);

  if (page == NULL)
    return false;
  openings = g_variant_get_strv(page, NULL);
  for (const char **moves = openings; *moves != NULL; moves++) {
    Candidate *candidate = g_new(Candidate, 1);

    *candidate = (Candidate){.all = candidates, .moves = g_strdup(*moves)};
    g_ptr_array_add(candidates->drawn, candidate);
  }
  candidates->are_all_drawn =
      g_variant_n_children(page) < count || candidates->drawn->len == request->most;
  return true;
}

static void on_answer(G_GNUC_UNUSED GObject *bus, GAsyncResult *result, void *data)
{
  Candidate *candidate = data;

  candidate->result = g_object_ref(result);
  candidate->all->n_answered++;
}

static bool ask_more(Candidates *candidates, GError **error)
{
  const CandidateRequest *request = candidates->request;

  while (candidates->n_asked - candidates->n_answered < request->at_once) {
    Candidate *candidate;

    if (candidates->n_asked == candidates->drawn->len && !candidates->are_all_drawn) {
      if (!draw_more(candidates, error))
        return false;
    }
    if (candidates->n_asked == candidates->drawn->len)
      break;
    candidate = candidates->drawn->pdata[candidates->n_asked++];
    g_dbus_connection_call(
        candidates->ctl->bus, BUS_NAME, OBJECT_PATH_ROOT, BUS_NAME ".Manager", "Analyze",
        g_variant_new("(sss@a{sv})", request->rules, candidate->moves, request->bot,
                      request->options),
        NULL, G_DBUS_CALL_FLAGS_NONE, G_MAXINT, candidates->cancellable, on_answer, candidate);
  }
  return true;
}

static bool hand_over(Candidates *candidates, Candidate *candidate, GVariant **analysis,
                      GError **error)
{
  g_autoptr(GAsyncResult) result = g_steal_pointer(&candidate->result);
  GError *cause = NULL;
  g_autoptr(GVariant) reply = g_dbus_connection_call_finish(candidates->ctl->bus, result, &cause);

  candidates->n_handed_over++;
  if (reply == NULL) {
    g_dbus_error_strip_remote_error(cause);
    g_propagate_error(error, cause);
    return false;
  }
  *analysis = g_variant_get_child_value(reply, 0);
  return true;
}

bool candidates_next(Candidates *candidates, const char **moves, GVariant **analysis,
                     GError **error)
{
  g_autoptr(GError) cause = NULL;

  *analysis = NULL;
  while (!candidates->ctl->interrupted && ask_more(candidates, &cause)) {
    Candidate *next;

    if (candidates->n_handed_over == candidates->n_asked)
      return true;
    next = candidates->drawn->pdata[candidates->n_handed_over];
    if (next->result != NULL) {
      *moves = next->moves;
      return hand_over(candidates, next, analysis, error);
    }
    g_main_context_iteration(NULL, TRUE);
  }
  if (candidates->ctl->interrupted)
    return true;
  g_propagate_error(error, g_steal_pointer(&cause));
  return false;
}
