#include "worker/reply.h"

#include "db/migrations.h"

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

struct outcome reply_outcome(const Sanad__Reply *reply)
{
    return (struct outcome){reply->status, reply->code, reply->answer, reply->has_answer,
                            reply->replayed};
}
