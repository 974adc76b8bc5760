#include "cli/replay.h"

#include "api/operations.h"
#include "base/log.h"
#include "cli.sql.h"
#include "cli/operator.h"
#include "commands/apply.h"
#include "worker/reply.h"

enum {
    MOST_IN_BATCH = 1024,
    BYTES_PER_TASK = 2048
};

static void replay_free(void *pointer)
{
    struct replay *replay = pointer;
    g_ptr_array_unref(replay->losses);
    g_free(replay);
}

static struct replay *replay_of(GPtrArray *replays, GHashTable *by_id,
                                const struct lost_command *loss)
{
    struct replay *replay = g_hash_table_lookup(by_id, &loss->station_id);
    if (replay == NULL) {
        replay = g_new(struct replay, 1);
        *replay = (struct replay){.run = {loss->key.station, loss->station_id, STALL_NONE},
                                  .losses = g_ptr_array_new()};
        g_hash_table_insert(by_id, &replay->run.station_id, replay);
        g_ptr_array_add(replays, replay);
    }
    return replay;
}

/* A reply names its station only by number, so one whose command is gone takes the station's id
 * from another command with that number. */
static GPtrArray *group_by_station(const struct lost_commands *losses)
{
    unsigned count = 0;
    g_autofree struct lost_command **all =
        (struct lost_command **)g_hash_table_get_keys_as_array(losses->by_key, &count);
    g_autoptr(GHashTable) ids = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (unsigned i = 0; i < count; i++)
        if (all[i]->command != NULL && all[i]->reply != NULL)
            g_hash_table_insert(ids, &all[i]->key.station, &all[i]->station_id);

    GPtrArray *replays = g_ptr_array_new_with_free_func(replay_free);
    g_autoptr(GHashTable) by_id = g_hash_table_new(id_hash, id_matches);
    for (unsigned i = 0; i < count; i++) {
        const struct id *id = g_hash_table_lookup(ids, &all[i]->key.station);
        if (all[i]->command == NULL && id != NULL)
            all[i]->station_id = *id;
        g_ptr_array_add(replay_of(replays, by_id, all[i])->losses, all[i]);
    }
    return replays;
}

/* Gives the station's last turn. Its number may differ from Kafka's, if a new station has taken
 * that since the restore. */
static int64_t find_station(struct db *db, struct replay *replay)
{
    size_t found = DB_QUEUE(db, SQL_STATION_TURN, db_id_param(replay->run.station_id));
    exchange_or_exit(db);
    replay->exists = PQntuples(db_result(db, found)) > 0;
    if (!replay->exists)
        return 0;
    replay->run.station = db_int(db_result(db, found), 0, 0);
    return db_int(db_result(db, found), 0, 1);
}

static bool is_real(const struct replay *replay)
{
    return replay->exists || replay->founding != NULL;
}

/* A record that named no real station was a dead letter, and never applied. */
static bool may_have_been_applied(const struct replay *replay, const struct lost_command *loss)
{
    return loss->reply != NULL || replay->founding != NULL ||
           (replay->exists && loss->key.station == replay->run.station);
}

static bool can_be_replayed(const struct replay *replay, const struct lost_command *loss)
{
    return is_real(replay) && loss->command != NULL;
}

/* Gives how many were dropped. */
static int64_t keep_only(struct replay *replay,
                         bool (*wanted)(const struct replay *, const struct lost_command *))
{
    GPtrArray *losses = replay->losses;
    int kept = 0;
    for (unsigned i = 0; i < losses->len; i++)
        if (wanted(replay, losses->pdata[i]))
            losses->pdata[kept++] = losses->pdata[i];
    int64_t dropped = (int64_t)losses->len - kept;
    g_ptr_array_set_size(losses, kept);
    return dropped;
}

static void plan(struct db *db, struct replay *replay)
{
    int64_t last_turn = find_station(db, replay);
    keep_only(replay, may_have_been_applied);
    int64_t empty_turns = sort_by_commit(replay->losses, last_turn);
    replay->tally.beyond_recovery =
        keep_only(replay, can_be_replayed) + (is_real(replay) ? empty_turns : 0);
    replay->tally.commands = replay->losses->len;
    for (unsigned i = 0; i < replay->losses->len; i++) {
        const struct lost_command *loss = replay->losses->pdata[i];
        replay->tally.refusals += loss->reply != NULL && loss->reply->code != NULL;
    }
}

/* Highest first, so that a station that needs a new number does not take one that a later replay
 * needs. */
static int by_number(const void *left, const void *right)
{
    return (int)((*(struct replay *const *)right)->run.station -
                 (*(struct replay *const *)left)->run.station);
}

GPtrArray *replays_plan(struct db *db, const struct lost_commands *losses)
{
    GPtrArray *replays = group_by_station(losses);
    for (unsigned i = replays->len; i-- > 0;) {
        struct replay *replay = replays->pdata[i];
        replay->founding = g_hash_table_lookup(losses->foundings, &replay->run.station_id);
        plan(db, replay);
        if (replay->tally.commands + replay->tally.beyond_recovery == 0)
            g_ptr_array_remove_index_fast(replays, i);
    }
    g_ptr_array_sort(replays, by_number);
    return replays;
}

static size_t batch_length(struct lost_command *const *losses, size_t left)
{
    size_t count = 0;
    while (count < MIN(left, MOST_IN_BATCH) &&
           !operation_runs_alone(command_operation(losses[count]->command)))
        count++;
    return MAX(count, 1);
}

static struct task *task_of(struct arena *arena, struct run *run, const struct lost_command *loss)
{
    struct task task = {.command = loss->command, .by_operator = loss->by_operator, .run = run};
    if (loss->reply != NULL) {
        struct outcome told = reply_outcome(loss->reply);
        task.told = arena_copy(arena, &told, sizeof told);
    }
    return arena_copy(arena, &task, sizeof task);
}

static void apply(struct db *db, struct batch *batch, struct run *run, struct reply_log *reply_log)
{
    do {
        run->stall = STALL_NONE;
        batch_apply(db, batch);
        reply_log_add(reply_log, batch->tasks, batch->count, NULL);
    } while (run->stall == STALL_LOCKED ||
             (run->stall == STALL_NONE && batch->tasks[0]->outcome.status == 0));
    if (run->stall != STALL_NONE)
        log_fatal("the recovery is unfinished: mend the cause and run it again", "station",
                  id_text(run->station_id).text, "cause", batch->fault.message);
}

void replay_run(struct db *db, struct replay *replay, struct reply_log *reply_log)
{
    if (!replay->exists && replay->founding != NULL) {
        create_station(db, replay->run.station_id, replay->founding, replay->run.station);
        find_station(db, replay);
    }
    g_autoptr(Failures) failures = failures_new();
    struct lost_command *const *losses = (struct lost_command *const *)replay->losses->pdata;
    for (size_t done = 0, count = 0; done < replay->losses->len; done += count) {
        count = batch_length(losses + done, replay->losses->len - done);
        g_autoptr(Arena) arena = arena_new(count * BYTES_PER_TASK);
        struct task **tasks = ARENA_ARRAY(arena, struct task *, count);
        for (size_t i = 0; i < count; i++)
            tasks[i] = task_of(arena, &replay->run, losses[done + i]);
        apply(db,
              &(struct batch){.arena = arena,
                              .tasks = tasks,
                              .count = count,
                              .locking = LOCK_SOON,
                              .failures = failures},
              &replay->run, reply_log);
        for (size_t i = 0; i < count; i++)
            replay->tally.differences += task_went_otherwise(tasks[i]);
    }
}
