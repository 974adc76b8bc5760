#include "support/http.h"

#include <curl/curl.h>
#include <stdatomic.h>

struct exchange {
    CURL *curl;
    struct curl_slist *sent_headers;
    GString *headers;
    GString *body;
    char error[CURL_ERROR_SIZE];
};

/* Until it is joined, `thread` alone touches `multi` and the exchanges. */
struct flight {
    GThread *thread;
    atomic_bool abandoned;
    CURLM *multi;
    size_t count;
    struct exchange *exchanges;
    struct answer *answers;
};

static size_t collect(char *bytes, size_t size, size_t count, void *into)
{
    g_string_append_len(into, bytes, (gssize)(size * count));
    return size * count;
}

static struct curl_slist *headers_of(const struct request *request)
{
    struct curl_slist *list = curl_slist_append(NULL, "Expect:");
    if (request->body != NULL)
        list = curl_slist_append(list, "Content-Type: application/json");
    if (request->as != NULL)
        list = curl_slist_append(list, text("Authorization: Bearer %s", request->as->token));
    if (request->key != NULL)
        list = curl_slist_append(list, text("Idempotency-Key: %s", request->key));
    for (size_t i = 0; i < G_N_ELEMENTS(request->headers) && request->headers[i] != NULL; i++)
        list = curl_slist_append(list, request->headers[i]);
    return list;
}

static void exchange_begin(struct exchange *exchange, const struct request *request,
                           struct answer *answer)
{
    const char *server = request->server != NULL ? request->server : from_environment("SANAD_URL");
    const char *usual_method = request->body != NULL ? "POST" : "GET";
    const char *method = request->method != NULL ? request->method : usual_method;
    answer->key = request->key;
    answer->request = text("%s %s%s (key %s) %.1500s", method, server, request->path,
                           request->key != NULL ? request->key : "none",
                           request->body != NULL ? request->body : "");

    CURL *curl = curl_easy_init();
    *exchange =
        (struct exchange){curl, headers_of(request), g_string_new(""), g_string_new(""), ""};
    curl_easy_setopt(curl, CURLOPT_URL, text("%s%s", server, request->path));
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, exchange->sent_headers);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, 2L * PATIENCE_S);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, exchange->error);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, exchange->body);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, exchange->headers);
    if (request->body != NULL)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    if (request->trusted_certificate != NULL)
        curl_easy_setopt(curl, CURLOPT_CAINFO, request->trusted_certificate);
}

static void *fly(void *argument)
{
    struct flight *flight = argument;
    int running = 0;
    while (curl_multi_perform(flight->multi, &running) == CURLM_OK && running > 0 &&
           !flight->abandoned)
        curl_multi_poll(flight->multi, NULL, 0, 100, NULL);
    return NULL;
}

/* Also closes the connections, so that a server never waits for the story to end. */
static void flight_stop(struct flight *flight)
{
    g_clear_pointer(&flight->thread, g_thread_join);
    for (size_t i = 0; i < flight->count && flight->multi != NULL; i++)
        curl_multi_remove_handle(flight->multi, flight->exchanges[i].curl);
    curl_multi_cleanup(g_steal_pointer(&flight->multi));
}

static void flight_release(void *argument)
{
    struct flight *flight = argument;
    flight->abandoned = true;
    flight_stop(flight);
    for (size_t i = 0; i < flight->count; i++) {
        curl_easy_cleanup(flight->exchanges[i].curl);
        curl_slist_free_all(flight->exchanges[i].sent_headers);
        g_string_free(flight->exchanges[i].headers, TRUE);
        g_string_free(flight->exchanges[i].body, TRUE);
    }
}

struct flight *launch_all(const struct request *requests, size_t count, size_t connections)
{
    struct flight *flight = keep_new(struct flight, 1);
    flight->count = count;
    flight->exchanges = keep_new(struct exchange, count);
    flight->answers = keep_new(struct answer, count);
    flight->multi = curl_multi_init();
    curl_multi_setopt(flight->multi, CURLMOPT_MAX_TOTAL_CONNECTIONS, (long)connections);
    for (size_t i = 0; i < count; i++) {
        exchange_begin(&flight->exchanges[i], &requests[i], &flight->answers[i]);
        curl_multi_add_handle(flight->multi, flight->exchanges[i].curl);
    }
    flight->thread = g_thread_new("flight", fly, flight);
    return keep(flight, flight_release);
}

struct flight *launch(struct request request)
{
    return launch_all(&request, 1, 1);
}

const struct answer *land(struct flight *flight)
{
    flight_stop(flight);
    for (size_t i = 0; i < flight->count; i++) {
        const struct exchange *exchange = &flight->exchanges[i];
        struct answer *answer = &flight->answers[i];
        long status = 0;
        curl_easy_getinfo(exchange->curl, CURLINFO_RESPONSE_CODE, &status);
        answer->status = (int)status;
        answer->headers = exchange->headers->str;
        answer_set_body(answer, status != 0 ? exchange->body->str : exchange->error);
    }
    return flight->answers;
}

const struct answer *ask_all(const struct request *requests, size_t count, size_t connections)
{
    return land(launch_all(requests, count, connections));
}

const struct answer *ask(struct request request)
{
    return land(launch(request));
}

static bool is_settled(const struct answer *answer)
{
    return answer->status != 0 && g_strcmp0(field(answer, "action"), "retry") != 0;
}

const struct answer *ask_until_settled(struct request request)
{
    const struct answer *answer = ask(request);
    for (int64_t since_us = g_get_monotonic_time(); !is_settled(answer); answer = ask(request))
        wait_a_moment(since_us, text("a final answer to %s\n%s", answer->request, answer->body));
    return answer;
}

const struct answer *get(const struct member *as, const char *path, ...)
{
    FORMATTED(whole_path, path);
    return ask((struct request){.as = as, .path = whole_path});
}

struct request prepare(const struct member *as, const char *path, const char *body, ...)
{
    FORMATTED(whole_body, body);
    return (struct request){
        .as = as, .path = path, .key = new_key(), .body = json("%s", whole_body)};
}

const struct answer *post(const struct member *as, const char *path, const char *body, ...)
{
    FORMATTED(whole_body, body);
    return ask(prepare(as, path, "%s", whole_body));
}

struct request with_key(struct request request, const char *key)
{
    request.key = key;
    return request;
}

struct request with_header(struct request request, const char *line)
{
    size_t used = 0;
    while (request.headers[used] != NULL)
        if (++used == G_N_ELEMENTS(request.headers))
            story_fail("no room for the header %s", line);
    request.headers[used] = line;
    return request;
}

struct request sent_to(struct request request, const char *server)
{
    request.server = server;
    return request;
}

struct request upload_of(const struct member *as, const struct request *operations, size_t count)
{
    g_autoptr(GString) items = g_string_new("");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(items, "%s{\"key\":\"%s\",\"path\":\"%s\",\"body\":%s}",
                               i > 0 ? "," : "", operations[i].key, operations[i].path,
                               operations[i].body);
    return (struct request){
        .as = as, .path = "/v1/sync", .body = text("{\"operations\":[%s]}", items->str)};
}

const struct request *copies_of(struct request request, size_t count)
{
    struct request *copies = keep_new(struct request, count);
    for (size_t i = 0; i < count; i++)
        copies[i] = request;
    return copies;
}

size_t count_status(const struct answer *answers, size_t count, int status)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += answers[i].status == status;
    return found;
}
