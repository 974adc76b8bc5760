/* What is said to Kannel, and what its answers and reports mean. No I/O. */
#pragma once

#include "http/client.h"

/* Where a message stands after an answer or a report. */
enum sms_result {
    SMS_RESULT_IN_DOUBT, /* Kannel may have it: it is never sent again */
    SMS_RESULT_NOT_TAKEN,
    SMS_RESULT_SENT,
    SMS_RESULT_DELIVERED,
    SMS_RESULT_FAILED,
    SMS_RESULT_UNKNOWN,
};

struct kannel {
    const char *url, *report_key;
    char *report_url;
};

/* Exits if they are missing or not valid. */
struct kannel kannel_from_settings(void);
void kannel_clear(struct kannel *kannel);

/* The caller frees it. */
char *kannel_send_url(const struct kannel *kannel, const char *id, const char *recipient,
                      const char *text);
enum sms_result kannel_answer_result(const struct http_response *response);

struct kannel_report {
    char *id; /* the caller frees it */
    enum sms_result result;
    const char *reason;
};

/* False unless `path` ends as one of our report URLs, with its key. */
bool kannel_read_report(const struct kannel *kannel, const char *path,
                        struct kannel_report *report);
