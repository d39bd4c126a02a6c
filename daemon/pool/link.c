#include "pool/link.h"

#include "base/process-tree.h"
#include "pool/spawn.h"

#include <sys/socket.h>

struct OxoLink {
  GSource source;
  GSubprocess *process;
  pid_t pid;
  int fd;
  void *tag; /* of `fd` in the source */
  OxoInbox inbox;
  GByteArray *outbox;
  bool backed_up; /* the socket is full, so the source waits for room too */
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

  if (sent >= 0)
    g_byte_array_remove_range(out, 0, (unsigned) sent);
  else if (errno != EAGAIN && errno != EINTR)
    g_byte_array_set_size(out, 0); /* the runner has gone, and the next read says so */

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
  while (!g_source_is_destroyed(source) && oxo_frame_next(&link->inbox, &frame))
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

OxoLink *oxo_link_open_with_window(int window, OxoLinkFunc func, void *data, GError **error)
{
  static GSourceFuncs funcs = {.dispatch = dispatch, .finalize = finalize};
  const char *identifier;
  GSubprocess *process;
  OxoLink *link;
  int fd;

  process = oxo_spawn_runner(window, &fd, error);
  if (process == NULL)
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

OxoLink *oxo_link_open(OxoLinkFunc func, void *data, GError **error)
{
  return oxo_link_open_with_window(-1, func, data, error);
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
