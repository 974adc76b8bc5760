/* Four lines: an SMS template, a subscriber's name, the path of one of Kannel's reports, and
 * Kannel's answer after its status. */
#include "fuzz.h"

#include "messaging/segments.h"
#include "messaging/template.h"
#include "sms-gateway/kannel.h"

#include <stdlib.h>

static const struct kannel kannel = {"http://127.0.0.1/send?from=A", "sixteen letters!",
                                     "http://127.0.0.1"};

static void check_segments(const char *text)
{
    struct segments segments = segments_of(text);
    long characters = g_utf8_strlen(text, -1);
    long alone = segments.ucs2 ? 70 : 160;
    long each_part = segments.ucs2 ? 67 : 153;
    HOLDS(segments.count >= 1);
    HOLDS(characters <= (segments.count == 1 ? alone : segments.count * each_part));
    HOLDS(2 * characters >= (segments.count - 1) * (each_part - 1)); /* none takes over two units */
}

static void fill(GString *out, const char *template, const char *name, int64_t number)
{
    template_fill(out, template,
                  &(struct sms_facts){SMS_ARABIC, "Aden", "YER", 2, name, name, number, -number,
                                      number, number, number, number});
    HOLDS(g_utf8_validate(out->str, -1, NULL));
}

/* What Kannel is asked to send is the text, and its report leads back to the message. */
static void check_sending(const char *id, const char *text)
{
    g_autofree char *url = kannel_send_url(&kannel, id, "+967771234567", text);
    g_autoptr(GHashTable) sent =
        g_uri_parse_params(strchr(url, '?') + 1, -1, "&", G_URI_PARAMS_WWW_FORM, NULL);
    HOLDS(sent != NULL && g_strcmp0(g_hash_table_lookup(sent, "text"), text) == 0);

    g_autoptr(GString) report_url = g_string_new(g_hash_table_lookup(sent, "dlr-url"));
    HOLDS(g_string_replace(report_url, "%d", "1", 0) == 1);
    struct kannel_report report = {0};
    HOLDS(kannel_read_report(&kannel, report_url->str, &report));
    HOLDS(report.result == SMS_RESULT_DELIVERED && g_str_equal(report.id, id));
    g_free(report.id);
}

static void check_answer(const char *answer)
{
    char *rest = NULL;
    int status = (int)(strtoul(answer, &rest, 10) % 600);
    g_autoptr(GString) body = g_string_new(g_strchug(rest));
    enum sms_result result = kannel_answer_result(
        &(struct http_response){.fate = HTTP_ANSWERED, .status = status, .body = body});
    HOLDS((result == SMS_RESULT_SENT) == (status / 100 == 2));
    HOLDS(result != SMS_RESULT_NOT_TAKEN || status < 500 ||
          status == 503); /* it would be sent twice */
}

void fuzz(struct input *input)
{
    const char *template = next_text(input);
    const char *name = next_text(input);
    g_autoptr(GString) text = g_string_new(NULL);
    fill(text, template, NULL, 1);
    if (template_check(template, OCCASION_INVOICE, input->reader.complaint))
        HOLDS(strpbrk(text->str, "{}") == NULL);
    else
        check_complaint(input->reader.complaint);

    fill(text, template, name, INT64_MAX);
    check_segments(text->str);
    g_autofree char *id = g_strconcat("sms:", name, NULL);
    check_sending(id, text->str);

    struct kannel_report report = {0};
    HOLDS(!kannel_read_report(&kannel, next_line(input), &report)); /* no seed has the key */
    check_answer(next_line(input));
}
