#include "books/refusals.h"

#include "api/fields.h"
#include "api/path.h"
#include "api/render.h"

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

static const char *request_json(struct decision *decision)
{
    g_autoptr(GString) json = g_string_new("{");
    render_fields(json, command_body(decision->command),
                  (struct style){(int)decision->station->currency_digits, ABSENT_OMITTED});
    return arena_text(decision->arena, g_string_append_c(json, '}')->str);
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
    const struct operation *operation = operation_of_kind(decision->command->body_case);
    struct refusal *refusal =
        ADD(decision, refusal, .id = decision->key, .first_id = decision->key,
            .event = announce(decision, EVENT_OPERATION_REFUSED, decision->key, NO_ID),
            .arrived_at = decision->arrived_at, .member_id = decision->member_id,
            .operation = operation->name, .code = problem_info(problem)->code,
            .path = request_path(decision, operation), .request = request_json(decision),
            .cash = NONE, .voucher_number = NONE, .resolved_at = NONE);
    if (operation->kind == SANAD__COMMAND__BODY_TAKE_PAYMENT)
        keep_payment(decision, refusal);
}
