#include "support/answer.h"

#include <stdlib.h>

static void release_json(void *value)
{
    json_decref(value);
}

void answer_set_body(struct answer *answer, const char *body)
{
    answer->body = body;
    answer->json = keep(json_loads(body, JSON_REJECT_DUPLICATES, NULL), release_json);
}

json_t *json_at(json_t *root, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step != NULL; step++)
        root = json_is_array(root) ? json_array_get(root, strtoul(*step, NULL, 10))
                                   : json_object_get(root, *step);
    return root;
}

const char *json_field(json_t *root, const char *path)
{
    json_t *value = json_at(root, path);
    if (json_is_string(value))
        return json_string_value(value);
    return value != NULL ? keep(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY), free) : NULL;
}

const char *field(const struct answer *answer, const char *path)
{
    return json_field(answer->json, path);
}

const char *header(const struct answer *answer, const char *name)
{
    size_t length = strlen(name);
    for (char **line = lines_of(answer->headers); *line != NULL; line++)
        if (g_ascii_strncasecmp(*line, name, length) == 0 && (*line)[length] == ':')
            return g_strstrip(*line + length + 1);
    return NULL;
}

bool is_replay(const struct answer *answer)
{
    return g_strcmp0(header(answer, "Idempotent-Replayed"), "true") == 0;
}

const struct answer *result_of(const struct answer *upload, size_t index)
{
    json_t *result = json_at(upload->json, text("results.%zu", index));
    if (upload->status != 200 || json_object_get(result, "body") == NULL ||
        !json_is_boolean(json_object_get(result, "replayed")))
        answer_fail(upload, "expected 200 with a whole result %zu", index);

    struct answer *answer = keep_new(struct answer, 1);
    answer->request = text("operation %zu of %s", index, upload->request);
    answer->key = json_field(result, "key");
    answer->status = (int)json_integer_value(json_object_get(result, "status"));
    answer->headers = text("Content-Type: application/%sjson\nIdempotent-Replayed: %s\n",
                           answer->status >= 400 ? "problem+" : "", json_field(result, "replayed"));
    answer_set_body(answer, json_field(result, "body"));
    return answer;
}

void answer_fail(const struct answer *answer, const char *format, ...)
{
    FORMATTED(complaint, format);
    story_fail("%s\n--> %.1500s\n<-- %d\n%s%.3000s", complaint, answer->request, answer->status,
               answer->headers, answer->body);
}

const struct answer *(assert_status)(const struct answer *answer, int status)
{
    if (answer->status != status)
        answer_fail(answer, "expected status %d", status);
    return answer;
}

static const struct answer *compare(const struct answer *answer, const char *name,
                                    const char *actual, const char *expected)
{
    if (g_strcmp0(actual, expected) != 0)
        answer_fail(answer, "expected %s to be %s, not %s", name,
                    expected != NULL ? expected : "absent", actual != NULL ? actual : "absent");
    return answer;
}

const struct answer *(assert_field)(const struct answer *answer, const char *path,
                                    const char *expected)
{
    return compare(answer, path, field(answer, path), expected);
}

const struct answer *(assert_header)(const struct answer *answer, const char *name,
                                     const char *expected)
{
    return compare(answer, name, header(answer, name), expected);
}

/* The retry policy, restated here so that the tests do not take the product's word for it. */
static const char *action_for(int status, const char *code)
{
    if (status == 401)
        return "wait";
    bool passing = status == 408 || status == 429 || (status >= 500 && status != 501);
    return passing || g_str_equal(code, "OPERATION_IN_PROGRESS") ? "retry" : "stop";
}

const struct answer *(assert_problem)(const struct answer *answer, int status, const char *code)
{
    (assert_field)(answer, "code", code);
    (assert_status)(answer, status);
    (assert_field)(answer, "status", text("%d", status));
    (assert_field)(answer, "action", action_for(status, code));
    if (json_string_length(json_at(answer->json, "detail")) == 0)
        answer_fail(answer, "expected a detail");
    return (assert_header)(answer, "Content-Type", "application/problem+json");
}

const struct answer *(assert_replay_of)(const struct answer *answer, const struct answer *first)
{
    if (answer->status != first->status || !json_equal(answer->json, first->json) ||
        !is_replay(answer))
        answer_fail(answer, "expected a replay of %d %s", first->status, first->body);
    return answer;
}
