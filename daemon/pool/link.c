#include "pool/link.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/process-tree.h"

#include <fcntl.h>
#include <sys/socket.h>

#define CANCEL_CHECK_MS 20

struct OxoLink {
  GSource source;
  GSubprocess *process;
  pid_t pid;
  int fd;
  void *tag;
  OxoInbox inbox;
  GByteArray *outbox;
  bool backed_up;
  OxoLinkFunc func;
  void *data;
};

GByteArray *oxo_link_outbox(OxoLink *link)
{
  return link->outbox;
}

void oxo_link_flush(OxoLink *link)
{
  GByteArray *out = link->outbox;
  gssize sent = send(link->fd, out->data, out->len, MSG_DONTWAIT | MSG_NOSIGNAL);

  /* If the runner has gone, the next read says so. */
  if (sent >= 0 || (errno != EAGAIN && errno != EINTR))
    g_byte_array_remove_range(out, 0, sent >= 0 ? (unsigned) sent : out->len);
  if (link->backed_up != (out->len > 0)) {
    link->backed_up = out->len > 0;
    g_source_modify_unix_fd(&link->source, link->tag,
                            link->backed_up ? G_IO_IN | G_IO_OUT : G_IO_IN);
  }
}

/* It looks at every process on the machine, which can take a while. */
static void *kill_orphans(void *runner)
{
  oxo_process_tree_kill_orphans(GPOINTER_TO_INT(runner));
  return NULL;
}

static void clear_up_after(int runner)
{
  GThread *thread = g_thread_try_new("orphans", kill_orphans, GINT_TO_POINTER(runner), NULL);

  if (thread != NULL)
    g_thread_unref(thread);
  else /* the orphans may be what has used up the threads */
    oxo_process_tree_kill_orphans(runner);
}

static gboolean dispatch(GSource *source, G_GNUC_UNUSED GSourceFunc callback,
                         G_GNUC_UNUSED void *data)
{
  OxoLink *link = (OxoLink *) source;
  GIOCondition events = g_source_query_unix_fd(source, link->tag);
  OxoFrame frame;

  if ((events & G_IO_OUT) != 0)
    oxo_link_flush(link);
  if ((events & ~G_IO_OUT) == 0)
    return G_SOURCE_CONTINUE;

  if (oxo_inbox_fill(&link->inbox, link->fd) <= 0) {
    if (link->pid > 0)
      clear_up_after(link->pid);
    link->func(NULL, link->data);
    return G_SOURCE_REMOVE;
  }
  while (!g_source_is_destroyed(source) && oxo_inbox_next(&link->inbox, &frame))
    link->func(&frame, link->data);
  return G_SOURCE_CONTINUE;
}

static void finalize(GSource *source)
{
  OxoLink *link = (OxoLink *) source;

  close(link->fd);
  g_subprocess_send_signal(link->process, SIGCONT); /* a stopped runner would never see the end */
  g_object_unref(link->process);
  oxo_inbox_clear(&link->inbox);
  g_byte_array_unref(link->outbox);
}

/* The runner as it was when the daemon started, held open. */
static struct {
  int fd;
  char *stamp;
} kept_runner = {.fd = -1};

void oxo_link_keep_runner(void)
{
  g_autofree char *path = oxo_path_runner();

  kept_runner.stamp = oxo_file_stamp(path);
  kept_runner.fd = open(path, O_PATH | O_CLOEXEC);
}

static char *find_runner(void)
{
  g_autofree char *path = oxo_path_runner();
  g_autofree char *stamp = oxo_file_stamp(path);

  if (kept_runner.fd < 0 || g_strcmp0(stamp, kept_runner.stamp) == 0)
    return g_steal_pointer(&path);
  return g_strdup_printf("/proc/%d/fd/%d", getpid(), kept_runner.fd);
}

