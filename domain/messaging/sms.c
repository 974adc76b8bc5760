#include "base/text.h"
#include "core/decimal.h"
#include "messaging.sql.h"
#include "messaging/rules.h"
#include "messaging/segments.h"
#include "messaging/template.h"

struct message_settings *find_message_settings(struct decision *decision)
{
    struct message_settings *settings = FIND(decision, message_settings, decision->station->id);
    return settings != NULL ? settings
                            : ADD(decision, message_settings, .id = decision->station->id,
                                  .language = SMS_ARABIC);
}

enum problem decide_set_sms_settings(struct decision *decision)
{
    const Sanad__SetSmsSettings *request = decision->command->set_sms_settings;
    struct message_settings *settings = find_message_settings(decision);
    if (request->language != NULL)
        settings->language = label_value(&sms_language_labels, request->language);
    if (request->quiet_from != NULL) {
        settings->quiet_from = text_or_null(request->quiet_from);
        settings->quiet_until = text_or_null(request->quiet_until);
    }
    announce(decision, EVENT_SMS_CONFIGURED, decision->key, NO_ID);

    Sanad__SmsSettingsAnswer answer = SANAD__SMS_SETTINGS_ANSWER__INIT;
    answer.language = label_name(&sms_language_labels, settings->language);
    answer.quiet_from = (char *)settings->quiet_from;
    answer.quiet_until = (char *)settings->quiet_until;
    return give_answer(decision, &answer.base);
}

static struct sms_facts sample_facts(const struct station *station, enum sms_language language)
{
    int64_t unit = power_of_ten((int)station->currency_digits);
    return (struct sms_facts){.language = language,
                              .station = station->name,
                              .currency = station->currency,
                              .currency_digits = (int)station->currency_digits,
                              .name = language == SMS_ARABIC ? "فاطمة أحمد صالح" : "Fatima Saleh",
                              .account_number = "10042",
                              .amount = 12500 * unit,
                              .balance = 15000 * unit,
                              .number = 1042,
                              .previous_reading = 1200 * power_of_ten(READING_SCALE),
                              .reading = 1250 * power_of_ten(READING_SCALE),
                              .consumption = 50 * power_of_ten(CONSUMPTION_SCALE)};
}

enum problem decide_save_sms_template(struct decision *decision)
{
    const Sanad__SaveSmsTemplate *request = decision->command->save_sms_template;
    struct id id = text_digest(request->occasion, request->language);
    struct sms_template *template = FIND(decision, sms_template, id);
    if (template == NULL)
        template = ADD(decision, sms_template, .id = id,
                       .occasion = label_value(&sms_occasion_labels, request->occasion),
                       .language = label_value(&sms_language_labels, request->language));
    template->text = text_or_null(request->text);
    announce(decision, EVENT_SMS_CONFIGURED, decision->key, NO_ID);

    Sanad__SmsTemplateAnswer answer = SANAD__SMS_TEMPLATE_ANSWER__INIT;
    answer.occasion = request->occasion;
    answer.language = request->language;
    g_autoptr(GString) preview = g_string_new(NULL);
    if (template->text != NULL) {
        struct sms_facts facts = sample_facts(decision->station, template->language);
        template_fill(preview, template->text, &facts);
        struct segments segments = segments_of(preview->str);
        answer.text = request->text;
        answer.preview = preview->str;
        answer.encoding = encoding_name(segments);
        TELL(&answer, segments, segments.count);
    }
    return give_answer(decision, &answer.base);
}

/* NULL if there is no such subscriber. */
static struct sms_preference *preference_to_change(struct decision *decision, struct id id)
{
    struct sms_preference *preference = FIND(decision, sms_preference, id);
    if (PEEK(decision, subscriber, id) == NULL)
        return NULL;
    int64_t event = announce(decision, EVENT_SMS_CONFIGURED, decision->key, id);
    return preference != NULL ? preference
                              : ADD(decision, sms_preference, .id = id, .event = event);
}

static enum problem answer_preference(struct decision *decision,
                                      const struct sms_preference *preference)
{
    Sanad__SmsPreferenceAnswer answer = SANAD__SMS_PREFERENCE_ANSWER__INIT;
    answer.subscriber_id = id_field(&preference->id);
    answer.opted_out = preference->opted_out;
    answer.language = label_name(&sms_language_labels, preference->language);
    return give_answer(decision, &answer.base);
}

static enum problem set_opted_out(struct decision *decision, const Sanad__Target *request,
                                  bool opted_out)
{
    struct sms_preference *preference = preference_to_change(decision, id_of(request->id));
    if (preference == NULL)
        return SUBSCRIBER_NOT_FOUND;
    preference->opted_out = opted_out;
    return answer_preference(decision, preference);
}

enum problem decide_opt_out(struct decision *decision)
{
    return set_opted_out(decision, decision->command->opt_out, true);
}

enum problem decide_opt_in(struct decision *decision)
{
    return set_opted_out(decision, decision->command->opt_in, false);
}

enum problem decide_set_sms_language(struct decision *decision)
{
    const Sanad__SetSmsLanguage *request = decision->command->set_sms_language;
    struct sms_preference *preference = preference_to_change(decision, id_of(request->id));
    if (preference == NULL)
        return SUBSCRIBER_NOT_FOUND;
    preference->language = label_value(&sms_language_labels, request->language);
    return answer_preference(decision, preference);
}

enum problem decide_send_reminders(struct decision *decision)
{
    Sanad__RemindersAnswer answer = SANAD__REMINDERS_ANSWER__INIT;
    answer.minimum_balance = MAX(decision->command->send_reminders->minimum_balance, 1);
    (void)ADD(decision, reminder_run, .id = decision->key, .member_id = decision->member_id,
              .event = announce(decision, EVENT_REMINDER_REQUESTED, decision->key, NO_ID),
              .minimum_balance = answer.minimum_balance, .requested_at = decision->arrived_at);
    return give_answer(decision, &answer.base);
}

void queue_reminders(struct db *db, int64_t station, const Sanad__Command *command)
{
    DB_QUEUE(db, SQL_REMIND_DEBTORS, db_int_param(station), db_id_param(id_of(command->key)));
}
