#include "ingress/http/answers.h"

#include "api/render.h"
#include "base/text.h"
#include "commands.pb-c.h"
#include "core/decimal.h"
#include "http/status.h"

static void open_problem(GString *out, int status, const char *code,
                         const struct complaint *complaint, enum language language)
{
    g_autofree char *detail = complaint_detail(complaint, language);
    g_string_append(out, "{\"type\":\"about:blank\",\"title\":");
    render_plain(out, status_phrase(status));
    render_name(out, "status");
    g_string_append(out, decimal_fixed(status, 0).text);
    render_name(out, "code");
    text_append_json(out, code);
    render_name(out, "action");
    render_plain(out, problem_action(status, complaint->problem));
    render_name(out, "detail");
    text_append_json(out, detail);
    if (complaint->field[0] != '\0') {
        render_name(out, "field");
        text_append_json(out, complaint->field);
    }
}

struct verdict answer_complaint(GString *out, const struct complaint *complaint,
                                enum language language)
{
    const struct problem_info *info = problem_info(complaint->problem);
    open_problem(out, info->status, info->code, complaint, language);
    g_string_append_c(out, '}');
    return (struct verdict){info->status, complaint->problem, false};
}

static const ProtobufCMessage *read_answer(struct arena *arena, const struct operation *operation,
                                           const struct outcome *outcome)
{
    bool refused = outcome->code != NULL;
    if (operation == NULL || (refused ? outcome->status / 100 < 4 : outcome->status != 201))
        return NULL;
    return arena_unpack(arena, refused ? &sanad__refusal__descriptor : operation->answer,
                        outcome->answer);
}

struct verdict answer_outcome(GString *out, const struct answer_format *format, struct id key,
                              const struct operation *operation, const struct outcome *outcome)
{
    const ProtobufCMessage *answer = read_answer(format->arena, operation, outcome);
    if (answer == NULL)
        return answer_complaint(
            out, &(struct complaint){.problem = IDEMPOTENCY_RECEIPT_UNAVAILABLE}, format->language);

    struct verdict verdict = {outcome->status, problem_named(outcome->code), outcome->replayed};
    struct style style = {format->currency_digits, ABSENT_AS_NULL};
    if (outcome->code != NULL) {
        if (verdict.problem == PROBLEM_NONE) /* a newer worker's code: its status still holds */
            verdict.problem = REFUSED;
        open_problem(out, outcome->status, outcome->code,
                     &(struct complaint){.problem = verdict.problem}, format->language);
        style.absent = ABSENT_OMITTED;
    } else if (protobuf_c_message_descriptor_get_field_by_name(answer->descriptor, "id") == NULL) {
        g_string_append(out, "{\"id\":");
        render_plain(out, id_text(key).text);
    } else {
        g_string_append_c(out, '{');
    }
    render_fields(out, answer, style);
    g_string_append_c(out, '}');
    return verdict;
}
