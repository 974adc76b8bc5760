#include "providers/settlement.h"

#include "api/path.h"
#include "api/render.h"
#include "base/text.h"
#include "base/times.h"
#include "payments/payments.h"
#include "providers/attempts.h"
#include "review/refusals.h"

bool find_attempt_rows(struct decision *decision, struct id attempt_id, struct attempt_rows *rows)
{
    rows->attempt = FIND(decision, attempt, attempt_id);
    rows->payment =
        rows->attempt == NULL ? NULL : FIND(decision, provider_payment, rows->attempt->payment_id);
    return rows->payment != NULL;
}

struct id account_key(enum provider provider)
{
    return text_digest("account", label_name(&provider_labels, provider));
}

struct provider_account *find_account(struct decision *decision, enum provider provider)
{
    return provider == 0 ? NULL : FIND(decision, provider_account, account_key(provider));
}

/* MoMo takes only a version 4 UUID, and stations may share a provider's account. */
static struct id attempt_id_for(struct decision *decision, struct id cause, enum provider provider)
{
    const struct id seed[] = {decision->station->id, cause, account_key(provider)};
    return reserve_id(decision, id_as_version_4(id_digest(seed, sizeof seed)));
}

struct attempt *start_attempt(struct decision *decision, struct provider_payment *payment,
                              const struct provider_account *account, struct attempt draft)
{
    bool refund = attempt_is_refund(&draft);
    int64_t now = decision->arrived_at;
    draft.station = payment->station;
    draft.id = attempt_id_for(decision, refund ? draft.refund_key : payment->id, account->provider);
    draft.payment_id = payment->id;
    draft.provider = account->provider;
    draft.state = RECEIVED;
    draft.step = attempt_first_step(&draft);
    draft.started_at = draft.next_call_at = now;
    draft.deadline = refund ? now + account->deadline_seconds * SECOND : payment->deadline;
    draft.escalate_at = now + account->max_unknown_seconds * SECOND;
    draft.unknown_since = draft.prompted_at = NONE;
    *(refund ? &payment->refund_id : &payment->attempt_id) = draft.id;
    return books_add(decision->books, TABLE_attempt, &draft);
}

static void move_payment(struct decision *decision, struct provider_payment *payment,
                         enum provider_state state)
{
    static const enum event_type events[provider_state_COUNT] = {
        [PROCESSING] = EVENT_PROVIDER_PAYMENT_PROCESSING,
        [OUTCOME_UNKNOWN] = EVENT_PROVIDER_PAYMENT_UNKNOWN,
        [SUCCEEDED] = EVENT_PROVIDER_PAYMENT_SUCCEEDED,
        [FAILED] = EVENT_PROVIDER_PAYMENT_FAILED,
        [REFUNDED] = EVENT_PROVIDER_PAYMENT_REFUNDED,
    };
    if (!state_may_become(payment->state, state))
        return;
    if (state_is_open(payment->state) && !state_is_open(state))
        release(decision, TABLE_open_payment_claim, payment->subscriber_id);
    payment->state = state;
    announce(decision, events[state], payment->id, payment->subscriber_id);
}

void follow_attempt(struct decision *decision, const struct attempt_rows *rows)
{
    if (id_equal(rows->payment->attempt_id, rows->attempt->id) &&
        state_is_open(rows->attempt->state))
        move_payment(decision, rows->payment, rows->attempt->state);
}

static void file_for_review(struct decision *decision, const struct attempt_rows *rows,
                            struct id id, enum problem problem)
{
    Sanad__ProviderPaymentAnswer about = SANAD__PROVIDER_PAYMENT_ANSWER__INIT;
    g_autofree char *path = path_fill(PROVIDER_PAYMENT_PATH, rows->payment->id);
    about.subscriber_id = id_field(&rows->payment->subscriber_id);
    about.amount = rows->payment->amount;
    about.provider = label_name(&provider_labels, rows->attempt->provider);
    about.state = label_name(&provider_state_labels, rows->attempt->state);
    about.provider_reference = (char *)rows->attempt->provider_reference;
    about.status_path = path;
    g_autoptr(GString) json = g_string_new("{");
    render_fields(json, &about.base,
                  (struct style){(int)decision->station->currency_digits, ABSENT_OMITTED});

