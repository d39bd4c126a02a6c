#include "solver.h"

#include <sys/mman.h>

void *table_new(size_t size)
{
  void *table = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  if (table == MAP_FAILED)
    return NULL;
  madvise(table, size, MADV_HUGEPAGE);
  return table;
}

/* This costs only as much as was used, which after a short game is next to nothing. */
void table_wipe(void *table, size_t size)
{
  madvise(table, size, MADV_DONTNEED);
}

void table_free(void *table, size_t size)
{
  if (table != NULL)
    munmap(table, size);
}
