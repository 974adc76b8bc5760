#include "ingress/reads/trace.h"

#include "ingress/reads/query.h"

static void queue_sql(struct query *query, struct db *db)
{
    const struct caller *caller = &query->exchange->caller;
    DB_QUEUE(db, "SELECT trace($1, $2)", db_id_param(query->exchange->path_id),
             caller->manager ? db_literal_param(DB_UUID, NULL) : db_id_param(caller->member_id));
}

static enum problem render(G_GNUC_UNUSED struct query *query, const struct db *db, GString *body)
{
    g_string_append(body, db_text(db_result(db, 1), 0, 0));
    return PROBLEM_NONE;
}

void serve_trace(struct exchange *exchange)
{
    struct query query = {
        .exchange = exchange, .slow = true, .queue_sql = queue_sql, .render = render};
    query_run(arena_copy(exchange->arena, &query, sizeof query));
}
