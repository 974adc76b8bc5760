#include "worker/skipping.h"

#include "worker/queues.h"

/* The record of its last task that is in a batch, or else of its first. It stays, with all before.
 */
static const struct record *last_to_keep(const struct station_queue *station)
{
    const GList *link = g_list_nth(station->tasks.head, (unsigned)MAX(station->taken, 1) - 1);
    return ((const struct queued_task *)link->data)->record;
}

static struct queued_task *last_task(const struct station_queue *station)
{
    return station->tasks.tail->data;
}

static bool is_late(const struct station_queue *station, int64_t late)
{
    return ((const struct queued_task *)station->tasks.head->data)->task.command->arrived_at < late;
}

static bool is_stalled(const struct station_queue *station, int64_t late)
{
    return station->slow || station->in_bulk_batch ||
           (station->stuck_since != 0 && is_late(station, late));
}

static bool is_in_the_way(const struct station_queue *station, size_t partition_bytes, int64_t late)
{
    bool flooding = station->bytes > partition_bytes / 2 && is_late(station, late);
    return (is_stalled(station, late) || flooding) &&
           last_task(station)->record != last_to_keep(station);
}

/* A stalled station keeps the record that it is stalled on, and those must not fill the share. */
static bool is_full(struct backlog *backlog, int32_t partition, size_t share, int64_t late)
{
    size_t bytes = backlog_bytes(backlog, partition);
    if (bytes < share)
        return false;
    FOR_EACH_STATION (station, backlog)
        if (station->partition == partition && station->bytes > 0 && is_stalled(station, late) &&
            last_task(station)->record == last_to_keep(station))
            bytes -= station->bytes;
    return bytes >= share;
}

/* False if no station is in the way. */
static bool skip_largest(struct backlog *backlog, int32_t partition, int64_t late)
{
    struct station_queue *largest = NULL;
    FOR_EACH_STATION (station, backlog)
        if (station->partition == partition &&
            station->bytes > (largest == NULL ? 0 : largest->bytes) &&
            is_in_the_way(station, backlog_bytes(backlog, partition), late))
            largest = station;
    if (largest == NULL)
        return false;

    /* Copies of the skipped commands may lie anywhere after them, and their senders wait too. */
    largest->skipped_until =
        g_array_index(backlog->partitions, struct partition_queue, partition).read_until;
    for (const struct record *kept = last_to_keep(largest); last_task(largest)->record != kept;) {
        largest->skipped_from = last_task(largest)->record->offset;
        unqueue_task(backlog, largest, last_task(largest));
    }
    return true;
}

bool backlog_make_room(struct backlog *backlog, int32_t partition, size_t share, int64_t late)
{
    while (is_full(backlog, partition, share, late))
        if (!skip_largest(backlog, partition, late))
            return false;
    return true;
}

struct reread *backlog_take_reread(struct backlog *backlog, size_t most_bytes)
{
    struct station_queue *oldest = NULL;
    FOR_EACH_STATION (station, backlog)
        if (g_queue_is_empty(&station->tasks) && !station->rereading &&
            !is_full(backlog, station->partition, most_bytes, INT64_MAX) &&
            (oldest == NULL || station->stall_since < oldest->stall_since))
            oldest = station;
    if (oldest == NULL)
        return NULL;
    oldest->rereading = true;
    struct reread reread = {&oldest->run,          oldest->partition, oldest->skipped_from,
                            oldest->skipped_until, g_ptr_array_new(), g_rc_box_acquire(backlog)};
    return g_memdup2(&reread, sizeof reread);
}

void backlog_return_reread(struct reread *reread)
{
    struct station_queue *station = (struct station_queue *)reread->run;
    for (unsigned i = 0; i < reread->records->len; i++)
        queue_record(reread->backlog, station, reread->records->pdata[i]);
    station->rereading = false;
    station->skipped_from = reread->from;
    if (station->skipped_from >= station->skipped_until)
        station->skipped_from = station->skipped_until = 0;
    settle_station(reread->backlog, station);
    g_ptr_array_unref(reread->records);
    backlog_unref(reread->backlog);
    g_free(reread);
}