static GSubprocess *spawn(int *fd, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *runner = find_runner();
  g_autoptr(GError) cause = NULL;
  GSubprocess *process;
  int ends[2];

  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return OXO_THROW_NULL(error, FAILED, "Cannot start a runner: %s", g_strerror(errno));
  g_subprocess_launcher_take_fd(launcher, ends[1], OXO_WIRE_FD);
  process = g_subprocess_launcher_spawn(launcher, &cause, runner, NULL);
  *fd = ends[0];
  if (process != NULL)
    return process;
  close(ends[0]);
  return OXO_THROW_NULL(error, FAILED, "Cannot start a runner: %s", cause->message);
}

OxoLink *oxo_link_open(OxoLinkFunc func, void *data, GError **error)
{
  static GSourceFuncs funcs = {.dispatch = dispatch, .finalize = finalize};
  const char *identifier;
  GSubprocess *process;
  OxoLink *link;
  int fd;

  if ((process = spawn(&fd, error)) == NULL)
    return NULL;
  identifier = g_subprocess_get_identifier(process);

  link = (OxoLink *) g_source_new(&funcs, sizeof *link);
  link->process = process;
  link->pid = identifier != NULL ? (pid_t) g_ascii_strtoll(identifier, NULL, 10) : 0;
  link->fd = fd;
  link->tag = g_source_add_unix_fd(&link->source, fd, G_IO_IN);
  link->outbox = g_byte_array_new();
  link->func = func;
  link->data = data;
  g_source_attach(&link->source, g_main_context_get_thread_default());
  return link;
}

void oxo_link_yield(OxoLink *link)
{
  g_source_set_priority(&link->source, G_PRIORITY_HIGH_IDLE);
}

void oxo_link_close(OxoLink *link)
{
  g_source_destroy(&link->source);
  g_source_unref(&link->source);
}

void oxo_link_send_probe(OxoLink *link, const OxoBot *bot, const char *rules, OxoDepth depth)
{
  oxo_frame_add_probe(link->outbox, bot, rules, depth);
  oxo_link_flush(link);
}

static bool check_wanted(OxoWanted wanted, GError **error)
{
  if (g_cancellable_is_cancelled(wanted.stopping))
    return OXO_THROW(error, FAILED, "oxod is stopping");
  if (g_cancellable_is_cancelled(wanted.abandoned))
    return OXO_THROW(error, FAILED, "The caller has left the bus");
  return true;
}

/* It looks at the cancellables now and then, since GLib aborts if it has no descriptor for one. */
static bool await_answer(int fd, OxoWanted wanted, GError **error)
{
  GPollFD answer = {.fd = fd, .events = G_IO_IN};

  while (g_poll(&answer, 1, CANCEL_CHECK_MS) <= 0)
    if (!check_wanted(wanted, error))
      return false;
  return true;
}

static GVariant *read_profile(int fd, const OxoBot *bot, GError **error)
{
  g_auto(OxoInbox) inbox = {0};
  OxoFrame frame;

  if (!oxo_inbox_receive(&inbox, fd, &frame))
    return OXO_THROW_NULL(error, FAILED, "The runner was stopped while it tried %s", bot->path);
  if (frame.type == OXO_FRAME_PROFILE)
    return oxo_frame_variant(&frame, OXO_PROFILE_TYPE);
  g_propagate_error(error, oxo_frame_error(&frame));
  return NULL;
}

GVariant *oxo_link_probe(const OxoBot *bot, const char *rules, OxoDepth depth, OxoWanted wanted,
                         GError **error)
{
  g_autoptr(GByteArray) out = g_byte_array_new();
  g_autoptr(GSubprocess) process = NULL;
  GVariant *profile = NULL;
  int fd;

  if (!check_wanted(wanted, error))
    return NULL;
  process = spawn(&fd, error);
  if (process == NULL)
    return NULL;
  oxo_frame_add_probe(out, bot, rules, depth);
  oxo_frames_flush(out, fd);
  if (await_answer(fd, wanted, error))
    profile = read_profile(fd, bot, error);
  close(fd);
  return profile;
}
