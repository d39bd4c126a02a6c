#include "oxoctl/ctl.h"

static gboolean on_time_up(void *timer)
{
  *(guint *) timer = 0;
  return G_SOURCE_REMOVE;
}

void ctl_pause(Ctl *ctl, unsigned milliseconds, const bool *done)
{
  guint timer = g_timeout_add(milliseconds, on_time_up, &timer);

  while (timer != 0 && !ctl->interrupted && (done == NULL || !*done))
    g_main_context_iteration(NULL, TRUE);
  g_clear_handle_id(&timer, g_source_remove);
}

char *ctl_command_for_later(const Ctl *ctl)
{
  g_autofree char *folder = NULL;

  if (!ctl->is_private)
    return g_strdup("oxoctl");
  if (ctl->private_folder == NULL)
    return NULL;
  folder = g_shell_quote(ctl->private_folder);
  return g_strconcat("oxoctl --private=", folder, NULL);
}
