#include "api/operations.h"

#include "answers.pb-c.h"
#include "api/checks.h"
#include "api/path.h"
#include "messaging/checks.h"
#include "providers/terms.h"

#include <string.h>

#define OPERATION(body, name_, path_, topic_, answer_, ...)                     \
    [SANAD__COMMAND__BODY_##body] = {.kind = SANAD__COMMAND__BODY_##body,       \
                                     .name = name_,                             \
                                     .path = path_,                             \
                                     .topic = TOPIC_##topic_,                   \
                                     .answer = &sanad__##answer_##__descriptor, \
                                     __VA_ARGS__}

/* An operation's name is stored in its receipts and enters its fingerprint: never rename one. */
/* clang-format off */
static const struct operation operations[OPERATION_KINDS] = {
    OPERATION(TAKE_PAYMENT, "payment.take", "/v1/payments", PAYMENT, payment_answer,
              .collectors = true),
    OPERATION(ISSUE_INVOICE, "invoice.issue", "/v1/invoices", BILLING, invoice_answer,
              .collectors = true),
    OPERATION(SAVE_TARIFF, "tariff.save", "/v1/tariffs", BILLING, tariff_answer,
              .reach = REACH_STATION, .check = check_tariff),
    OPERATION(ADD_SUBSCRIBER, "subscriber.add", "/v1/subscribers", BILLING, subscriber_answer,
              .collectors = true),
    OPERATION(EDIT_SUBSCRIBER, "subscriber.edit", "/v1/subscribers/{id}/edit", BILLING,
              subscriber_answer, .reach = REACH_NAMES),
    OPERATION(ARCHIVE_SUBSCRIBER, "subscriber.archive", "/v1/subscribers/{id}/archive", BILLING,
              subscriber_answer, .reach = REACH_SUBSCRIBER),
    OPERATION(RESTORE_SUBSCRIBER, "subscriber.restore", "/v1/subscribers/{id}/restore", BILLING,
              subscriber_answer, .reach = REACH_SUBSCRIBER),
    OPERATION(ADD_METER, "meter.add", "/v1/meters", BILLING, meter_answer,
              .collectors = true),
    OPERATION(REPLACE_METER, "meter.replace", "/v1/meters/{id}/replace", BILLING, meter_answer,
              .collectors = true, .reach = REACH_NAMES),
    OPERATION(REMOVE_METER, "meter.remove", "/v1/meters/{id}/remove", BILLING, meter_answer,
              .reach = REACH_NAMES),
    OPERATION(VOID_INVOICE, "invoice.void", "/v1/invoices/{id}/void", BILLING, entry_answer,
              .reach = REACH_SUBSCRIBER),
    OPERATION(CORRECT_INVOICE, "invoice.correct", "/v1/invoices/{id}/correct", BILLING,
              invoice_answer, .reach = REACH_SUBSCRIBER),
    OPERATION(ADJUST, "adjustment.post", "/v1/adjustments", BILLING, entry_answer,
              .reach = REACH_SUBSCRIBER),
    OPERATION(REVERSE_ADJUSTMENT, "adjustment.reverse", "/v1/adjustments/{id}/reverse", BILLING,
              entry_answer, .reach = REACH_SUBSCRIBER),
    OPERATION(REVERSE_PAYMENT, "payment.reverse", "/v1/payments/{id}/reverse", PAYMENT,
              entry_answer, .reach = REACH_NAMES),
    OPERATION(HAND_OVER, "handover.record", "/v1/handovers", PAYMENT, handover_answer,
              .reach = REACH_STATION),
    OPERATION(RESOLVE, "review.resolve", "/v1/review/{id}/resolve", PAYMENT, resolution_answer,
              .reach = REACH_STATION),
    OPERATION(SAVE_PROVIDER_ACCOUNT, "provider_account.save", "/v1/provider-accounts", PAYMENT,
              provider_account_answer, .reach = REACH_STATION, .check = check_provider_account),
    OPERATION(REQUEST_PROVIDER_PAYMENT, "provider_payment.request", "/v1/provider-payments", PAYMENT,
              provider_payment_answer, .collectors = true, .check = check_provider_payment),
    OPERATION(REFUND_PROVIDER_PAYMENT, "provider_payment.refund", PROVIDER_PAYMENT_PATH "/refund",
              PAYMENT, provider_payment_answer, .reach = REACH_STATION),
    OPERATION(DECIDE_PROVIDER_PAYMENT, "provider_payment.decide", PROVIDER_PAYMENT_PATH "/decide",
              PAYMENT, provider_payment_answer, .reach = REACH_STATION),
    OPERATION(RECONCILE, "statement.reconcile", "/v1/statements", PAYMENT, reconcile_answer,
              .large = true, .reach = REACH_STATION, .check = check_statement),
    OPERATION(PROVIDER_CALL, "provider.call", NULL, PAYMENT, evidence_answer, .reach = REACH_STATION),
    OPERATION(PROVIDER_NOTICE, "provider.notice", NULL, NOTICES, evidence_answer,
              .reach = REACH_STATION),
    OPERATION(CLOSE_PERIOD, "period.close", "/v1/periods/close", BILLING, period_answer,
              .reach = REACH_STATION),
    OPERATION(ADD_MEMBER, "member.add", "/v1/members", BILLING, member_answer,
              .reach = REACH_STATION),
    OPERATION(EDIT_MEMBER, "member.edit", "/v1/members/{id}/edit", BILLING, member_answer,
              .reach = REACH_STATION),
    OPERATION(ENROL_DEVICE, "device.enrol", "/v1/devices", BILLING, device_answer,
              .collectors = true, .reach = REACH_STATION, .check = check_device),
    OPERATION(APPROVE_DEVICE, "device.approve", "/v1/devices/{id}/approve", BILLING, device_answer,
              .reach = REACH_STATION),
    OPERATION(REVOKE_DEVICE, "device.revoke", "/v1/devices/{id}/revoke", PAYMENT, device_answer,
              .collectors = true, .on_both_topics = true, .reach = REACH_STATION),

    OPERATION(SET_SMS_SETTINGS, "sms.configure", "/v1/sms/settings", BILLING, sms_settings_answer,
              .reach = REACH_STATION, .check = check_sms_settings),
    OPERATION(SAVE_SMS_TEMPLATE, "sms.save_template", "/v1/sms/templates", BILLING,
              sms_template_answer, .reach = REACH_STATION, .check = check_sms_template),
    OPERATION(OPT_OUT, "sms.opt_out", "/v1/subscribers/{id}/sms/opt-out", BILLING,
              sms_preference_answer, .reach = REACH_SUBSCRIBER),
    OPERATION(OPT_IN, "sms.opt_in", "/v1/subscribers/{id}/sms/opt-in", BILLING,
              sms_preference_answer, .reach = REACH_SUBSCRIBER),
    OPERATION(SET_SMS_LANGUAGE, "sms.set_language", "/v1/subscribers/{id}/sms/language", BILLING,
              sms_preference_answer, .reach = REACH_SUBSCRIBER),
    OPERATION(SEND_REMINDERS, "sms.remind", "/v1/sms/reminders", BILLING, reminders_answer,
              .reach = REACH_STATION),
    OPERATION(ADD_WEBHOOK, "webhook.add", "/v1/webhooks", BILLING, webhook_answer,
              .reach = REACH_STATION, .check = check_new_webhook),
    OPERATION(EDIT_WEBHOOK, "webhook.edit", "/v1/webhooks/{id}/edit", BILLING, webhook_answer,
              .reach = REACH_STATION, .check = check_webhook_edit),
    OPERATION(ROTATE_WEBHOOK_SECRET, "webhook.rotate", "/v1/webhooks/{id}/rotate", BILLING,
              webhook_answer, .reach = REACH_STATION),
    OPERATION(DISABLE_WEBHOOK, "webhook.disable", "/v1/webhooks/{id}/disable", BILLING,
              webhook_answer, .reach = REACH_STATION),
    OPERATION(ENABLE_WEBHOOK, "webhook.enable", "/v1/webhooks/{id}/enable", BILLING,
              webhook_answer, .reach = REACH_STATION),
    OPERATION(REMOVE_WEBHOOK, "webhook.remove", "/v1/webhooks/{id}/remove", BILLING,
              webhook_answer, .reach = REACH_STATION),
    OPERATION(REPLAY_WEBHOOK, "webhook.replay", "/v1/webhooks/{id}/replay", BILLING, replay_answer,
              .reach = REACH_STATION, .check = check_replay),
};
/* clang-format on */

