/* A sale is one payment of 400 through a provider, by a subscriber who owes 1,000. */
#pragma once

#include "fake.h"
#include "support/harness.h"

/* As offsets from the API's. */
enum {
    LOCALSTRIPE_PORT = 17,
    FIRST_FAKE_PORT = 18
};

struct shop {
    const struct station *station;
    const char *notice_paths[FAKES];
};

/* A new station with an account at each fake. `policy` is more of their fields, such as
 * ",'concurrency':1". When the story ends, nothing of the station's is left due. */
const struct shop *new_shop(const char *policy);
const struct answer *change_account(const struct shop *shop, enum fake fake, const char *fields);

struct sale {
    const struct shop *shop;
    const struct station *station;
    enum fake fake;
    struct payer *payer;
    const char *subscriber, *id;
    struct request request;
};

/* Not yet sent. */
struct sale *sale_at(const struct shop *shop, enum fake fake);
/* The same at a shop of its own, so that it shares no breaker. */
struct sale *new_sale(enum fake fake, const char *policy);
/* Another request for the same subscriber and payer, with more fields. */
struct request request_for(const struct sale *sale, const char *fields);
struct sale *begin(struct sale *sale);
/* Has succeeded, and its calls are forgotten. */
struct sale *paid_sale(enum fake fake, const char *policy);
/* The provider has taken it, but lost the answer and fails every query. */
struct sale *unknown_sale(struct sale *sale);

const struct answer *status_of(const struct sale *sale);
const struct answer *refund(const struct sale *sale);
const struct answer *decide(const struct sale *sale, const char *outcome);
/* The id of its current charge. */
const char *attempt_of(const struct sale *sale);
/* Makes its next call due now, as the passing of time would. */
void hasten(const struct sale *sale);
/* The codes of the station's open review items, oldest first, joined by spaces. */
const char *review_of(const struct station *station);
/* How often a call or a notice has had this finding. */
int64_t findings_of(const struct sale *sale, const char *finding);
bool has_calls_to_come(const struct station *station);

/* A statement of these lines, joined by commas, whose dates take in every payment. */
struct request statement_of(const struct station *station, const char *provider, const char *lines);

/* Each waits for it. */
const struct answer *await_field(const struct sale *sale, const char *path, const char *value);
#define await_field(...) HERE(await_field(__VA_ARGS__))
#define await_state(sale, state) await_field(sale, "state", state)

/* Waits for the state, then checks the providers' counts, the ledger's entries and the balance. */
void assert_ends(const struct sale *sale, const char *state, int charges, int refunds);
#define assert_ends(...) HERE(assert_ends(__VA_ARGS__))
/* It is in this state, with one charge at the provider and none in the books. */
void assert_unposted(const struct sale *sale, const char *state);
#define assert_unposted(...) HERE(assert_unposted(__VA_ARGS__))
#define assert_calls(sale, expected) assert_string_equal(calls_of((sale)->payer), expected)

/* A Stripe event about a copy of `object`, with these fields, as a JSON object's, changed. */
const char *stripe_event(const char *type, json_t *object, const char *changes);
const char *stripe_signature(const char *body, const char *secret, int64_t age_s);
struct request signed_notice(const struct shop *shop, const char *body, const char *signature);
/* Signs it, and has it acknowledged. */
void notify(const struct shop *shop, const char *event);
/* Returns once every notice of the station's so far has been applied. */
void await_notices(const struct shop *shop);

/* Each runs a file's stories, and returns how many failed. */
int run_cuts(void);
int run_retries(void);
int run_notices(void);
int run_decisions(void);
int run_statements(void);
int run_outsiders(void);

/* Restarts the payment worker with Stripe at this port on loopback. */
void point_worker_at(int stripe_port);
int port_of(enum fake fake);
