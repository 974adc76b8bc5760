/* One thread's blocking HTTP client, which keeps its connections. */
#pragma once

#include <curl/curl.h>
#include <glib.h>
#include <stdbool.h>

typedef struct web {
    CURL *curl;
    GString *body; /* of the latest answer */
    int retry_after_s;
} Web;

struct web *web_new(void);
void web_free(struct web *web);
/* For answers that take long to make: a patient one waits a minute. */
void web_set_patient(struct web *web, bool patient);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Web, web_free)

/* Asks a port on loopback, by POST if there is a body. `headers` ends at its first NULL, or is
 * NULL. Returns the status, or 0 if no whole answer came within five seconds. */
int web_ask(struct web *web, int port, const char *path, const char *const *headers,
            const char *body);
