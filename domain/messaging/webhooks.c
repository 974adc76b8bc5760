#include "messaging.sql.h"
#include "messaging/addresses.h"
#include "messaging/checks.h"
#include "messaging/rules.h"

enum {
    MOST_WEBHOOKS = 20,
    USUAL_OVERLAP_HOURS = 24
};

static struct webhook *find_webhook(struct decision *decision, ProtobufCBinaryData id)
{
    struct webhook *webhook = FIND(decision, webhook, id_of(id));
    return webhook != NULL && webhook->state != WEBHOOK_REMOVED ? webhook : NULL;
}

static enum problem answer_webhook(struct decision *decision, const struct webhook *webhook)
{
    Sanad__WebhookAnswer answer = SANAD__WEBHOOK_ANSWER__INIT;
    answer.id = id_field(&webhook->id);
    answer.url = (char *)webhook->url;
    answer.event_types = (char *)webhook->event_types;
    answer.name = (char *)webhook->name;
    TELL(&answer, previous_secret_until, webhook->previous_secret_until);
    return give_answer(decision, &answer.base);
}

static enum problem answer_change(struct decision *decision, const struct webhook *webhook)
{
    announce(decision, EVENT_WEBHOOK_CHANGED, webhook->id, NO_ID);
    return answer_webhook(decision, webhook);
}

static const char *tidy_patterns(struct decision *decision, const char *event_types)
{
    g_auto(GStrv) patterns = event_patterns(event_types);
    g_autofree char *joined = g_strjoinv(" ", patterns);
    return arena_text(decision->arena, joined);
}

enum problem decide_add_webhook(struct decision *decision)
{
    const Sanad__AddWebhook *request = decision->command->add_webhook;
    if (!url_may_be_allowed(request->url, trusted_networks()))
        return WEBHOOK_URL_NOT_ALLOWED;
    if (++find_message_settings(decision)->webhooks > MOST_WEBHOOKS)
        return TOO_MANY_WEBHOOKS;
    const char *event_types = request->event_types != NULL ? request->event_types : "*";
    return answer_webhook(
        decision, ADD(decision, webhook, .id = decision->key, .state = WEBHOOK_ENABLED,
                      .event = announce(decision, EVENT_WEBHOOK_ADDED, decision->key, NO_ID),
                      .name = request->name, .url = request->url,
                      .event_types = tidy_patterns(decision, event_types),
                      .secret = request->signing_secret));
}

enum problem decide_edit_webhook(struct decision *decision)
{
    const Sanad__EditWebhook *request = decision->command->edit_webhook;
    struct webhook *webhook = find_webhook(decision, request->id);
    if (webhook == NULL)
        return WEBHOOK_NOT_FOUND;
    if (request->url != NULL && !url_may_be_allowed(request->url, trusted_networks()))
        return WEBHOOK_URL_NOT_ALLOWED;
    if (request->url != NULL)
        webhook->url = request->url;
    if (request->event_types != NULL)
        webhook->event_types = tidy_patterns(decision, request->event_types);
    if (request->name != NULL)
        webhook->name = request->name;
    return answer_change(decision, webhook);
}

enum problem decide_rotate_webhook_secret(struct decision *decision)
{
    const Sanad__RotateWebhookSecret *request = decision->command->rotate_webhook_secret;
    struct webhook *webhook = find_webhook(decision, request->id);
    if (webhook == NULL)
        return WEBHOOK_NOT_FOUND;
    webhook->previous_secret = webhook->secret;
    webhook->previous_secret_until =
        decision->arrived_at +
        GIVEN(request, overlap_hours, USUAL_OVERLAP_HOURS) * G_TIME_SPAN_HOUR;
    webhook->secret = request->signing_secret;
    return answer_change(decision, webhook);
}

static enum problem set_state(struct decision *decision, const Sanad__Target *request,
                              enum webhook_state state)
{
    struct webhook *webhook = find_webhook(decision, request->id);
    if (webhook == NULL)
        return WEBHOOK_NOT_FOUND;
    webhook->state = state;
    if (state == WEBHOOK_REMOVED) {
        webhook->secret = webhook->previous_secret = (ProtobufCBinaryData){0};
        find_message_settings(decision)->webhooks--;
    }
    return answer_change(decision, webhook);
}

enum problem decide_disable_webhook(struct decision *decision)
{
    return set_state(decision, decision->command->disable_webhook, WEBHOOK_DISABLED);
}

enum problem decide_enable_webhook(struct decision *decision)
{
    return set_state(decision, decision->command->enable_webhook, WEBHOOK_ENABLED);
}

enum problem decide_remove_webhook(struct decision *decision)
{
    return set_state(decision, decision->command->remove_webhook, WEBHOOK_REMOVED);
}

static int64_t last_replayed(const Sanad__ReplayWebhook *request)
{
    return GIVEN(request, through_event, request->from_event);
}

enum problem decide_replay_webhook(struct decision *decision)
{
    const Sanad__ReplayWebhook *request = decision->command->replay_webhook;
    if (find_webhook(decision, request->id) == NULL)
        return WEBHOOK_NOT_FOUND;
    if (request->from_event > decision->station->last_event)
        return EVENT_NOT_FOUND;
    Sanad__ReplayAnswer answer = SANAD__REPLAY_ANSWER__INIT;
    answer.from_event = request->from_event;
    answer.through_event = MIN(last_replayed(request), decision->station->last_event);
    return give_answer(decision, &answer.base);
}

void queue_webhook_start(struct db *db, int64_t station, const Sanad__Command *command)
{
    DB_QUEUE(db, SQL_START_WEBHOOK, db_int_param(station), db_id_param(id_of(command->key)));
}

void queue_webhook_resumption(struct db *db, int64_t station, const Sanad__Command *command)
{
    DB_QUEUE(db, SQL_RESUME_WEBHOOK, db_int_param(station),
             db_id_param(id_of(command->enable_webhook->id)));
}

void queue_webhook_removal(struct db *db, int64_t station, const Sanad__Command *command)
{
    DB_QUEUE(db, SQL_FORGET_WEBHOOK, db_int_param(station),
             db_id_param(id_of(command->remove_webhook->id)));
}

void queue_webhook_replay(struct db *db, int64_t station, const Sanad__Command *command)
{
    const Sanad__ReplayWebhook *request = command->replay_webhook;
    DB_QUEUE(db, SQL_REPLAY_WEBHOOK, db_int_param(station), db_id_param(id_of(request->id)),
             db_int_param(request->from_event), db_int_param(last_replayed(request)));
}
