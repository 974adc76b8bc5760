/* One provider's API behind one small interface. An adapter makes the request for a step and says
 * what the response means. It does no I/O and never retries. */
#pragma once

#include "http/client.h"
#include "providers/findings.h"

/* Decrypted, and NULL where the account has none. For a MoMo refund they are the disbursement's. */
struct credentials {
    const char *secret_key;
    const char *environment, *api_user, *api_key, *subscription_key;
};

/* An access token, kept from one call to the next. */
struct session {
    char *token;
    struct id holder; /* a digest of the credentials that it was given for */
    int64_t expires_at;
};

/* One step of one attempt. */
struct provider_call {
    struct arena *arena; /* holds the call, and all that an adapter makes for it */
    struct id station_id, attempt_id, payment_id;
    enum provider_step step;
    bool refund;
    int64_t amount;
    const char *currency;
    int currency_digits;
    const char *payment_method, *customer, *payer_phone;
    struct id charge_id; /* the payment's charge, which is this attempt unless it refunds */
    const char *charge_reference; /* the provider's for that charge */
    const char *notice_url;
    struct credentials credentials;
    struct session *session;
    const char *access_token;
    bool signed_in_now;
};

struct adapter {
    struct http_request (*build_request)(struct provider_call *call);
    /* Sets the report's finding, or leaves it zero if the step needs another request, as after
     * signing in. `body` is NULL unless the response is JSON. */
    void (*read_response)(struct provider_call *call, const struct http_response *response,
                          const json_t *body, struct report *report);
    /* Whether the current request only fetches an access token, and so cannot move money. May be
     * NULL. */
    bool (*is_signing_in)(const struct provider_call *call);
};

extern const struct adapter stripe_adapter, momo_adapter;

char *call_printf(struct provider_call *call, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Copies a list that ends in NULL. */
#define CALL_HEADERS(call, ...)                                    \
    arena_copy((call)->arena, (const char *[]){__VA_ARGS__, NULL}, \
               sizeof((const char *[]){__VA_ARGS__, NULL}))
