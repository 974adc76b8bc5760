#include "worker/reply.h"

#include "db/migrations.h"

/* Well below LARGEST_RECORD_BYTES. */
enum {
    MOST_REPLY_BYTES = 1024 * 1024,
    BYTES_BESIDES_ANSWER = 160
};

Sanad__Reply *reply_of(struct arena *arena, const struct task *task)
{
    Sanad__Reply *reply = ARENA_ARRAY(arena, Sanad__Reply, 1);
    sanad__reply__init(reply);
    reply->station = (int32_t)task->run->station;
    reply->key = task->command->key;
    reply->member_id = task->command->member_id;
    reply->fingerprint = task->command->fingerprint;
    reply->status = task->outcome.status;
    reply->code = (char *)task->outcome.code;
    reply->has_answer = task->outcome.stored;
    reply->answer = task->outcome.answer;
    reply->has_replayed = reply->replayed = task->outcome.replayed;
    reply->has_turn = reply->has_schema = outcome_is_new(&task->outcome);
    reply->turn = task->turn;
    reply->schema = (int32_t)migration_count;
    return reply;
}

size_t replies_in_record(Sanad__Reply *const *replies, size_t count)
{
    size_t taken = 0;
    for (size_t bytes = 0; taken < count && bytes < MOST_REPLY_BYTES; taken++)
        bytes += BYTES_BESIDES_ANSWER + replies[taken]->answer.len;
    return taken;
}

struct outcome reply_outcome(const Sanad__Reply *reply)
{
    return (struct outcome){reply->status, reply->code, reply->answer, reply->has_answer,
                            reply->replayed};
}
