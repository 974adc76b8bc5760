#include "review/refusals.h"

#include "api/path.h"
#include "api/render.h"
#include "base/fields.h"
#include "base/text.h"

static const char *request_path(struct decision *decision, const struct operation *operation)
{
    if (operation_is_internal(operation))
        return NULL;
    const ProtobufCMessage *body = command_body(decision->command);
    const ProtobufCFieldDescriptor *id =
        protobuf_c_message_descriptor_get_field_by_name(body->descriptor, "id");
    g_autofree char *path = path_fill(
        operation->path, id == NULL ? NO_ID : id_of(FIELD_VALUE(ProtobufCBinaryData, body, id)));
    return arena_text(decision->arena, path);
}

static struct style style_of(const struct decision *decision)
{
    return (struct style){(int)decision->station->currency_digits, ABSENT_OMITTED};
}

static void render_outcome(GString *json, const struct decision *decision, const char *name,
                           const struct outcome *outcome)
{
    const ProtobufCMessage *answer = arena_unpack(
        decision->arena,
        outcome->code != NULL ? &sanad__refusal__descriptor
                              : operation_of_kind(decision->command->body_case)->answer,
        outcome->answer);
    render_name(json, name);
    g_string_append_c(json, '{');
    render_name(json, "outcome");
    render_plain(json, outcome->code != NULL ? problem_info(problem_named(outcome->code))->code
                                             : "applied");
    if (answer != NULL)
        render_fields(json, answer, style_of(decision));
    g_string_append_c(json, '}');
}

/* The object is left open. */
static GString *begin_request(const struct decision *decision)
{
    GString *json = g_string_new("{");
    if (command_body(decision->command) != NULL)
        render_fields(json, command_body(decision->command), style_of(decision));
    return json;
}

static const char *end_request(struct decision *decision, GString *json)
{
    return arena_text(decision->arena, g_string_append_c(json, '}')->str);
}

static struct refusal *add_item(struct decision *decision, struct id id, const char *operation,
                                enum problem problem)
{
    return ADD(decision, refusal, .id = id, .first_id = id, .arrived_at = decision->arrived_at,
               .member_id = decision->member_id, .operation = operation,
               .code = problem_info(problem)->code,
               .path = request_path(decision, command_operation(decision->command)));
}

/* Keeps what a manager needs to post the payment later, and ties it to any earlier refusal of the
 * same voucher. */
static void keep_payment(struct decision *decision, struct refusal *refusal)
{
    const Sanad__TakePayment *payment = decision->command->take_payment;
    refusal->payment = arena_pack(decision->arena, &payment->base);
    refusal->voucher_number = GIVEN(payment, voucher_number, NONE);
    if (label_value(&payment_method_labels, payment->method) == METHOD_CASH)
        refusal->cash = payment->amount;
    const struct refusal *earlier = PEEK(decision, refusal, id_of(payment->replaces));
    if (earlier == NULL || earlier == refusal || earlier->payment.data == NULL)
        return;
    struct refusal *first = FIND(decision, refusal, earlier->first_id);
    if (first == NULL)
        return;
    refusal->first_id = first->id;
    refusal->previous_id = first->latest_id;
    first->latest_id = refusal->id;
}

void file_refusal(struct decision *decision, enum problem problem)
{
    const struct operation *operation = command_operation(decision->command);
    g_autoptr(GString) request = begin_request(decision);
    struct refusal *refusal = add_item(decision, decision->key, operation->name, problem);
    refusal->event = announce(decision, EVENT_OPERATION_REFUSED, decision->key, NO_ID);
    refusal->request = end_request(decision, request);
    if (operation->kind == SANAD__COMMAND__BODY_TAKE_PAYMENT)
        keep_payment(decision, refusal);
}

bool has_derived_item(struct books *books, struct row_key wanted, const char *operation)
{
    for (;; wanted.id = id_successor(wanted.id)) {
        const struct refusal *item = books_peek(books, TABLE_refusal, wanted);
        if (item != NULL && g_str_equal(item->operation, operation))
            return true;
        if (books_peek(books, TABLE_receipt, wanted) == NULL)
            return false;
    }
}

static struct id difference_id(struct id key)
{
    return text_digest("recovery", id_text(key).text);
}

bool has_difference(struct books *books, struct row_key key)
{
    return has_derived_item(books, (struct row_key){key.station, difference_id(key.id)},
                            RECOVERY_REVIEW);
}

void file_difference(struct decision *decision, const struct outcome *told,
                     const struct outcome *now)
{
    if (has_difference(decision->books, key_in(decision, decision->key)))
        return;
    struct id id = reserve_id(decision, difference_id(decision->key));
    g_autoptr(GString) request = begin_request(decision);
    render_name(request, "key");
    render_plain(request, id_text(decision->key).text);
    render_outcome(request, decision, "told", told);
    render_outcome(request, decision, "now", now);
    struct refusal *item = add_item(decision, id, RECOVERY_REVIEW, RECOVERED_DIFFERENTLY);
    item->event = announce(decision, EVENT_OPERATION_REFUSED, id, NO_ID);
    item->request = end_request(decision, request);
}
