/* Stateful fakes of Stripe and MTN MoMo, on loopback. Each payment has a payer of its own, whose
 * requests can be scripted and whose charges are counted. Payers last as long as the program. */
#pragma once

#include <jansson.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define STRIPE_KEY "sk_test_51FakeSecretKey"
#define NOTICE_SECRET "whsec_FakeNoticeSecret"
#define MOMO_USER "fake-api-user"
#define MOMO_KEY "fake-api-key"
#define MOMO_COLLECTION_KEY "fake-collection-key"
#define MOMO_DISBURSEMENT_KEY "fake-disbursement-key"
#define MOMO_TOKEN_PREFIX "fake-access-token"
#define PUBLIC_URL "https://sanad.invalid" /* MoMo's registered host, which is never called */

enum fake {
    STRIPE,
    MOMO,
    FAKES
};

extern const char *const provider_names[FAKES];
/* The fields of an account that each accepts, after a comma and with ' for ". */
extern const char *const fake_credentials[FAKES];

void fake_start(enum fake fake, int port);
void fakes_stop(void);
/* While it is not listening, connections are refused. */
void fake_listen(enum fake fake, bool listening);
/* Listens again, and forgets every script. Returns what was wrong with the form of the requests
 * since the last time, for the caller to free. */
char *fakes_reset(void);
void momo_expire_tokens(void);

/* What becomes of a payer's charges and refunds. */
enum will {
    PAYS,
    DECLINES,
    HESITATES,
};

struct payer {
    char method[24], phone[24];
    atomic_int charges[FAKES], refunds;
    atomic_int waiting;   /* requests that a mishap is holding */
    atomic_int shortfall; /* whole units that the provider takes less than it was asked */
};

struct payer *new_payer(void);
/* Also settles what the payer has been hesitating over. */
void payer_decides(struct payer *payer, enum will will);
/* The steps of the requests so far, such as "prepare submit query". Freed with the story. */
const char *calls_of(struct payer *payer);
/* When the request with this index came, by the monotonic clock. */
int64_t time_of_call(struct payer *payer, unsigned index);
void forget_calls(struct payer *payer);
/* The provider's reference, and Stripe's object, for the payer's latest charge or refund. */
const char *reference_of(struct payer *payer);
json_t *stripe_object_of(struct payer *payer);
/* What the provider would now post about that, or NULL if there is none. The caller frees it. */
char *notice_for(struct payer *payer);
/* A Stripe-Signature made `age_s` ago, for the caller to free. */
char *stripe_sign(const char *body, const char *secret, int64_t age_s);

/* Money that a provider has moved. */
struct movement {
    enum fake fake;
    bool is_refund;
    const char *charge_reference; /* its own, or that of the charge that it refunds */
    int64_t minor_units;          /* of a currency with two digits */
};

void each_movement(void (*visit)(const struct movement *movement));

enum cut {
    UNCUT,
    AFTER_CONNECTING, /* the request is never read */
    AFTER_SENDING,    /* it is read, and not acted on */
    AFTER_COMMITTING, /* it is acted on, and its answer lost */
};

enum {
    ALWAYS = 1000000
};

struct mishap {
    const char *step; /* "prepare", "submit", "query" or "cancel" */
    int times;        /* once, unless set */
    enum cut cut;
    bool waits; /* at the cut, or before acting if there is none, until `payer_heal` */
    int status; /* answers so, in place of acting or, AFTER_COMMITTING, of the true answer */
    const char *body, *header;
};

/* Strikes the payer's next requests of that step, after any earlier mishap for it. */
void befall(struct payer *payer, struct mishap mishap);
#define BEFALL(payer, ...) befall(payer, (struct mishap){__VA_ARGS__})
/* Forgets the payer's script, and lets the waiting requests go on. */
void payer_heal(struct payer *payer);
