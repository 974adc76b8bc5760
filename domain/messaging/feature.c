/* What a station says to others: SMS, reminders and webhooks. */
#include "api/feature.h"
#include "messaging.sql.h"
#include "messaging/checks.h"
#include "messaging/rules.h"

static const struct operation operations[] = {
    {OPERATION(SET_SMS_SETTINGS, "sms.configure", "/v1/sms/settings", BILLING, sms_settings_answer),
     .decide = decide_set_sms_settings, .reach = REACH_STATION, .check = check_sms_settings},
    {OPERATION(SAVE_SMS_TEMPLATE, "sms.save_template", "/v1/sms/templates", BILLING,
               sms_template_answer),
     .decide = decide_save_sms_template, .reach = REACH_STATION, .check = check_sms_template},
    {OPERATION(OPT_OUT, "sms.opt_out", "/v1/subscribers/{id}/sms/opt-out", BILLING,
               sms_preference_answer),
     .decide = decide_opt_out},
    {OPERATION(OPT_IN, "sms.opt_in", "/v1/subscribers/{id}/sms/opt-in", BILLING,
               sms_preference_answer),
     .decide = decide_opt_in},
    {OPERATION(SET_SMS_LANGUAGE, "sms.set_language", "/v1/subscribers/{id}/sms/language", BILLING,
               sms_preference_answer),
     .decide = decide_set_sms_language},
    {OPERATION(SEND_REMINDERS, "sms.remind", "/v1/sms/reminders", BILLING, reminders_answer),
     .decide = decide_send_reminders, .reach = REACH_STATION, .bulk = queue_reminders},
    {OPERATION(ADD_WEBHOOK, "webhook.add", "/v1/webhooks", BILLING, webhook_answer),
     .decide = decide_add_webhook, .reach = REACH_STATION, .check = check_new_webhook,
     .bulk = queue_webhook_start},
    {OPERATION(EDIT_WEBHOOK, "webhook.edit", "/v1/webhooks/{id}/edit", BILLING, webhook_answer),
     .decide = decide_edit_webhook, .reach = REACH_STATION, .check = check_webhook_edit},
    {OPERATION(ROTATE_WEBHOOK_SECRET, "webhook.rotate", "/v1/webhooks/{id}/rotate", BILLING,
               webhook_answer),
     .decide = decide_rotate_webhook_secret, .reach = REACH_STATION},
    {OPERATION(DISABLE_WEBHOOK, "webhook.disable", "/v1/webhooks/{id}/disable", BILLING,
               webhook_answer),
     .decide = decide_disable_webhook, .reach = REACH_STATION},
    {OPERATION(ENABLE_WEBHOOK, "webhook.enable", "/v1/webhooks/{id}/enable", BILLING,
               webhook_answer),
     .decide = decide_enable_webhook, .reach = REACH_STATION, .bulk = queue_webhook_resumption},
    {OPERATION(REMOVE_WEBHOOK, "webhook.remove", "/v1/webhooks/{id}/remove", BILLING,
               webhook_answer),
     .decide = decide_remove_webhook, .reach = REACH_STATION, .bulk = queue_webhook_removal},
    {OPERATION(REPLAY_WEBHOOK, "webhook.replay", "/v1/webhooks/{id}/replay", BILLING,
               replay_answer),
     .decide = decide_replay_webhook, .reach = REACH_STATION, .check = check_replay,
     .bulk = queue_webhook_replay},
    {0},
};

static const struct term sms_state = {"state", TERM_CHOICE,
                                      .choices = CHOICES("queued", "published", "withheld", "sent",
                                                         "delivered", "failed", "unknown")};

static const struct read_route reads[] = {
    {REPORT("/v1/sms", SMS_MESSAGES), .paged = true, .own_term = &sms_state, .managers_only = true},
    {"/v1/sms/settings", SQL_SMS_SETTINGS, .managers_only = true},
    {"/v1/sms/templates", SQL_SMS_TEMPLATES, .managers_only = true},
    {REPORT("/v1/sms/bad-numbers", SMS_BAD_NUMBERS), .paged = true, .managers_only = true},
    {LIST("/v1/sms/opt-outs", SMS_OPT_OUTS), .managers_only = true},
    {LIST("/v1/sms/reminders", REMINDER_RUNS), .managers_only = true},
    {ONE("/v1/sms/reminders/{id}", REMINDER_RUN), .managers_only = true, .slow = true},
    {"/v1/subscribers/{id}/sms", SQL_SMS_PREFERENCE, .not_found = SUBSCRIBER_NOT_FOUND},
    {LIST("/v1/webhooks", WEBHOOKS), .managers_only = true},
    {ONE("/v1/webhooks/{id}", WEBHOOK), .managers_only = true},
    {REPORT("/v1/webhooks/{id}/attempts", WEBHOOK_ATTEMPTS), .paged = true, .managers_only = true,
     .parent = SQL_WEBHOOK, .not_found = WEBHOOK_NOT_FOUND},
    {0},
};

static const struct term terms[] = {
    {"encoding", .type = TERM_TEXT},
    {"event_types", TERM_TEXT, .limit = 1000},
    {"from_event", .type = TERM_COUNT, .sign = POSITIVE, .limit = 1000 * BILLION},
    {"language", TERM_CHOICE, .choices = &sms_language_labels},
    {"minimum_balance", MONEY(NOT_NEGATIVE)},
    {"occasion", TERM_CHOICE, .choices = &sms_occasion_labels},
    {"opted_out", .type = TERM_FLAG},
    {"overlap_hours", .type = TERM_COUNT, .limit = 721},
    {"preview", .type = TERM_TEXT},
    {"previous_secret_until", .type = TERM_TIME},
    {"quiet_from", TERM_CODE, .limit = 16, .may_be_empty = true},
    {"quiet_until", TERM_CODE, .limit = 16, .may_be_empty = true},
    {"segments", .type = TERM_COUNT},
    {"signing_secret", TERM_SECRET, .limit = 128, .check = check_signing_secret},
    {"text", TERM_TEXT, .limit = 500, .may_be_empty = true},
    {"through_event", .type = TERM_COUNT, .sign = POSITIVE, .limit = 1000 * BILLION},
    {"url", TERM_TEXT, .limit = 2000},
    {"delivered", .type = TERM_FLAG},
    {"source_id", .type = TERM_ID},
    {0},
};

const struct feature messaging_feature = {.operations = operations, .reads = reads, .terms = terms};
