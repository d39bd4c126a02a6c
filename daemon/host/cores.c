#include "host/cores.h"

#include <sched.h>

static struct {
  unsigned count, start;
  uint16_t ids[OXO_MAX_CPUS];
} cores;

unsigned oxo_cores_count(void)
{
  cpu_set_t usable;

  if (cores.count > 0)
    return cores.count;
  if (sched_getaffinity(0, sizeof usable, &usable) != 0)
    return cores.count = 1;
  for (int cpu = 0; cpu < OXO_MAX_CPUS; cpu++) {
    if (cpu == sched_getcpu())
      cores.start = cores.count;
    if (CPU_ISSET(cpu, &usable))
      cores.ids[cores.count++] = (uint16_t) cpu;
  }
  return cores.count;
}

void oxo_cores_pick(unsigned first, unsigned count, OxoJob *job)
{
  for (unsigned i = 0; i < count; i++) {
    unsigned n_cores = oxo_cores_count();
    unsigned cpu = cores.ids[(cores.start + first + i) % n_cores];

    job->cpus[cpu / 64] |= UINT64_C(1) << cpu % 64;
  }
}
