#include "clerk.h"

#include "api/request.h"
#include "base/times.h"
#include "books/store.h"
#include "commands/receipts.h"
#include "db/planning.h"
#include "support/database.h"

#define TIMEOUT (600 * SECOND)

struct clerk {
    struct db *db, *bulk_db; /* each planned as the workers' are */
    GRand *dice;
    struct run run;
    struct conventions conventions;
    struct arena *arena;
    struct books *books;
    const Sanad__Command *last;
};

static void begin_batch(struct clerk *clerk)
{
    clerk->arena = arena_new(1 << 20);
    clerk->books = books_new(1 << 20);
    clerk_want(clerk, TABLE_station, clerk->run.station_id);
}

static void end_batch(struct clerk *clerk)
{
    books_free(clerk->books);
    arena_unref(clerk->arena);
}

static void clerk_free(void *pointer)
{
    struct clerk *clerk = pointer;
    end_batch(clerk);
    db_free(clerk->db);
    db_free(clerk->bulk_db);
    g_free(clerk);
}

static struct db *connect_with(const char *settings)
{
    return db_new((struct db_options){
        .url = database_url("owner"), .application = "survey", .settings = settings});
}

struct clerk *clerk_new(const struct staff *staff, GRand *dice)
{
    struct clerk *clerk = g_new(struct clerk, 1);
    *clerk = (struct clerk){
        .db = connect_with("synchronous_commit=off " PLAN_BY_KEY),
        .bulk_db = connect_with(
            "synchronous_commit=off jit=off work_mem=64MB plan_cache_mode=force_custom_plan"),
        .dice = dice,
        .run = {staff->station, staff->station_id, STALL_NONE},
        .conventions = {.currency_digits = 2, .zone = time_zone("Asia/Aden")}};
    begin_batch(clerk);
    return keep(clerk, clerk_free);
}

static void exchange(struct db *db)
{
    assert_that(db_exchange(db, TIMEOUT), "%s", db_fault(db)->message);
}

const void *clerk_peek(struct clerk *clerk, enum table table, struct id id)
{
    return books_peek(clerk->books, table, (struct row_key){clerk->run.station, id});
}

void clerk_want(struct clerk *clerk, enum table table, struct id id)
{
    clerk_peek(clerk, table, id);
}

void clerk_load(struct clerk *clerk)
{
    struct load load = store_queue_load(clerk->db, clerk->books);
    exchange(clerk->db);
    store_take_load(clerk->db, &load, clerk->books);
}

static struct id next_key(struct clerk *clerk)
{
    struct id key;
    for (size_t i = 0; i < ID_BYTES; i += sizeof(uint32_t))
        memcpy(key.bytes + i, &(uint32_t){g_rand_int(clerk->dice)}, sizeof(uint32_t));
    return id_as_version_4(key);
}

static const Sanad__Command *command_for(struct clerk *clerk, struct order order)
{
    struct id *ids = arena_copy(
        clerk->arena, (struct id[]){next_key(clerk), order.from.member_id, order.from.device_id},
        3 * sizeof(struct id));
    Sanad__Command *command = ARENA_ARRAY(clerk->arena, Sanad__Command, 1);
    sanad__command__init(command);
    command->key = id_field(&ids[0]);
    command->member_id = id_field(&ids[1]);
    command->device_id = id_field(&ids[2]);
    command->arrived_at = order.arrived_at;
    struct complaint complaint;
    struct reader reader = {clerk->arena, clerk->conventions, &complaint};
    const struct operation *operation = operation_of_kind(order.kind);
    assert_that(request_read(&reader, operation, order.target, order.body, command), "%s: %s",
                operation->name, complaint_detail(&complaint, LANGUAGE_ENGLISH));
    json_decref(order.body);
    return command;
}

struct id clerk_apply(struct clerk *clerk, struct order order)
{
    struct task task = {.command = command_for(clerk, order), .run = &clerk->run};
    /* A refusal is kept only once the rows that it asked for are known to be absent. */
    do {
        books_settle_wants(clerk->books);
        task_decide(clerk->books, &task, PROBLEM_NONE);
    } while (!outcome_is_new(&task.outcome) && books_want_rows(clerk->books));
    assert_that(task.outcome.code == NULL || order.may_be_refused, "%s was refused with %s",
                operation_of_kind(order.kind)->name, task.outcome.code);
    clerk->last = task.command;
    return id_of(task.command->key);
}

void clerk_save(struct clerk *clerk)
{
    const struct operation *operation = command_operation(clerk->last);
    store_queue_save(clerk->db, clerk->books);
    exchange(clerk->db);
    if (operation->bulk != NULL) {
        operation->bulk(clerk->bulk_db, clerk->run.station, clerk->last);
        exchange(clerk->bulk_db);
    }
    end_batch(clerk);
    begin_batch(clerk);
}
