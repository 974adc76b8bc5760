/* What is owed on an invoice; payments, adjustments, collectors' cash and the review queue. */
#include "model.h"

static bool is_live_after(const struct model *model, int id, int subscriber, int since)
{
    return id > since && !model->things[id].ended && model->things[id].subscriber == subscriber;
}

static bool is_fee(const struct thing *adjustment)
{
    return says(adjustment->step->body, "kind", "fee");
}

static bool is_relieved_after(const struct model *model, int subscriber, int since)
{
    EACH (id, model, ADJUSTMENT)
        if (is_live_after(model, id, subscriber, since) && !is_fee(&model->things[id]))
            return true;
    return false;
}

int newest_live_invoice(const struct model *model, int subscriber)
{
    int newest = NONE;
    EACH (id, model, INVOICE)
        if (is_live_after(model, id, subscriber, NONE))
            newest = id;
    return newest;
}

int64_t remaining_on(const struct model *model, int invoice)
{
    int subscriber = model->things[invoice].subscriber;
    int64_t remaining = balance_of(model, subscriber);
    for (int id = 1; id <= model->key_count; id++) {
        const struct thing *later = &model->things[id];
        bool charge = later->kind == INVOICE || (later->kind == ADJUSTMENT && is_fee(later));
        if (charge && is_live_after(model, id, subscriber, invoice))
            remaining -= later->amount;
    }
    return MAX(0, remaining);
}

void describe_invoice(const struct model *model, int invoice, json_t *figures)
{
    if (model->things[invoice].ended) {
        put_word(figures, "status", "void");
        return;
    }
    int subscriber = model->things[invoice].subscriber;
    int newest = newest_live_invoice(model, subscriber);
    bool touched = is_relieved_after(model, subscriber, invoice);
    EACH (id, model, PAYMENT)
        touched |= is_live_after(model, id, subscriber, invoice);
    int64_t remaining = remaining_on(model, invoice);
    const char *owing = touched ? "partly_paid" : "unpaid";
    put(figures, "remaining", remaining);
    put_word(figures, "status", remaining == 0 ? "paid" : owing);
    put(figures, "carried_into", newest == invoice ? NONE : newest);
}

/* The balance without the live charges first posted after `relief`. */
static int64_t owed_as_of(const struct model *model, int subscriber, int relief)
{
    int64_t owed = balance_of(model, subscriber);
    EACH (id, model, INVOICE)
        if (is_live_after(model, id, subscriber, relief) && model->things[id].first > relief)
            owed -= model->things[id].amount;
    EACH (id, model, ADJUSTMENT)
        if (is_live_after(model, id, subscriber, relief) && is_fee(&model->things[id]))
            owed -= model->things[id].amount;
    return owed;
}

void guard_adjustments(struct model *model, int subscriber, int64_t lowered_by, int since)
{
    bool becomes_credit = false;
    EACH (id, model, ADJUSTMENT)
        if (is_live_after(model, id, subscriber, since) && !is_fee(&model->things[id]))
            becomes_credit |= owed_as_of(model, subscriber, id) < lowered_by;
    object_if(model, lowered_by > 0 && becomes_credit, 409, "ADJUSTMENT_WOULD_BECOME_CREDIT");
}

void rule_adjust(struct model *model, const json_t *body)
{
    int subscriber = id_in(body, "subscriber_id");
    int64_t amount = number(body, "amount");
    bool fee = says(body, "kind", "fee");
    if (find(model, subscriber, SUBSCRIBER) == NULL ||
        object_if(model, !fee && amount > balance_of(model, subscriber), 409,
                  "ADJUSTMENT_EXCEEDS_BALANCE"))
        return;
    int64_t at = claimed_time(model->step, "occurred_at");
    make(model,
         (struct thing){ADJUSTMENT, .subscriber = subscriber, .amount = amount, .occurred_at = at});
    move(model, subscriber, fee ? amount : -amount, at);
    figure(model, "amount", amount);
}

