#include "messaging/checks.h"

#include "core/decimal.h"
#include "messaging/addresses.h"
#include "messaging/signing.h"
#include "messaging/template.h"

enum {
    LONGEST_REPLAY = 100000
};

static bool check_time_of_day(const char *text, const char *name, struct complaint *complaint)
{
    if (text == NULL)
        return complain(complaint, FIELD_MISSING, name, NULL);
    return g_regex_match_simple("^([01][0-9]|2[0-3]):[0-5][0-9]$", text, 0, 0) ||
           complain(complaint, QUIET_HOURS_INVALID, name, NULL);
}

bool check_sms_settings(const Sanad__Command *command, struct complaint *complaint)
{
    const char *from = command->set_sms_settings->quiet_from;
    const char *until = command->set_sms_settings->quiet_until;
    if (g_strcmp0(from, until) == 0)
        return from == NULL || *from == '\0' ||
               complain(complaint, QUIET_HOURS_INVALID, "quiet_until", NULL);
    return check_time_of_day(from, "quiet_from", complaint) &&
           check_time_of_day(until, "quiet_until", complaint);
}

bool check_sms_template(const Sanad__Command *command, struct complaint *complaint)
{
    const Sanad__SaveSmsTemplate *request = command->save_sms_template;
    return template_check(request->text, label_value(&sms_occasion_labels, request->occasion),
                          complaint);
}

GStrv event_patterns(const char *event_types)
{
    g_autoptr(GStrvBuilder) patterns = g_strv_builder_new();
    g_auto(GStrv) pieces = g_strsplit_set(event_types, ", \t\r\n", 0);
    for (char **piece = pieces; *piece != NULL; piece++)
        if (**piece != '\0')
            g_strv_builder_add(patterns, *piece);
    return g_strv_builder_end(patterns);
}

static bool matches_some_type(const char *pattern)
{
    for (enum event_type type = 1; type < event_type_COUNT; type++)
        if (g_pattern_match_simple(pattern, label_name(&event_type_labels, type)))
            return strchr(pattern, '?') == NULL; /* a wildcard to GLib, and not to us */
    return false;
}

/* Either may be NULL. */
static bool check_endpoint(const char *url, const char *event_types, struct complaint *complaint)
{
    if (url != NULL && !url_is_well_formed(url))
        return complain(complaint, WEBHOOK_URL_INVALID, "url", NULL);
    g_auto(GStrv) patterns = event_patterns(event_types == NULL ? "*" : event_types);
    for (char **pattern = patterns; *pattern != NULL; pattern++)
        if (!matches_some_type(*pattern))
            return complain(complaint, EVENT_TYPE_UNKNOWN, "event_types", *pattern);
    return patterns[0] != NULL || complain(complaint, FIELD_EMPTY, "event_types", NULL);
}

bool check_new_webhook(const Sanad__Command *command, struct complaint *complaint)
{
    return check_endpoint(command->add_webhook->url, command->add_webhook->event_types, complaint);
}

bool check_webhook_edit(const Sanad__Command *command, struct complaint *complaint)
{
    return check_endpoint(command->edit_webhook->url, command->edit_webhook->event_types,
                          complaint);
}

bool check_replay(const Sanad__Command *command, struct complaint *complaint)
{
    const Sanad__ReplayWebhook *replay = command->replay_webhook;
    if (!replay->has_through_event)
        return true;
    if (replay->through_event < replay->from_event)
        return complain(complaint, FIELD_OUT_OF_ORDER, "through_event", "from_event");
    int64_t limit = replay->from_event + LONGEST_REPLAY;
    return replay->through_event < limit ||
           complain(complaint, FIELD_TOO_LARGE, "through_event", decimal_fixed(limit, 0).text);
}

enum problem check_signing_secret(const char *text)
{
    g_autoptr(GBytes) key = signing_key(text);
    return key != NULL ? PROBLEM_NONE : WEBHOOK_SECRET_INVALID;
}
