#include "cli/api.h"

#include "base/log.h"
#include "base/settings.h"
#include "base/times.h"
#include "http/trust.h"

#define RETRY_PAUSE (2 * SECOND)

enum {
    MOST_TRIES = 5,
    CONNECT_TIMEOUT_S = 15,
    LONGEST_SILENCE_S = 300
};

struct transfer {
    const struct call *call;
    CURL *curl;
    GString *unread;
};

const char *text_at(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text != NULL ? text : "";
}

long long count_at(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

void add_parameter(GString *path, const char *name, const char *value)
{
    if (value == NULL)
        return;
    g_string_append_c(path, strchr(path->str, '?') == NULL ? '?' : '&');
    g_string_append_uri_escaped(path, name, NULL, FALSE);
    g_string_append_uri_escaped(g_string_append_c(path, '='), value, NULL, FALSE);
}

static long status_of(const struct transfer *transfer)
{
    long status = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static bool goes_to_file(const struct transfer *transfer)
{
    return transfer->call->out != NULL && status_of(transfer) == 200;
}

static void pass_on_progress(const struct transfer *transfer)
{
    GString *unread = transfer->unread;
    for (const char *end; (end = strchr(unread->str, '\n')) != NULL;) {
        g_autoptr(json_t) line = json_loadb(unread->str, (size_t)(end - unread->str), 0, NULL);
        if (!g_str_equal(text_at(line, "state"), "running"))
            return;
        transfer->call->progress(line);
        g_string_erase(unread, 0, end + 1 - unread->str);
    }
}

static size_t take_bytes(char *bytes, size_t size, size_t count, void *pointer)
{
    struct transfer *transfer = pointer;
    if (goes_to_file(transfer))
        return fwrite(bytes, size, count, transfer->call->out);
    g_string_append_len(transfer->unread, bytes, (gssize)(size * count));
    if (transfer->call->progress != NULL)
        pass_on_progress(transfer);
    return count;
}

static struct curl_slist *add_header(struct curl_slist *headers, const char *start,
                                     const char *rest)
{
    g_autofree char *line = g_strconcat(start, rest, NULL);
    return rest == NULL ? headers : curl_slist_append(headers, line);
}

static struct curl_slist *headers_of(const struct call *call)
{
    struct curl_slist *headers =
        add_header(NULL, "Authorization: Bearer ", setting_required(SETTING_TOKEN));
    headers = add_header(headers, "Idempotency-Key: ", call->key);
    headers = add_header(headers, "Accept: ", call->progress ? "application/x-ndjson" : NULL);
    return add_header(headers, "Content-Type: ", call->sheet != NULL ? "text/csv" : NULL);
}

static void attach_sheet(CURL *curl, GBytes *sheet)
{
    size_t size = 0;
    const char *bytes = g_bytes_get_data(sheet, &size);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)size);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, size == 0 ? "" : bytes);
}

static json_t *failure(const char *code, json_t *detail)
{
    return json_pack("{ss so}", "code", code, "detail", detail);
}

static json_t *call_once(const struct call *call)
{
    const char *server = setting_required(SETTING_URL);
    g_autofree char *url = g_strconcat(server, call->path + g_str_has_suffix(server, "/"), NULL);
    g_autoptr(GString) unread = g_string_new(NULL);
    struct curl_slist *headers = headers_of(call);
    CURL *curl = curl_easy_init();
    struct transfer transfer = {call, curl, unread};
    char error[CURL_ERROR_SIZE] = "";
    trust_authorities(curl);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, error);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)LONGEST_SILENCE_S);
    if (call->sheet != NULL)
        attach_sheet(curl, call->sheet);
    CURLcode result = curl_easy_perform(curl);
    bool written = goes_to_file(&transfer);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);

    if (result == CURLE_WRITE_ERROR)
        return failure("NOT_WRITTEN", json_string("The output could not be written."));
    json_t *answer = json_loadb(unread->str, unread->len, 0, NULL);
    if (result == CURLE_OK && (written || json_is_object(answer)))
        return answer;
    json_decref(answer);
    return failure(
        "NO_ANSWER",
        json_sprintf("No whole answer came from SANAD_URL (%s). It is safe to run this again.",
                     result != CURLE_OK ? transfer_failure(result, error) : "it is not JSON"));
}

json_t *api_call(struct call call)
{
    for (int tries = 1;; tries++) {
        json_t *answer = call_once(&call);
        if (tries == MOST_TRIES || !g_str_equal(text_at(answer, "action"), "retry"))
            return answer;
        log_warning("trying again", "cause", text_at(answer, "code"));
        json_decref(answer);
        g_usleep(RETRY_PAUSE);
    }
}

void exit_if_problem(const json_t *answer)
{
    if (json_object_get(answer, "code") == NULL)
        return;
    (void)fflush(stdout);
    g_autofree char *message =
        g_strdup_printf("%s (%s)", text_at(answer, "detail"), text_at(answer, "code"));
    log_fatal(message);
}
