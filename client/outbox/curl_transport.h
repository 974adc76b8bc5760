/* The transport that is used unless the app gives its own. A build may leave it out. */
#pragma once

#include "sanad/outbox.h"

/* The context of one round's requests, which share a connection. It begins as zeros. */
struct curl_session {
    void *curl;
};

#ifdef SANAD_WITH_CURL
#define HAS_DEFAULT_TRANSPORT 1
#define DEFAULT_TRANSPORT curl_transport
int32_t curl_transport(void *context, const char *method, const char *url,
                       const char *const *headers, const char *body, int32_t timeout_ms,
                       sanad_reply *reply);
void curl_session_end(struct curl_session *session);
#else
#define HAS_DEFAULT_TRANSPORT 0
#define DEFAULT_TRANSPORT NULL
#define curl_session_end(session) ((void)(session))
#endif
