#include "cli/reply_log.h"

#include "base/times.h"
#include "kafka/client.h"
#include "worker/reply.h"

struct reply_log {
    struct producer *producer;
    rd_kafka_resp_err_t error;
};

static void on_report(void *pointer, G_GNUC_UNUSED void *token, rd_kafka_resp_err_t error)
{
    struct reply_log *reply_log = pointer;
    if (reply_log->error == RD_KAFKA_RESP_ERR_NO_ERROR)
        reply_log->error = error;
}

struct reply_log *reply_log_new(void)
{
    struct reply_log *reply_log = g_new0(struct reply_log, 1);
    reply_log->producer = producer_new("0", on_report, reply_log);
    producer_use(reply_log->producer, TOPIC_REPLIES);
    return reply_log;
}

static void send_to(struct reply_log *reply_log, int32_t partition, const Sanad__Replies *record)
{
    struct destination to = {.topic = TOPIC_REPLIES, .partition = partition};
    on_report(reply_log, NULL, producer_send(reply_log->producer, to, &record->base, NULL));
    rd_kafka_poll(reply_log->producer->kafka, 0);
}

void reply_log_add(struct reply_log *reply_log, struct task *const *tasks, size_t count,
                   const Sanad__Founding *founding)
{
    g_autoptr(Arena) arena = arena_new(count * sizeof(Sanad__Reply) * 2);
    Sanad__Commands commands = SANAD__COMMANDS__INIT;
    commands.station = (int32_t)tasks[0]->run->station;
    commands.station_id = id_field(&tasks[0]->run->station_id);
    commands.commands = ARENA_ARRAY(arena, Sanad__Command *, count);
    Sanad__Replies record = SANAD__REPLIES__INIT;
    record.replies = ARENA_ARRAY(arena, Sanad__Reply *, count);
    record.founding = (Sanad__Founding *)founding;
    for (size_t i = 0; i < count; i++) {
        if (!outcome_is_new(&tasks[i]->outcome))
            continue;
        record.replies[record.n_replies++] = reply_of(arena, tasks[i]);
        if (tasks[i]->by_operator)
            commands.commands[commands.n_commands++] = (Sanad__Command *)tasks[i]->command;
    }
    record.orders = commands.n_commands > 0 ? &commands : NULL;
    for (size_t left = record.n_replies; left > 0; left -= record.n_replies) {
        record.n_replies = replies_in_record(record.replies, left);
        send_to(reply_log, RD_KAFKA_PARTITION_UA, &record);
        record.replies += record.n_replies;
    }
}

void reply_log_invalidate_caches(struct reply_log *reply_log, int32_t partitions)
{
    Sanad__Replies record = SANAD__REPLIES__INIT;
    record.has_forget = record.forget = true;
    for (int32_t partition = 0; partition < partitions; partition++)
        send_to(reply_log, partition, &record);
}

const char *reply_log_close(struct reply_log *reply_log, int64_t timeout)
{
    on_report(reply_log, NULL,
              rd_kafka_flush(reply_log->producer->kafka, (int)(timeout / MILLISECOND)));
    producer_free(reply_log->producer);
    rd_kafka_resp_err_t error = reply_log->error;
    g_free(reply_log);
    return error == RD_KAFKA_RESP_ERR_NO_ERROR ? NULL : rd_kafka_err2str(error);
}