    (void)ADD(decision, refusal, .id = id, .first_id = id, .member_id = rows->attempt->member_id,
              .event = announce(decision, EVENT_PROVIDER_PAYMENT_ESCALATED, rows->payment->id,
                                rows->payment->subscriber_id),
              .arrived_at = decision->arrived_at, .operation = PROVIDER_REVIEW,
              .code = problem_info(problem)->code, .path = arena_text(decision->arena, path),
              .request = arena_text(decision->arena, g_string_append_c(json, '}')->str));
}

void escalate(struct decision *decision, const struct attempt_rows *rows, enum problem problem)
{
    if (rows->attempt->escalated)
        return;
    /* Release 0.1.0 did not reserve an attempt's id, so a client's refusal may have it. */
    if (PEEK(decision, refusal, rows->attempt->id) != NULL)
        flag_for_review(decision, rows, problem);
    else
        file_for_review(decision, rows, rows->attempt->id, problem);
    rows->attempt->escalated = true;
}

void flag_for_review(struct decision *decision, const struct attempt_rows *rows,
                     enum problem problem)
{
    struct id id = text_digest(problem_info(problem)->code, id_text(rows->attempt->id).text);
    if (!has_derived_item(decision->books, key_in(decision, id), PROVIDER_REVIEW))
        file_for_review(decision, rows, reserve_id(decision, id), problem);
}

static void close_attempt(struct decision *decision, struct attempt *attempt,
                          enum provider_state state)
{
    attempt->state = state;
    struct refusal *item = attempt->escalated ? FIND(decision, refusal, attempt->id) : NULL;
    if (item == NULL || item->resolution != 0 || !g_str_equal(item->operation, PROVIDER_REVIEW))
        return;
    item->resolution = RESOLUTION_SETTLED;
    item->resolution_id = decision->key;
    item->resolved_by = decision->member_id;
    item->resolved_at = decision->arrived_at;
    item->reason = label_name(&provider_state_labels, state);
    announce(decision, EVENT_REVIEW_RESOLVED, item->id, NO_ID);
}

void note_reference(struct attempt *attempt, const char *reference)
{
    if (reference == NULL || attempt->provider_reference != NULL)
        return;
    attempt->provider_reference = reference;
    attempt->reference_digest =
        text_digest(label_name(&provider_labels, attempt->provider), reference);
}

static bool is_entered_by_hand(struct decision *decision, const struct attempt *attempt)
{
    const struct claim *holder = books_peek(decision->books, TABLE_reference_claim,
                                            key_in(decision, attempt->reference_digest));
    return holder != NULL && holder->taken;
}

/* Posts the charge, as credit if the debt has since been paid. A collector may have entered the
 * same transfer by hand. */
static enum problem post_charge(struct decision *decision, const struct attempt_rows *rows,
                                struct id document_id)
{
    const struct attempt *attempt = rows->attempt;
    bool entered_by_hand = is_entered_by_hand(decision, attempt);
    if (entered_by_hand)
        flag_for_review(decision, rows, PROVIDER_PAYMENT_ALSO_BY_HAND);

    Sanad__TakePayment transfer = SANAD__TAKE_PAYMENT__INIT;
    transfer.subscriber_id = id_field(&rows->payment->subscriber_id);
    transfer.amount = rows->payment->amount;
    transfer.method = label_name(&payment_method_labels, METHOD_TRANSFER);
    transfer.provider = label_name(&provider_labels, attempt->provider);
    transfer.provider_reference = entered_by_hand ? NULL : (char *)attempt->provider_reference;
    transfer.allow_credit = true;
    struct decision under_its_own_id = *decision;
    under_its_own_id.key = document_id;
    return record_payment(&under_its_own_id,
                          &(struct voucher){&transfer, rows->payment->member_id,
                                            decision->arrived_at, .from_provider = true});
}

/* An earlier attempt has succeeded after all, so the one that followed it must send no more. */
static void supersede(struct decision *decision, struct id *current, const struct attempt *winner)
{
    struct attempt *other =
        id_equal(*current, winner->id) ? NULL : FIND(decision, attempt, *current);
    if (other != NULL)
        other->deadline = MIN(other->deadline, decision->arrived_at);
    *current = winner->id;
}

