#include "providers/findings.h"

#include "api/operations.h"
#include "base/digest.h"
#include "base/times.h"

enum {
    LONGEST_TEXT = 128
};

/* Printable ASCII of bounded length, so that the command can be stored whatever a provider sent. */
static char *sanitized(struct arena *arena, const char *text)
{
    if (text == NULL || *text == '\0')
        return NULL;
    size_t length = strnlen(text, LONGEST_TEXT);
    char *copy = arena_zeroed(arena, length + 1);
    for (size_t i = 0; i < length; i++)
        copy[i] = (char)(g_ascii_isprint(text[i]) ? text[i] : '?');
    return copy;
}

static Sanad__Evidence *evidence_of(struct arena *arena, const struct report *report)
{
    Sanad__Evidence *evidence = ARENA_ARRAY(arena, Sanad__Evidence, 1);
    sanad__evidence__init(evidence);
    evidence->provider = label_name(&provider_labels, report->provider);
    evidence->finding = label_name(&finding_labels, report->finding);
    evidence->has_attempt_id = id_is_set(report->attempt_id);
    evidence->attempt_id = id_field(arena_copy(arena, &report->attempt_id, ID_BYTES));
    evidence->provider_reference = sanitized(arena, report->reference);
    evidence->reported_amount = sanitized(arena, report->amount);
    evidence->currency = sanitized(arena, report->currency);
    evidence->detail = sanitized(arena, report->detail);
    evidence->notice = sanitized(arena, report->notice);
    if (report->call == 0)
        return evidence;
    evidence->has_call = evidence->has_duration_ms = evidence->has_retry_after_ms = true;
    evidence->call = report->call;
    evidence->step = label_name(&provider_step_labels, report->step);
    evidence->duration_ms = report->duration / MILLISECOND;
    evidence->retry_after_ms = report->retry_after / MILLISECOND;
    evidence->has_never_resend = evidence->never_resend = report->never_resend;
    evidence->breaker = sanitized(arena, report->breaker);
    return evidence;
}

Sanad__Command report_command(struct arena *arena, const struct report *report, int64_t now)
{
    Sanad__Evidence *evidence = evidence_of(arena, report);
    g_autofree char *name =
        report->call == 0 ? g_strjoin(" ", "notice", evidence->provider, evidence->notice, NULL)
                          : g_strdup_printf("call %s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                                            id_text(report->attempt_id).text, report->call, now);
    struct digest digest = digest_of(name, strlen(name));
    uint8_t *bytes = arena_copy(arena, digest.bytes, DIGEST_BYTES);
    static const struct id nobody;

    Sanad__Command command = SANAD__COMMAND__INIT;
    command.key = (ProtobufCBinaryData){ID_BYTES, bytes};
    command.fingerprint = (ProtobufCBinaryData){DIGEST_BYTES, bytes};
    command.member_id = command.device_id = id_field(&nobody);
    command.arrived_at = now;
    command_set_body(&command,
                     operation_of_kind(report->call == 0 ? SANAD__COMMAND__BODY_PROVIDER_NOTICE
                                                         : SANAD__COMMAND__BODY_PROVIDER_CALL),
                     &evidence->base);
    return command;
}

const json_t *json_value_at(const json_t *json, const char *path)
{
    for (;;) {
        size_t length = strcspn(path, ".");
        json = json_object_getn(json, path, length);
        if (path[length] == '\0')
            return json;
        path += length + 1;
    }
}

const char *json_text_at(const json_t *json, const char *path)
{
    return json_string_value(json_value_at(json, path));
}

struct id json_id_at(const json_t *json, const char *path)
{
    const char *text = json_text_at(json, path);
    struct id id;
    return text != NULL && id_parse(text, strlen(text), &id) ? id : NO_ID;
}
