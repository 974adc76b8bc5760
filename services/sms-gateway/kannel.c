#include "sms-gateway/kannel.h"

#include "base/log.h"
#include "base/secrets.h"
#include "base/settings.h"
#include "messaging/addresses.h"
#include "messaging/segments.h"

#include <openssl/crypto.h>

/* Delivered, not delivered, taken by the operator's centre, refused by it. */
#define REPORTS_WANTED "27"

enum {
    SHORTEST_REPORT_KEY = 16
};

struct kannel kannel_from_settings(void)
{
    const char *report_url = setting_text(SETTING_REPORT_URL);
    struct kannel kannel = {
        .url = setting_required(SETTING_KANNEL_URL),
        .report_key = setting_required(SETTING_REPORT_KEY),
        .report_url = report_url != NULL
                          ? g_strdup(report_url)
                          : g_strconcat("http://", setting_text(SETTING_REPORT_LISTEN), NULL)};
    if (!url_is_well_formed(kannel.url) || strchr(kannel.url, '?') == NULL)
        log_fatal("SANAD_KANNEL_URL must be like "
                  "http://127.0.0.1:13013/cgi-bin/sendsms?username=U&password=P&from=NAME");
    if (strlen(kannel.report_key) < SHORTEST_REPORT_KEY)
        log_fatal("SANAD_REPORT_KEY must have 16 characters or more");
    if (!url_is_well_formed(kannel.report_url) || strpbrk(kannel.report_url, "%?") != NULL)
        log_fatal("SANAD_REPORT_URL must be an http or https URL without % or a query");
    return kannel;
}

void kannel_clear(struct kannel *kannel)
{
    g_free(kannel->report_url);
}

static struct digest_text key_for(const struct kannel *kannel, const char *name)
{
    return digest_text(
        hmac_sha256(kannel->report_key, strlen(kannel->report_key), name, strlen(name)).bytes);
}

/* Kannel fills in %d, and would expand any other percent escape too; hence base64. */
static char *report_url(const struct kannel *kannel, const char *id)
{
    g_autofree char *name = g_base64_encode((const guchar *)id, strlen(id));
    g_strdelimit(g_strdelimit(name, "+", '-'), "/", '_');
    return g_build_path("/", kannel->report_url, name, key_for(kannel, name).text, "%d", NULL);
}

static void append_parameter(GString *url, const char *name, const char *value)
{
    g_string_append_printf(url, "&%s=", name);
    g_string_append_uri_escaped(url, value, NULL, FALSE);
}

/* Left to itself, Kannel would write every letter outside GSM's alphabet as a question mark. */
char *kannel_send_url(const struct kannel *kannel, const char *id, const char *recipient,
                      const char *text)
{
    g_autofree char *report = report_url(kannel, id);
    GString *url = g_string_new(kannel->url);
    append_parameter(url, "to", recipient);
    append_parameter(url, "text", text);
    append_parameter(url, "charset", "UTF-8");
    append_parameter(url, "coding", segments_of(text).ucs2 ? "2" : "0");
    append_parameter(url, "dlr-mask", REPORTS_WANTED);
    append_parameter(url, "dlr-url", report);
    return g_string_free(url, FALSE);
}

enum sms_result kannel_answer_result(const struct http_response *response)
{
    if (response->fate != HTTP_ANSWERED)
        return response->fate == HTTP_NOT_SENT ? SMS_RESULT_NOT_TAKEN : SMS_RESULT_IN_DOUBT;
    if (response->status / 100 == 2)
        return SMS_RESULT_SENT;
    if (response->status == 400 || g_str_has_prefix(response->body->str, "Not routable"))
        return SMS_RESULT_FAILED;
    /* A 4xx, such as for a wrong password, can be fixed and retried. Other 5xx may come from a
     * proxy that gave up after Kannel had the message. */
    return response->status < 500 || response->status == 503 ? SMS_RESULT_NOT_TAKEN
                                                             : SMS_RESULT_IN_DOUBT;
}

static struct kannel_report meaning_of(const char *status)
{
    static const struct {
        const char *status;
        struct kannel_report meaning;
    } meanings[] = {
        {"1", {.result = SMS_RESULT_DELIVERED}},
        {"2", {.result = SMS_RESULT_FAILED, .reason = "not delivered"}},
        {"4", {.result = SMS_RESULT_SENT}},
        {"8", {.result = SMS_RESULT_SENT}},
        {"16", {.result = SMS_RESULT_FAILED, .reason = "refused by the operator"}},
        {"34", {.result = SMS_RESULT_FAILED, .reason = "expired"}},
        {"66", {.result = SMS_RESULT_UNKNOWN, .reason = "the operator does not know"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (g_str_equal(meanings[i].status, status))
            return meanings[i].meaning;
    return (struct kannel_report){
        .result = SMS_RESULT_SENT}; /* whatever it means, Kannel has the message */
}

bool kannel_read_report(const struct kannel *kannel, const char *path, struct kannel_report *report)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", 0);
    unsigned count = g_strv_length(parts);
    if (count < 3)
        return false;
    char *name = parts[count - 3];
    const char *key = parts[count - 2];
    struct digest_text expected = key_for(kannel, name);
    if (strlen(key) != strlen(expected.text) || CRYPTO_memcmp(key, expected.text, strlen(key)) != 0)
        return false;
    size_t size = 0;
    g_base64_decode_inplace(g_strdelimit(g_strdelimit(name, "-", '+'), "_", '/'), &size);
    *report = meaning_of(parts[count - 1]);
    report->id = g_strndup(name, size);
    return true;
}
