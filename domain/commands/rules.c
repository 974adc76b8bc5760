#include "commands/rules.h"

#include "api/metrics.h"
#include "api/soundness.h"
#include "commands/apply.h"

static char *inspect(enum topic topic, struct task *task)
{
    const char *field = NULL;
    enum soundness soundness = command_soundness(task->command, &field);
    const struct operation *operation = command_operation(task->command);
    if (soundness == COMMAND_BROKEN)
        return g_strconcat("has an invalid ", field, NULL);
    if (soundness == COMMAND_SOUND && !operation_travels_on(operation, topic))
        return g_strdup("belongs on another topic");
    task->newer = soundness == COMMAND_NEWER;
    task->alone = task->newer || operation_runs_alone(operation);
    return NULL;
}

static const char *name_of(const Sanad__Command *command)
{
    return command_operation(command)->name;
}

static void apply_and_count(struct db *db, struct batch *batch)
{
    batch_apply(db, batch);
    for (size_t i = 0; i < batch->count; i++) {
        const struct task *task = batch->tasks[i];
        if (task->outcome.status != 0)
            metrics_outcome(task->run->station_id, id_of(task->command->key),
                            command_operation(task->command), &task->outcome);
    }
}

#define RULES(topic) [topic] = {topic, inspect, name_of, apply_and_count, render_worker_metrics}

const struct rules *rules_for(enum topic topic)
{
    static const struct rules rules[COMMAND_TOPICS] = {RULES(TOPIC_BILLING), RULES(TOPIC_PAYMENT),
                                                       RULES(TOPIC_NOTICES)};
    return &rules[topic];
}
