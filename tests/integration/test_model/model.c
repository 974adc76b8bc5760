/* Keys, roles and the ledger. */
#include "model.h"

#define START_OF_2000 INT64_C(946684800)

bool object_if(struct model *model, bool condition, int status, const char *code)
{
    struct verdict *verdict = &model->verdict;
    g_assert(verdict->objection_count < G_N_ELEMENTS(verdict->objections));
    if (condition)
        verdict->objections[verdict->objection_count++] = (struct objection){status, code};
    return condition;
}

bool is_refused(const struct model *model)
{
    return model->verdict.objection_count > 0;
}

struct thing *find(struct model *model, int id, enum kind kind)
{
    static const char *const codes[] = {
        [REFUSAL] = "REVIEW_ITEM_NOT_FOUND", [SUBSCRIBER] = "SUBSCRIBER_NOT_FOUND",
        [METER] = "METER_NOT_FOUND",         [INVOICE] = "INVOICE_NOT_FOUND",
        [PAYMENT] = "PAYMENT_NOT_FOUND",     [ADJUSTMENT] = "ADJUSTMENT_NOT_FOUND",
        [MEMBER] = "MEMBER_NOT_FOUND",       [DEVICE] = "DEVICE_NOT_FOUND",
        [HANDOVER] = "HANDOVER_NOT_FOUND",   [TARIFF] = "TARIFF_NOT_FOUND",
    };
    struct thing *thing = &model->things[id];
    return object_if(model, thing->kind != kind, 404, codes[kind]) ? NULL : thing;
}

bool is_taken(const struct model *model, enum kind kind, int name, int except)
{
    EACH (id, model, kind) {
        const struct thing *thing = &model->things[id];
        bool gave_it_up = kind == METER && thing->ended;
        if (name != NONE && thing->name == name && id != except && !gave_it_up)
            return true;
    }
    return false;
}

struct thing *make(struct model *model, struct thing thing)
{
    thing.step = model->step;
    model->things[model->step->key] = thing;
    return &model->things[model->step->key];
}

void figure(struct model *model, const char *name, int64_t value)
{
    put(model->verdict.figures, name, value);
}

bool sent_by_manager(const struct model *model)
{
    return model->step->member == NONE || model->things[model->step->member].manager;
}

int64_t claimed_time(const struct step *step, const char *field)
{
    int64_t claimed = number_or(step->body, field, step->arrival);
    return claimed < START_OF_2000 || claimed > step->arrival ? step->arrival : claimed;
}

void move(struct model *model, int subscriber, int64_t amount, int64_t occurred_at)
{
    model->movements[model->movement_count++] =
        (struct movement){subscriber, amount, occurred_at, MAX(occurred_at, model->closed_until)};
    figure(model, "balance", balance_of(model, subscriber));
}

int64_t balance_of(const struct model *model, int subscriber)
{
    int64_t balance = 0;
    for (size_t i = 0; i < model->movement_count; i++)
        if (model->movements[i].subscriber == subscriber)
            balance += model->movements[i].amount;
    return balance;
}

void rule_close(struct model *model, const json_t *body)
{
    int64_t until = number(body, "until");
    object_if(model, until <= model->closed_until, 422, "PERIOD_ALREADY_CLOSED");
    object_if(model, until > model->step->arrival, 422, "PERIOD_IN_FUTURE");
    if (is_refused(model))
        return;
    model->closed_until = until;
    figure(model, "until", until);
}

static bool is_same_request(const struct step *a, const struct step *b)
{
    return a->member == b->member && g_str_equal(a->operation, b->operation) &&
           a->target == b->target && json_equal(a->body, b->body);
}

struct verdict model_judge(struct model *model, const struct step *step, rule *apply,
                           bool for_collectors)
{
    model->step = step;
    model->verdict = (struct verdict){.figures = new_fields()};
    const struct thing *known = &model->things[step->key];
    if (known->kind != UNUSED) {
        model->verdict.replay =
            !object_if(model, !is_same_request(known->step, step), 409, "IDEMPOTENCY_KEY_REUSED");
        return model->verdict;
    }

    model->key_count = step->key;
    object_if(model, model->things[step->device].ended, 403, "SENT_AFTER_REVOCATION");
    object_if(model, !for_collectors && !sent_by_manager(model), 403, "FORBIDDEN");
    if (!is_refused(model))
        apply(model, step->body);
    if (is_refused(model))
        make(model, (struct thing){REFUSAL, .first = voucher_of(model, step)});
    else if (known->kind == UNUSED)
        make(model, (struct thing){.kind = OTHER});
    return model->verdict;
}
