/* The commands that set up SMS and webhooks. */
#pragma once

#include "books/decision.h"
#include "db/db.h"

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