/* A reversal is never dated before what it undoes. */
static void reverse(struct model *model, struct thing *thing, int64_t change)
{
    thing->ended = true;
    move(model, thing->subscriber, change,
         MAX(claimed_time(model->step, "occurred_at"), thing->occurred_at));
    figure(model, "amount", thing->amount);
}

void rule_reverse_adjustment(struct model *model, const json_t *body G_GNUC_UNUSED)
{
    struct thing *adjustment = find(model, model->step->target, ADJUSTMENT);
    if (adjustment == NULL ||
        object_if(model, adjustment->ended, 409, "ADJUSTMENT_ALREADY_REVERSED"))
        return;
    int64_t change = is_fee(adjustment) ? -adjustment->amount : adjustment->amount;
    guard_adjustments(model, adjustment->subscriber, -change, model->step->target);
    if (!is_refused(model))
        reverse(model, adjustment, change);
}

/* A payment's `member` is whoever holds its notes. */
static struct thing payment_in(const struct step *step)
{
    return (struct thing){PAYMENT,
                          .name = name_in(step->body, "provider_reference"),
                          .provider = name_in(step->body, "provider"),
                          .subscriber = id_in(step->body, "subscriber_id"),
                          .member = says(step->body, "method", "cash") ? step->member : NONE,
                          .amount = number(step->body, "amount"),
                          .occurred_at = claimed_time(step, "received_at")};
}

static bool object_to_reference(struct model *model, const struct thing *payment)
{
    bool live = false;
    EACH (id, model, PAYMENT) {
        const struct thing *other = &model->things[id];
        live |=
            !other->ended && other->name == payment->name && other->provider == payment->provider;
    }
    return object_if(model, payment->name != NONE && live, 409, "PAYMENT_REFERENCE_DUPLICATE");
}

static void post_payment(struct model *model, struct thing payment)
{
    make(model, payment);
    move(model, payment.subscriber, -payment.amount, payment.occurred_at);
    model->cash[payment.member] += payment.amount;
}

static bool is_payment(const struct step *step)
{
    return g_str_equal(step->operation, "payment.take");
}

int voucher_of(const struct model *model, const struct step *step)
{
    const struct thing *earlier = &model->things[id_in(step->body, "replaces")];
    bool again = earlier->kind == REFUSAL && is_payment(earlier->step);
    return again ? earlier->first : step->key;
}

static void book(struct model *model, const struct thing *refusal, struct thing *payment)
{
    if (payment->member != NONE)
        payment->member = model->things[refusal->first].step->member;
    model->things[refusal->first].booked = true;
    EACH (id, model, REFUSAL)
        model->things[id].ended |= model->things[id].first == refusal->first;
}

static struct thing *find_replaced(struct model *model, int key)
{
    struct thing *refusal = find(model, key, REFUSAL);
    if (refusal == NULL)
        return NULL;
    object_if(model, refusal->step->member != model->step->member, 404, "REVIEW_ITEM_NOT_FOUND");
    object_if(model, !is_payment(refusal->step), 409, "REVIEW_NOT_A_PAYMENT");
    object_if(model, model->things[refusal->first].booked, 409, "REVIEW_ALREADY_RESOLVED");
    return refusal;
}

/* These checks have an order, so only the first that fails objects. */
static bool object_to_payment(struct model *model, const struct thing *payment, const json_t *body)
{
    int id = id_in(body, "invoice_id");
    const struct thing *invoice = &model->things[id];
    bool named = id != NONE;
    bool capped = !has(body, "allow_credit");
    bool ours = invoice->kind == INVOICE && invoice->subscriber == payment->subscriber;
    return find(model, payment->subscriber, SUBSCRIBER) == NULL ||
           object_if(model, named && !ours, 404, "INVOICE_NOT_FOUND") ||
           object_to_reference(model, payment) ||
           object_if(model, named && invoice->ended, 409, "INVOICE_VOID") ||
           object_if(model, named && id != newest_live_invoice(model, payment->subscriber), 409,
                     "INVOICE_CARRIED_FORWARD") ||
           object_if(model, named && capped && payment->amount > remaining_on(model, id), 409,
                     "PAYMENT_EXCEEDS_REMAINING") ||
           object_if(model, capped && payment->amount > balance_of(model, payment->subscriber), 409,
                     "PAYMENT_EXCEEDS_BALANCE");
}

