#include "web.h"

static size_t collect(char *bytes, size_t size, size_t count, void *into)
{
    g_string_append_len(into, bytes, (gssize)(size * count));
    return size * count;
}

struct web *web_new(void)
{
    struct web *web = g_new(struct web, 1);
    *web = (struct web){.curl = curl_easy_init(), .body = g_string_new("")};
    curl_easy_setopt(web->curl, CURLOPT_PROXY, "");
    curl_easy_setopt(web->curl, CURLOPT_NOSIGNAL, 1L);
    web_set_patient(web, false);
    curl_easy_setopt(web->curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(web->curl, CURLOPT_WRITEDATA, web->body);
    return web;
}

void web_set_patient(struct web *web, bool patient)
{
    curl_easy_setopt(web->curl, CURLOPT_TIMEOUT, patient ? 60L : 5L);
}

void web_free(struct web *web)
{
    curl_easy_cleanup(web->curl);
    g_string_free(web->body, TRUE);
    g_free(web);
}

int web_ask(struct web *web, int port, const char *path, const char *const *headers,
            const char *body)
{
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d%s", port, path);
    struct curl_slist *lines = curl_slist_append(NULL, "Content-Type: application/json");
    for (; headers != NULL && *headers != NULL; headers++)
        lines = curl_slist_append(lines, *headers);
    curl_easy_setopt(web->curl, CURLOPT_URL, url);
    curl_easy_setopt(web->curl, CURLOPT_HTTPHEADER, lines);
    if (body != NULL)
        curl_easy_setopt(web->curl, CURLOPT_POSTFIELDS, body);
    else
        curl_easy_setopt(web->curl, CURLOPT_HTTPGET, 1L);

    long status = 0;
    curl_off_t retry_after_s = 0;
    g_string_truncate(web->body, 0);
    if (curl_easy_perform(web->curl) == CURLE_OK) {
        curl_easy_getinfo(web->curl, CURLINFO_RESPONSE_CODE, &status);
        curl_easy_getinfo(web->curl, CURLINFO_RETRY_AFTER, &retry_after_s);
    }
    curl_slist_free_all(lines);
    web->retry_after_s = (int)retry_after_s;
    return (int)status;
}
