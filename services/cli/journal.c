#include "cli/journal.h"

#include "base/times.h"
#include "kafka/client.h"
#include "worker/reply.h"

struct journal {
    struct producer *producer;
    rd_kafka_resp_err_t error;
};

static void on_report(void *pointer, G_GNUC_UNUSED void *token, rd_kafka_resp_err_t error)
{
    struct journal *journal = pointer;
    if (journal->error == RD_KAFKA_RESP_ERR_NO_ERROR)
        journal->error = error;
}

struct journal *journal_new(void)
{
    struct journal *journal = g_new0(struct journal, 1);
    journal->producer = producer_new("0", on_report, journal);
    producer_use(journal->producer, TOPIC_REPLIES);
    return journal;
}

static void send_to(struct journal *journal, int32_t partition, const Sanad__Replies *record)
{
    struct destination to = {.topic = TOPIC_REPLIES, .partition = partition};
    on_report(journal, NULL, producer_send(journal->producer, to, &record->base, NULL));
    rd_kafka_poll(journal->producer->kafka, 0);
}

void journal_add(struct journal *journal, struct task *const *tasks, size_t count,
                 const Sanad__Founding *founding)
{
    g_autoptr(Arena) arena = arena_new(count * sizeof(Sanad__Reply) * 2);
    Sanad__Commands orders = SANAD__COMMANDS__INIT;
    orders.station = (int32_t)tasks[0]->run->station;
    orders.station_id = id_field(&tasks[0]->run->station_id);
    orders.commands = ARENA_ARRAY(arena, Sanad__Command *, count);
    Sanad__Replies record = SANAD__REPLIES__INIT;
    record.replies = ARENA_ARRAY(arena, Sanad__Reply *, count);
    record.founding = (Sanad__Founding *)founding;
    for (size_t i = 0; i < count; i++) {
        if (!outcome_is_new(&tasks[i]->outcome))
            continue;
        record.replies[record.n_replies++] = reply_of(arena, tasks[i]);
        if (tasks[i]->by_operator)
            orders.commands[orders.n_commands++] = (Sanad__Command *)tasks[i]->command;
    }
    record.orders = orders.n_commands > 0 ? &orders : NULL;
    for (size_t left = record.n_replies; left > 0; left -= record.n_replies) {
        record.n_replies = replies_in_record(record.replies, left);
        send_to(journal, RD_KAFKA_PARTITION_UA, &record);
        record.replies += record.n_replies;
    }
}

void journal_add_forgetting(struct journal *journal, int32_t partitions)
{
    Sanad__Replies record = SANAD__REPLIES__INIT;
    record.has_forget = record.forget = true;
    for (int32_t partition = 0; partition < partitions; partition++)
        send_to(journal, partition, &record);
}

const char *journal_close(struct journal *journal, int64_t patience)
{
    on_report(journal, NULL,
              rd_kafka_flush(journal->producer->kafka, (int)(patience / MILLISECOND)));
    producer_free(journal->producer);
    rd_kafka_resp_err_t error = journal->error;
    g_free(journal);
    return error == RD_KAFKA_RESP_ERR_NO_ERROR ? NULL : rd_kafka_err2str(error);
}
