#include "service/fair_queue.h"

#include <glib.h>
#include <stdbool.h>

/* One station's work, while it has any. */
struct flow {
    int32_t station;
    GQueue waiting;
    size_t running;
    GList turn;
};

struct fair_queue {
    GHashTable *flows; /* by station */
    GQueue turns;      /* the same flows, the longest unserved first */
    size_t free_threads;
};

static void free_flow(void *flow)
{
    g_queue_clear(&((struct flow *)flow)->waiting);
    g_free(flow);
}

struct fair_queue *fair_queue_new(size_t threads)
{
    struct fair_queue *queue = g_new0(struct fair_queue, 1);
    queue->flows = g_hash_table_new_full(NULL, NULL, NULL, free_flow);
    queue->free_threads = threads;
    return queue;
}

void fair_queue_free(struct fair_queue *queue)
{
    g_hash_table_unref(queue->flows);
    g_free(queue);
}

static struct flow *flow_of(const struct fair_queue *queue, int32_t station)
{
    return g_hash_table_lookup(queue->flows, GINT_TO_POINTER(station));
}

void fair_queue_add(struct fair_queue *queue, int32_t station, void *work)
{
    struct flow *flow = flow_of(queue, station);
    if (flow == NULL) {
        flow = g_new(struct flow, 1);
        *flow = (struct flow){.station = station, .turn.data = flow};
        g_hash_table_insert(queue->flows, GINT_TO_POINTER(station), flow);
        g_queue_push_tail_link(&queue->turns, &flow->turn);
    }
    g_queue_push_tail(&flow->waiting, work);
}

static bool may_start(const struct fair_queue *queue, const struct flow *flow)
{
    size_t kept_for_others = flow->running > 0 && flow->station != NO_STATION ? 1 : 0;
    return flow->waiting.length > 0 && queue->free_threads > kept_for_others;
}

/* It stops at the first flow that runs nothing, so it passes at most one for each thread. */
static struct flow *next_flow(const struct fair_queue *queue)
{
    struct flow *next = NULL;
    for (const GList *turn = queue->turns.head; turn != NULL; turn = turn->next) {
        struct flow *flow = turn->data;
        if (may_start(queue, flow) && (next == NULL || flow->running < next->running))
            next = flow;
        if (flow->running == 0)
            break;
    }
    return next;
}

void *fair_queue_start(struct fair_queue *queue, int32_t *station)
{
    struct flow *flow = next_flow(queue);
    if (flow == NULL)
        return NULL;
    flow->running++;
    queue->free_threads--;
    *station = flow->station;
    return g_queue_pop_head(&flow->waiting);
}

void fair_queue_finish(struct fair_queue *queue, int32_t station)
{
    struct flow *flow = flow_of(queue, station);
    flow->running--;
    queue->free_threads++;
    g_queue_unlink(&queue->turns, &flow->turn);
    if (flow->running + flow->waiting.length > 0)
        g_queue_push_tail_link(&queue->turns, &flow->turn);
    else
        g_hash_table_remove(queue->flows, GINT_TO_POINTER(station));
}

size_t fair_queue_load(const struct fair_queue *queue, int32_t station)
{
    const struct flow *flow = flow_of(queue, station);
    return flow == NULL ? 0 : flow->running + flow->waiting.length;
}
