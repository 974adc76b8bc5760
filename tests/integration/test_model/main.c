/* Random histories of every command agree with a model of the rules, however they are batched.
 * SANAD_TEST_SEED picks the first history and SANAD_TEST_HISTORIES how many there are. */
#include "replay.h"

#include "support/harness.h"
#include "support/seed.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *shown(const json_t *json)
{
    return json == NULL ? "nothing" : keep(json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY), free);
}

static json_t *spelled_for(const struct replay *replay, json_t *fields)
{
    return on_the_wire(fields, &replay->history->model.setting, replay->station->id);
}

static const char *in_words(const struct replay *replay, int index)
{
    const struct step *step = &replay->history->steps[index];
    return text("SANAD_TEST_SEED=%u, station %d, step %d: %s of %d by member %d under key %d: %s",
                replay->history->seed, replay->station->number, index, step->operation,
                step->target, step->member, step->key, shown(spelled_for(replay, step->body)));
}

static void assert_figures(const struct replay *replay, int step, json_t *figures, json_t *answer)
{
    const char *name = NULL;
    json_t *expected = NULL;
    json_t *spelled = spelled_for(replay, figures);
    json_object_foreach(spelled, name, expected)
    {
        assert_that(json_equal(expected, json_object_get(answer, name)),
                    "%s\nthe model's %s is %s, but the product has %s", in_words(replay, step),
                    name, shown(expected), shown(answer));
    }
}

static bool same_outcome(const struct outcome *a, const struct outcome *b)
{
    return a->status == b->status && g_strcmp0(a->code, b->code) == 0 &&
           a->answer.len == b->answer.len &&
           (a->answer.len == 0 || memcmp(a->answer.data, b->answer.data, a->answer.len) == 0);
}

static bool allows(const struct verdict *verdict, const struct outcome *outcome)
{
    for (size_t i = 0; i < verdict->objection_count; i++)
        if (outcome->status == verdict->objections[i].status &&
            g_strcmp0(outcome->code, verdict->objections[i].code) == 0)
            return true;
    return verdict->objection_count == 0 && outcome->status == 201;
}

static void assert_step_agrees(const struct replay *replay, int step)
{
    const struct verdict *verdict = &replay->history->verdicts[step];
    const struct outcome *outcome = &replay->tasks[step].outcome;
    const struct outcome *first = &replay->tasks[replay->history->steps[step].key].outcome;
    if (verdict->replay) {
        assert_that(outcome->replayed && same_outcome(outcome, first), "%s\nis not a true replay",
                    in_words(replay, step));
        return;
    }
    assert_that(allows(verdict, outcome) && !outcome->replayed,
                "%s\nthe model says %s, but the product %d %s", in_words(replay, step),
                verdict->objection_count > 0 ? verdict->objections[0].code : "201", outcome->status,
                outcome->code != NULL ? outcome->code : "");
    if (outcome->status == 201)
        assert_figures(replay, step, verdict->figures, answer_to(replay, step));
}

static void assert_every_command_went_both_ways(const struct replay *replay)
{
    const char *operation = NULL;
    for (size_t i = 0; (operation = modelled_operation(i)) != NULL; i++) {
        bool applied = false;
        bool refused = false;
        for (int step = 1; step <= replay->history->last; step++) {
            const struct outcome *outcome = &replay->tasks[step].outcome;
            if (outcome_is_new(outcome) &&
                g_str_equal(replay->history->steps[step].operation, operation))
                *(outcome->code == NULL ? &applied : &refused) = true;
        }
        assert_that(applied && refused, "SANAD_TEST_SEED=%u: %s was never %s",
                    replay->history->seed, operation, applied ? "refused" : "applied");
    }
}

static void assert_same_outcomes(const struct replay *replay, const struct replay *twin)
{
    for (int step = 1; step <= replay->history->last; step++) {
        const struct outcome *a = &replay->tasks[step].outcome;
        const struct outcome *b = &twin->tasks[step].outcome;
        assert_that(same_outcome(a, b) && a->replayed == b->replayed && a->stored == b->stored,
                    "%s\nends otherwise than it does alone", in_words(twin, step));
    }
}

static void assert_read(const struct replay *replay, const char *collection, int id,
                        json_t *figures)
{
    const struct answer *read = get(replay->station->manager, "/v1/%s/%s", collection, uuid_of(id));
    assert_figures(replay, id, figures, read->json);
}

static void assert_reads_agree(const struct replay *replay)
{
    const struct model *model = &replay->history->model;
    EACH (id, model, SUBSCRIBER) {
        json_t *figures = new_fields();
        put(figures, "balance", balance_of(model, id));
        assert_read(replay, "subscribers", id, figures);
    }
    EACH (id, model, MEMBER) {
        json_t *figures = new_fields();
        put(figures, "cash_held", model->cash[id]);
        assert_read(replay, "members", id, figures);
    }
    EACH (id, model, INVOICE) {
        json_t *figures = new_fields();
        describe_invoice(model, id, figures);
        assert_read(replay, "invoices", id, figures);
    }
}

static void assert_ledger_agrees(const struct replay *replay)
{
    const struct model *model = &replay->history->model;
    char **rows = lines_of(
        sql("SELECT subscriber_id, CASE debit WHEN 'receivable' THEN amount ELSE -amount END,"
            " extract(epoch FROM occurred_at)::bigint, extract(epoch FROM effective_at)::bigint"
            " FROM ledger WHERE station = %d AND subscriber_id IS NOT NULL AND amount > 0"
            " AND kind NOT IN ('closing', 'opening') ORDER BY number",
            replay->station->number));
    for (size_t i = 0; i < model->movement_count; i++) {
        struct movement moved = model->movements[i];
        if (moved.amount == 0)
            continue;
        const char *expected =
            text("%s|%" PRId64 "|%" PRId64 "|%" PRId64, uuid_of(moved.subscriber), moved.amount,
                 moved.occurred_at, moved.effective_at);
        assert_that(g_strcmp0(*rows, expected) == 0, "SANAD_TEST_SEED=%u: entry %s should be %s",
                    replay->history->seed, *rows != NULL ? *rows : "(none)", expected);
        rows++;
    }
    assert_that(*rows == NULL, "SANAD_TEST_SEED=%u: entry %s is one too many",
                replay->history->seed, *rows);
}

static void assert_verified(const struct replay *replay)
{
    const struct output *verified = run("sanad verify --station %s", replay->station->id);
    assert_that(verified->status == 0, "SANAD_TEST_SEED=%u: %s%s", replay->history->seed,
                verified->out, verified->err);
}

static void check_history(const struct history *history)
{
    const struct replay *alone = replay_in_batches(history, 1, 1);
    for (int step = 1; step <= history->last; step++)
        assert_step_agrees(alone, step);
    assert_every_command_went_both_ways(alone);

    const struct replay *twins[] = {alone, replay_in_batches(history, 1, 25),
                                    replay_in_batches(history, MOST_STEPS, MOST_STEPS)};
    for (size_t i = 0; i < G_N_ELEMENTS(twins); i++) {
        assert_same_outcomes(alone, twins[i]);
        assert_ledger_agrees(twins[i]);
        assert_verified(twins[i]);
    }
    assert_reads_agree(twins[1]);
}

static void random_histories_agree_with_the_model_in_any_batches(void **state)
{
    uint32_t first = test_seed();
    uint32_t count = number_from_environment("SANAD_TEST_HISTORIES", 3);
    for (uint32_t i = 0; i < count; i++) {
        check_history(history_from(first + i));
        story_end(state);
    }
}

STORIES(STORY(random_histories_agree_with_the_model_in_any_batches))
