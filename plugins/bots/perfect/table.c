/* Hash tables as anonymous mappings; table.h has the model. */
#include "table.h"

#include <sys/mman.h>

void *table_new(size_t size)
{
  void *table = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  if (table == MAP_FAILED)
    return NULL;
  /* Look-ups are scattered, so huge pages save many TLB misses. The kernel may decline. */
  madvise(table, size, MADV_HUGEPAGE);
  return table;
}

void table_wipe(void *table, size_t size)
{
  madvise(table, size, MADV_DONTNEED);
}

void table_free(void *table, size_t size)
{
  if (table != NULL)
    munmap(table, size);
}
