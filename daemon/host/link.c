#include "host/link.h"

#include "host/paths.h"
#include "rules/error.h"
#include "runner/family.h"

#include <sys/socket.h>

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
      oxo_family_kill_session(link->pid);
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

static GSubprocess *spawn(int *fd, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *runner = oxo_path_runner();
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

GVariant *oxo_link_probe(const OxoBot *bot, const char *rules, OxoDepth depth,
                         GCancellable *cancellable, GError **error)
{
  g_autoptr(GByteArray) out = g_byte_array_new();
  g_autoptr(GSubprocess) process = NULL;
  g_auto(OxoInbox) inbox = {0};
  GPollFD fds[] = {{-1, G_IO_IN, 0}, {-1, 0, 0}};
  GVariant *profile = NULL;
  OxoFrame frame;

  if (g_cancellable_is_cancelled(cancellable))
    return OXO_THROW_NULL(error, FAILED, "oxod is stopping");
  if ((process = spawn(&fds[0].fd, error)) == NULL)
    return NULL;
  oxo_frame_add_probe(out, bot, rules, depth);
  oxo_frames_flush(out, fds[0].fd);

  g_cancellable_make_pollfd(cancellable, &fds[1]);
  TEMP_FAILURE_RETRY(g_poll(fds, G_N_ELEMENTS(fds), -1));
  if (fds[1].fd >= 0)
    g_cancellable_release_fd(cancellable);

  if (fds[0].revents == 0 || !oxo_inbox_receive(&inbox, fds[0].fd, &frame))
    oxo_error_set(error, OXO_ERROR_FAILED, "The runner was stopped while it tried %s", bot->path);
  else if (frame.type == OXO_FRAME_PROFILE)
    profile = oxo_frame_variant(&frame, OXO_PROFILE_TYPE);
  else
    g_propagate_error(error, oxo_frame_error(&frame));
  close(fds[0].fd);
  return profile;
}
