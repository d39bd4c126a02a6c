#include "pool/cores.h"

#include <sched.h>

#define CGROUPS "/sys/fs/cgroup"

static struct {
  unsigned count; /* how many may be kept busy */
  unsigned n_ids, start;
  uint16_t ids[OXO_MAX_CPUS];
} cores;

static char *read_setting(const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename(folder, name, NULL);
  char *text = NULL;

  g_file_get_contents(path, &text, NULL, NULL);
  return text;
}

/* In whole cores, since a game that is throttled loses on time. G_MAXUINT is no quota. */
static unsigned read_quota(const char *folder)
{
  g_autofree char *both = read_setting(folder, "cpu.max"); /* version 2 */
  g_autofree char *quota_alone = read_setting(folder, "cpu.cfs_quota_us");
  g_autofree char *period_alone = read_setting(folder, "cpu.cfs_period_us");
  int64_t quota = 0, period = 0;

  if (both != NULL) {
    quota = g_ascii_strtoll(both, NULL, 10);
    period = g_ascii_strtoll(both + strcspn(both, " "), NULL, 10);
  } else if (quota_alone != NULL && period_alone != NULL) {
    quota = g_ascii_strtoll(quota_alone, NULL, 10);
    period = g_ascii_strtoll(period_alone, NULL, 10);
  }
  if (quota <= 0 || period <= 0)
    return G_MAXUINT;
  return (unsigned) CLAMP(quota / period, 1, OXO_MAX_CPUS);
}

/* Each group above this one bounds it too. In a container, only the topmost may be mounted. */
static unsigned least_quota(const char *mount, char *group)
{
  unsigned least = G_MAXUINT;

  for (;;) {
    g_autofree char *folder = g_build_filename(mount, group, NULL);
    unsigned quota = read_quota(folder);
    char *slash = strrchr(group, '/');

    least = MIN(least, quota);
    if (slash == NULL)
      return least;
    *slash = '\0';
  }
}

/* A line is "NUMBER:CONTROLLERS:GROUP", and in version 2 names no controller. */
static unsigned find_quota(void)
{
  g_autofree char *text = read_setting("/proc/self", "cgroup");
  g_auto(GStrv) lines = g_strsplit(text != NULL ? text : "", "\n", -1);
  unsigned least = G_MAXUINT;

  for (char **line = lines; *line != NULL; line++) {
    g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
    g_auto(GStrv) controllers = NULL;
    unsigned quota = G_MAXUINT;

    if (g_strv_length(fields) != 3)
      continue;
    controllers = g_strsplit(fields[1], ",", -1);
    if (controllers[0] == NULL)
      quota = least_quota(CGROUPS, fields[2]);
    else if (g_strv_contains((const char *const *) controllers, "cpu"))
      quota = least_quota(CGROUPS "/cpu", fields[2]);
    least = MIN(least, quota);
  }
  return least;
}

static void survey(void)
{
  unsigned quota = find_quota();
  cpu_set_t usable;

  if (sched_getaffinity(0, sizeof usable, &usable) != 0)
    CPU_ZERO(&usable);
  for (int cpu = 0; cpu < OXO_MAX_CPUS; cpu++) {
    if (cpu == sched_getcpu())
      cores.start = cores.n_ids;
    if (CPU_ISSET(cpu, &usable))
      cores.ids[cores.n_ids++] = (uint16_t) cpu;
  }
  cores.count = CLAMP(cores.n_ids, 1, quota);
}

unsigned oxo_cores_count(void)
{
  if (cores.count == 0)
    survey();
  return cores.count;
}

void oxo_cores_pick(unsigned first, unsigned count, OxoJob *job)
{
  if (cores.count == 0)
    survey();
  for (unsigned i = 0; i < count && cores.n_ids > 0; i++) {
    unsigned cpu = cores.ids[(cores.start + first + i) % cores.n_ids];

    job->cpus[cpu / 64] |= UINT64_C(1) << cpu % 64;
  }
}
