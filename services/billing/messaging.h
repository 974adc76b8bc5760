/* The commands that set up SMS and webhooks. */
#pragma once

#include "worker/handler.h"

/* The station's, made with the defaults if it has none yet. */
struct message_settings *find_message_settings(struct decision *decision);

enum problem decide_set_sms_settings(struct decision *decision);
enum problem decide_save_sms_template(struct decision *decision);
enum problem decide_opt_out(struct decision *decision);
enum problem decide_opt_in(struct decision *decision);
enum problem decide_set_sms_language(struct decision *decision);
enum problem decide_send_reminders(struct decision *decision);
void queue_reminders(struct db *db, int64_t station, const Sanad__Command *command);

enum problem decide_add_webhook(struct decision *decision);
enum problem decide_edit_webhook(struct decision *decision);
enum problem decide_rotate_webhook_secret(struct decision *decision);
enum problem decide_disable_webhook(struct decision *decision);
enum problem decide_enable_webhook(struct decision *decision);
enum problem decide_remove_webhook(struct decision *decision);
enum problem decide_replay_webhook(struct decision *decision);

/* These write the deliverer's rows, which move outside the station's lock and so are not books. */
void queue_webhook_start(struct db *db, int64_t station, const Sanad__Command *command);
void queue_webhook_resumption(struct db *db, int64_t station, const Sanad__Command *command);
void queue_webhook_removal(struct db *db, int64_t station, const Sanad__Command *command);
void queue_webhook_replay(struct db *db, int64_t station, const Sanad__Command *command);

/* For a table of handlers. */
/* clang-format off */
#define MESSAGING_HANDLERS \
    [SANAD__COMMAND__BODY_SET_SMS_SETTINGS] = {.decide = decide_set_sms_settings}, \
    [SANAD__COMMAND__BODY_SAVE_SMS_TEMPLATE] = {.decide = decide_save_sms_template}, \
    [SANAD__COMMAND__BODY_OPT_OUT] = {.decide = decide_opt_out}, \
    [SANAD__COMMAND__BODY_OPT_IN] = {.decide = decide_opt_in}, \
    [SANAD__COMMAND__BODY_SET_SMS_LANGUAGE] = {.decide = decide_set_sms_language}, \
    [SANAD__COMMAND__BODY_SEND_REMINDERS] = {decide_send_reminders, .bulk = queue_reminders}, \
    [SANAD__COMMAND__BODY_ADD_WEBHOOK] = {decide_add_webhook, .bulk = queue_webhook_start}, \
    [SANAD__COMMAND__BODY_EDIT_WEBHOOK] = {.decide = decide_edit_webhook}, \
    [SANAD__COMMAND__BODY_ROTATE_WEBHOOK_SECRET] = {.decide = decide_rotate_webhook_secret}, \
    [SANAD__COMMAND__BODY_DISABLE_WEBHOOK] = {.decide = decide_disable_webhook}, \
    [SANAD__COMMAND__BODY_ENABLE_WEBHOOK] = {decide_enable_webhook, .bulk = queue_webhook_resumption}, \
    [SANAD__COMMAND__BODY_REMOVE_WEBHOOK] = {decide_remove_webhook, .bulk = queue_webhook_removal}, \
    [SANAD__COMMAND__BODY_REPLAY_WEBHOOK] = {decide_replay_webhook, .bulk = queue_webhook_replay}
/* clang-format on */