void rule_pay(struct model *model, const json_t *body)
{
    struct thing payment = payment_in(model->step);
    struct thing *replaced =
        has(body, "replaces") ? find_replaced(model, id_in(body, "replaces")) : NULL;
    if (object_to_payment(model, &payment, body) || is_refused(model))
        return;
    if (replaced != NULL)
        book(model, replaced, &payment);
    post_payment(model, payment);
    figure(model, "amount", payment.amount);
}

void rule_reverse_payment(struct model *model, const json_t *body G_GNUC_UNUSED)
{
    struct thing *payment = find(model, model->step->target, PAYMENT);
    if (payment == NULL || object_if(model, payment->ended, 409, "PAYMENT_ALREADY_REVERSED"))
        return;
    model->cash[payment->member] -= payment->amount;
    reverse(model, payment, payment->amount);
}

static bool has_later_open_entry(const struct model *model, const struct thing *refusal)
{
    bool found = false;
    EACH (id, model, REFUSAL)
        found |= id > refusal->step->key && model->things[id].first == refusal->first &&
                 !model->things[id].ended;
    return found;
}

static void post_from_review(struct model *model, struct thing *refusal, const json_t *body)
{
    if (object_if(model, !is_payment(refusal->step), 409, "REVIEW_NOT_A_PAYMENT"))
        return;
    struct thing payment = payment_in(refusal->step);
    payment.subscriber = (int)number_or(body, "subscriber_id", payment.subscriber);
    if (has(body, "provider_reference"))
        payment.name = name_in(body, "provider_reference");
    if (!object_if(model, model->things[refusal->first].booked, 409, "REVIEW_ALREADY_RESOLVED"))
        object_if(model, has_later_open_entry(model, refusal), 409, "REVIEW_ENTERED_AGAIN");
    find(model, payment.subscriber, SUBSCRIBER);
    object_to_reference(model, &payment);
    if (is_refused(model))
        return;
    book(model, refusal, &payment);
    post_payment(model, payment);
    figure(model, "payment_id", model->step->key);
}

void rule_resolve(struct model *model, const json_t *body)
{
    struct thing *refusal = find(model, model->step->target, REFUSAL);
    if (refusal == NULL || object_if(model, refusal->ended, 409, "REVIEW_ALREADY_RESOLVED"))
        return;
    bool post = says(body, "decision", "post");
    if (post)
        post_from_review(model, refusal, body);
    else
        refusal->ended = true;
    put_word(model->verdict.figures, "resolution", post ? "posted" : "dismissed");
}

void rule_hand_over(struct model *model, const json_t *body)
{
    int giver = id_in(body, "member_id");
    if (find(model, giver, MEMBER) == NULL ||
        object_if(model, giver == model->step->member, 403, "HANDOVER_TO_SELF"))
        return;
    model->cash[giver] -= number(body, "amount");
    make(model, (struct thing){HANDOVER, .member = giver, .amount = number(body, "amount")});
    figure(model, "cash_held", model->cash[giver]);
}

void rule_reverse_handover(struct model *model, const json_t *body G_GNUC_UNUSED)
{
    struct thing *handover = find(model, model->step->target, HANDOVER);
    if (handover == NULL || object_if(model, handover->ended, 409, "HANDOVER_ALREADY_REVERSED"))
        return;
    handover->ended = true;
    model->cash[handover->member] += handover->amount;
    figure(model, "cash_held", model->cash[handover->member]);
}