static enum problem settle_charge(struct decision *decision, const struct attempt_rows *rows)
{
    struct provider_payment *payment = rows->payment;
    if (!state_may_become(payment->state, SUCCEEDED)) { /* its other provider took it too */
        flag_for_review(decision, rows, PROVIDER_CHARGED_TWICE);
        return post_charge(decision, rows, rows->attempt->id);
    }
    supersede(decision, &payment->attempt_id, rows->attempt);
    move_payment(decision, payment, SUCCEEDED);
    return post_charge(decision, rows, payment->id);
}

static enum problem settle_refund(struct decision *decision, const struct attempt_rows *rows)
{
    if (!state_may_become(rows->payment->state, REFUNDED)) {
        flag_for_review(decision, rows, PROVIDER_REFUNDED_TWICE);
        return PROBLEM_NONE;
    }
    supersede(decision, &rows->payment->refund_id, rows->attempt);
    move_payment(decision, rows->payment, REFUNDED);
    struct decision as_the_refund = *decision;
    as_the_refund.key = rows->attempt->refund_key;
    as_the_refund.member_id = rows->attempt->member_id;
    return reverse_payment(&as_the_refund, rows->payment->id, decision->arrived_at,
                           rows->attempt->reason);
}

/* A manager or a bank statement settled it with no reference, or with a wrong one. */
static void correct_reference(struct decision *decision, const struct attempt_rows *rows,
                              const char *reference)
{
    struct id before = rows->attempt->reference_digest;
    rows->attempt->provider_reference = NULL;
    note_reference(rows->attempt, reference);
    if (!id_equal(before, rows->attempt->reference_digest) &&
        is_entered_by_hand(decision, rows->attempt))
        flag_for_review(decision, rows, PROVIDER_PAYMENT_ALSO_BY_HAND);
}

enum problem settle_success(struct decision *decision, const struct attempt_rows *rows,
                            const char *reference)
{
    if (rows->attempt->state == SUCCEEDED && reference != NULL)
        correct_reference(decision, rows, reference);
    note_reference(rows->attempt, reference);
    rows->attempt->next_call_at = NONE;
    if (!state_may_become(rows->attempt->state, SUCCEEDED))
        return PROBLEM_NONE;
    close_attempt(decision, rows->attempt, SUCCEEDED);
    return attempt_is_refund(rows->attempt) ? settle_refund(decision, rows)
                                            : settle_charge(decision, rows);
}

/* The fallback shares the payment's one deadline. */
static bool fall_back(struct decision *decision, struct provider_payment *payment)
{
    const struct provider_account *account = find_account(decision, payment->fallback_provider);
    payment->fallback_provider = 0;
    if (account == NULL || account->availability != ENABLED ||
        decision->arrived_at >= payment->deadline)
        return false;
    start_attempt(decision, payment, account, (struct attempt){.member_id = payment->member_id});
    move_payment(decision, payment, PROCESSING);
    return true;
}

void settle_failure(struct decision *decision, const struct attempt_rows *rows, const char *failure,
                    bool may_fall_back)
{
    struct attempt *attempt = rows->attempt;
    attempt->next_call_at = NONE;
    if (attempt->state == SUCCEEDED) /* only a manager takes back what is in the books */
        flag_for_review(decision, rows,
                        attempt_is_refund(attempt) ? PROVIDER_REFUND_FAILED_LATE
                                                   : PROVIDER_CHARGE_FAILED_LATE);
    if (!state_may_become(attempt->state, FAILED))
        return;
    attempt->failure = attempt->failure != NULL ? attempt->failure : failure;
    close_attempt(decision, attempt, FAILED);
    if (attempt_is_refund(attempt))
        announce(decision, EVENT_PROVIDER_REFUND_FAILED, rows->payment->id,
                 rows->payment->subscriber_id);
    else if (id_equal(rows->payment->attempt_id, attempt->id) &&
             !(may_fall_back && fall_back(decision, rows->payment)))
        move_payment(decision, rows->payment, FAILED);
}

void record_evidence(struct decision *decision, const struct attempt_rows *rows,
                     struct evidence draft)
{
    draft.station = rows->attempt->station;
    draft.attempt_id = rows->attempt->id;
    draft.number = ++rows->attempt->evidence_count;
    draft.key = decision->key;
    draft.member_id = decision->member_id;
    draft.at = decision->arrived_at;
    draft.state = rows->attempt->state;
    if (draft.source != SOURCE_CALL)
        draft.duration_ms = NONE;
    books_add(decision->books, TABLE_evidence, &draft);
}