const struct operation *operation_of_kind(unsigned kind)
{
    return kind < OPERATION_KINDS && operations[kind].name != NULL ? &operations[kind] : NULL;
}

const struct operation *command_operation(const Sanad__Command *command)
{
    static const struct operation unknown = {.name = "unknown"};
    const struct operation *operation = operation_of_kind(command->body_case);
    return operation != NULL ? operation : &unknown;
}

const struct operation *operation_named(const char *name)
{
    for (unsigned kind = 0; kind < OPERATION_KINDS; kind++)
        if (g_strcmp0(operations[kind].name, name) == 0)
            return operation_of_kind(kind);
    return NULL;
}

const struct operation *operation_at(const char *path, struct id *path_id)
{
    for (unsigned kind = 0; kind < OPERATION_KINDS; kind++)
        if (operations[kind].path != NULL && path_match(operations[kind].path, path, path_id))
            return &operations[kind];
    return NULL;
}

const ProtobufCMessageDescriptor *operation_request(const struct operation *operation)
{
    return protobuf_c_message_descriptor_get_field(&sanad__command__descriptor, operation->kind)
        ->descriptor;
}

/* Every member of the body's union is a pointer to a message, so any of them stands for all. */
ProtobufCMessage *command_body(const Sanad__Command *command)
{
    return (ProtobufCMessage *)command->take_payment;
}

void command_set_body(Sanad__Command *command, const struct operation *operation,
                      ProtobufCMessage *body)
{
    command->body_case = operation->kind;
    command->take_payment = (Sanad__TakePayment *)body;
}
