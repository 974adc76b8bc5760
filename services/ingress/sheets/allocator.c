#include "ingress/sheets/allocator.h"

#include <mimalloc.h>

/* A build with the sanitizers has no mimalloc. */
#pragma weak mi_option_get
#pragma weak mi_option_set

#if MI_MALLOC_VERSION >= 210
#define PURGE_DELAY mi_option_purge_delay
#else
#define PURGE_DELAY mi_option_decommit_delay
#endif

static unsigned open_pairs;
static long usual_delay;

void allocator_begin_eager_purging(void)
{
    if (open_pairs++ > 0 || mi_option_set == NULL)
        return;
    usual_delay = mi_option_get(PURGE_DELAY);
    mi_option_set(PURGE_DELAY, 0);
}

void allocator_end_eager_purging(void)
{
    if (--open_pairs == 0 && mi_option_set != NULL)
        mi_option_set(PURGE_DELAY, usual_delay);
}
