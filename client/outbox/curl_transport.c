#include "outbox/curl_transport.h"

#include <curl/curl.h>
#include <sqlite3.h>

enum {
    LARGEST_REPLY = 32 * 1024 * 1024
};

static size_t receive(char *bytes, size_t size, size_t count, void *received)
{
    if ((size_t)sqlite3_str_length(received) + size * count > LARGEST_REPLY)
        return 0;
    sqlite3_str_append(received, bytes, (int)(size * count));
    return sqlite3_str_errcode(received) == SQLITE_OK ? size * count : 0;
}

/* When a connection that it reused dies, libcurl sends the request again without a word. */
static int allow_one_attempt(void *pointer, char *remote_ip, char *local_ip, int remote_port,
                             int local_port)
{
    (void)remote_ip, (void)local_ip, (void)remote_port, (void)local_port;
    int *attempts = pointer;
    return ++*attempts == 1 ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
}

static struct curl_slist *header_list(const char *const *headers)
{
    struct curl_slist *list = curl_slist_append(NULL, "Expect:");
    for (; list != NULL && *headers != NULL; headers++)
        if (curl_slist_append(list, *headers) == NULL) {
            curl_slist_free_all(list);
            return NULL;
        }
    return list;
}

static void hand_over(CURL *curl, sqlite3_str *received, sanad_reply *reply)
{
    long status = 0;
    struct curl_header *retry_after = NULL;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_header(curl, "Retry-After", 0, CURLH_HEADER, -1, &retry_after);
    sanad_reply_set(reply, (int32_t)status, retry_after == NULL ? NULL : retry_after->value,
                    sqlite3_str_value(received), (size_t)sqlite3_str_length(received));
}

int32_t curl_transport(void *context, const char *method, const char *url,
                       const char *const *headers, const char *body, int32_t timeout_ms,
                       sanad_reply *reply)
{
    (void)method; /* a body makes it a POST */
    struct curl_session *session = context;
    if (session->curl == NULL)
        session->curl = curl_easy_init();
    CURL *curl = session->curl;
    struct curl_slist *list = curl == NULL ? NULL : header_list(headers);
    if (list == NULL)
        return SANAD_UNREACHABLE;

    sqlite3_str *received = sqlite3_str_new(NULL);
    int attempts = 0;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "sanad-outbox/" SANAD_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "gzip");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)timeout_ms);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, received);
    curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, allow_one_attempt);
    curl_easy_setopt(curl, CURLOPT_PREREQDATA, &attempts);
    if (body != NULL)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);

    CURLcode code = curl_easy_perform(curl);
    if (code == CURLE_OK)
        hand_over(curl, received, reply);
    curl_easy_reset(curl); /* which keeps the connection */
    curl_slist_free_all(list);
    sqlite3_free(sqlite3_str_finish(received));
    return code == CURLE_OK ? SANAD_ANSWERED
           : attempts == 0  ? SANAD_UNREACHABLE
                            : SANAD_INTERRUPTED;
}

void curl_session_end(struct curl_session *session)
{
    curl_easy_cleanup(session->curl);
}
