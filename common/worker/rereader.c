#include "worker/rereader.h"

#include "base/log.h"
#include "base/times.h"
#include "kafka/observer.h"
#include "service/pool.h"
#include "worker/skipping.h"

#define KAFKA_PATIENCE (3 * SECOND)
/* One station's search through a long log gives way to the others' after this. */
#define LONGEST_TURN SECOND

struct rereader {
    struct job job;
    const struct rules *rules;
    void (*arrived)(void *context);
    void *context;
    struct pool *pool;
    struct observer *observer; /* made when first needed */
    struct reread *reread;     /* the one that is out */
    size_t most_bytes;
};

/* NULL unless it has commands for the station. Most records are others', and need no decoding. */
static struct record *own_record(const struct rereader *rereader, const struct topic_record *read)
{
    const struct run *run = rereader->reread->run;
    if (read->value.len == 0 ||
        memmem(read->value.data, read->value.len, run->station_id.bytes, ID_BYTES) == NULL)
        return NULL;
    struct record *record =
        record_decode(rereader->rules, read->partition, read->offset, read->value);
    if (record->task_count > 0 && record->commands->station == run->station &&
        id_equal(id_of(record->commands->station_id), run->station_id))
        return record;
    record_unref(record);
    return NULL;
}

static void read_records(struct rereader *rereader, GError **error)
{
    struct reread *reread = rereader->reread;
    int64_t deadline = g_get_monotonic_time() + LONGEST_TURN;
    observer_start(rereader->observer,
                   (struct span){reread->partition, reread->from, reread->until});
    for (size_t bytes = 0; bytes < rereader->most_bytes && g_get_monotonic_time() < deadline;) {
        const struct topic_record *read = observer_next(rereader->observer, error);
        if (read == NULL) {
            reread->from = *error == NULL ? reread->until : reread->from;
            break;
        }
        reread->from = read->offset + 1;
        struct record *record = own_record(rereader, read);
        if (record != NULL) {
            g_ptr_array_add(reread->records, record);
            bytes += record->bytes;
        }
    }
    observer_stop(rereader->observer);
}

/* After a hold that outlasted the topic's retention, the station goes on from what is left. */
static void pass_expired(struct rereader *rereader)
{
    struct reread *reread = rereader->reread;
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) spans = observer_spans(rereader->observer, &error);
    if (spans == NULL || (unsigned)reread->partition >= spans->len)
        return;
    int64_t first = g_array_index(spans, struct span, reread->partition).first;
    if (first <= reread->from)
        return;
    log_error("Kafka has dropped commands that a held station had yet to apply", "station",
              id_text(reread->run->station_id).text);
    reread->from = first;
}

static void work(struct job *job, G_GNUC_UNUSED struct db *db)
{
    struct rereader *rereader = (struct rereader *)job;
    if (rereader->observer == NULL)
        rereader->observer = observer_new_small(rereader->rules->topic, KAFKA_PATIENCE);
    g_autoptr(GError) error = NULL;
    read_records(rereader, &error);
    if (error == NULL)
        return;
    log_warning("cannot read a station's commands again; it waits", "cause", error->message);
    pass_expired(rereader);
    g_usleep(100 * MILLISECOND);
}

static void finish(struct job *job)
{
    struct rereader *rereader = (struct rereader *)job;
    backlog_return_reread(g_steal_pointer(&rereader->reread));
    if (rereader->arrived != NULL)
        rereader->arrived(rereader->context);
}

struct rereader *rereader_new(const struct rules *rules, void (*arrived)(void *context),
                              void *context)
{
    struct rereader *rereader = g_new(struct rereader, 1);
    *rereader =
        (struct rereader){{work, finish}, rules, arrived, context, .pool = pool_new(1, NULL)};
    return rereader;
}

void rereader_free(struct rereader *rereader)
{
    rereader->arrived = NULL;
    pool_free(rereader->pool);
    g_clear_pointer(&rereader->observer, observer_free);
    g_free(rereader);
}

void rereader_poll(struct rereader *rereader, struct backlog *backlog, size_t share)
{
    if (rereader->reread != NULL)
        return;
    rereader->most_bytes = share / 4;
    rereader->reread = backlog_take_reread(backlog, share + rereader->most_bytes);
    if (rereader->reread != NULL)
        pool_submit(rereader->pool, &rereader->job);
}
