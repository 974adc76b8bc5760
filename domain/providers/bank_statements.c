/* A bank statement settles the payments of unknown outcome that it lists, and is kept to be
 * compared with the books. */
#include "api/path.h"
#include "base/text.h"
#include "providers/attempts.h"
#include "providers/rules.h"
#include "providers/settlement.h"

/* A line may give the provider's reference, or our own id for the attempt, which is all that we
 * have of a MoMo payment whose answer was lost. */
static bool find_named(struct decision *decision, const struct bank_statement_line *line,
                       enum provider provider, struct attempt_rows *rows)
{
    const char *text = line->provider_reference;
    const struct attempt_reference *known =
        PEEK(decision, attempt_reference, line->reference_digest);
    struct id attempt_id = known != NULL ? known->attempt_id : NO_ID;
    if (known == NULL && !id_parse(text, strlen(text), &attempt_id))
        return false;
    return find_attempt_rows(decision, attempt_id, rows) && rows->attempt->provider == provider &&
           !attempt_is_refund(rows->attempt);
}

static enum problem settle_by(struct decision *decision, const struct bank_statement_line *line,
                              const struct attempt_rows *rows)
{
    enum problem problem = settle_success(decision, rows, NULL);
    attempt_watch(rows->attempt, decision->arrived_at); /* the provider's answer may differ */
    record_evidence(decision, rows,
                    (struct evidence){.source = SOURCE_STATEMENT,
                                      .finding = FOUND_SUCCEEDED,
                                      .detail = line->provider_reference});
    return problem;
}

static enum problem settle_line(struct decision *decision, struct bank_statement_line *line,
                                enum provider provider, int64_t *settled)
{
    struct attempt_rows rows;
    if (provider == 0 || !find_named(decision, line, provider, &rows))
        return PROBLEM_NONE;
    /* A file may list declined payments too, so of any other state it only prompts a query. */
    bool settles = rows.attempt->state == OUTCOME_UNKNOWN && line->amount == rows.payment->amount;
    if (!settles)
        attempt_prompt(rows.attempt, decision->arrived_at);
    *settled += settles;
    enum problem problem = settles ? settle_by(decision, line, &rows) : PROBLEM_NONE;
    /* If both providers took it, the second is in the books under its attempt's id. */
    line->payment_id =
        id_equal(rows.payment->attempt_id, rows.attempt->id) ? rows.payment->id : rows.attempt->id;
    return problem;
}

static struct bank_statement *
add_bank_statement(struct decision *decision, const Sanad__Reconcile *request, struct id contents)
{
    g_autofree char *provider = text_folded(request->provider);
    return ADD(decision, bank_statement, .id = contents, .public_id = decision->key,
               .member_id = decision->member_id, .provider = arena_text(decision->arena, provider),
               .starts_at = request->from, .until = request->until,
               .received_at = decision->arrived_at,
               .event = announce(decision, EVENT_STATEMENT_RECEIVED, decision->key, NO_ID));
}

enum problem decide_reconcile(struct decision *decision)
{
    const Sanad__Reconcile *request = decision->command->reconcile;
    struct id contents =
        id_digest(decision->command->fingerprint.data, decision->command->fingerprint.len);
    const struct bank_statement *statement = PEEK(decision, bank_statement, contents);
    bool is_new = statement == NULL;
    if (is_new)
        statement = add_bank_statement(decision, request, contents);

    Sanad__ReconcileAnswer answer = SANAD__RECONCILE_ANSWER__INIT;
    enum provider provider = label_value(&provider_labels, statement->provider);
    for (size_t i = 0; i < request->n_lines; i++) {
        const Sanad__StatementLine *given = request->lines[i];
        struct bank_statement_line line = {
            .station = statement->station,
            .statement_id = statement->public_id,
            .place = (int64_t)i,
            .source_row = given->row,
            .amount = given->amount,
            .provider_reference = given->provider_reference,
            .reference_digest = text_digest(request->provider, given->provider_reference)};
        enum problem problem = settle_line(decision, &line, provider, &answer.settled);
        if (problem != PROBLEM_NONE && !books_want_rows(decision->books))
            return problem; /* while rows are wanted it goes on, to ask for all of them at once */
        if (is_new)
            books_add(decision->books, TABLE_bank_statement_line, &line);
    }
    g_autofree char *path = path_fill("/v1/statements/{id}", statement->public_id);
    answer.id = id_field(&statement->public_id);
    answer.status_path = path;
    return give_answer(decision, &answer.base);
}
