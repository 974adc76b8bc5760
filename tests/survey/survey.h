/* The survey times each feature at three stations, as its users call it, and checks each answer
 * against the documents in the database. A part is a function that does so at one site. */
#pragma once

#include "figures.h"
#include "support/actions.h"
#include "support/harness.h"

struct site {
    struct station station; /* with a manager and a collector who have no history */
    int subscribers;
    /* The instants at which the history began, its last month began, and it ended. */
    const char *beginning, *last_month, *end;
    const char *middle, *after_middle; /* the ends of its thirteenth month */
    GRand *dice;
};

/* Says on standard error how long it is since the last call; NULL only starts the clock. */
void note_stage(const char *done);

/* Makes the stations and their histories, unless an earlier run has. */
void fill_stack(const int subscribers[SIZES]);
const struct site *open_site(enum size size);

struct customer {
    const char *id, *name, *phone, *account_number, *serial, *balance;
    const char *invoice, *payment; /* the latest */
};

/* At random, among those who have a phone and have paid. */
struct customer any_customer(const struct site *site);
/* The sum that a query gives in minor units, as the API writes money. */
const char *money_in(const char *query, ...) G_GNUC_PRINTF(1, 2);
size_t count_items(const struct answer *answer);

/* Each records one time under `feature`, and fails unless the answer is 200 or the status 0. */
const struct answer *timed_get(const char *feature, const struct member *as, const char *path, ...)
    G_GNUC_PRINTF(3, 4);
/* What the command prints is the answer's body. */
const struct answer *timed_run(const char *feature, const struct member *as, const char *command,
                               ...) G_GNUC_PRINTF(3, 4);
/* For a write, which must be applied. */
const struct answer *timed_post(const char *feature, struct request request);

/* A file that lasts as long as the part. */
const char *scratch_file(const char *name, const char *contents);
/* Until the relays have published all that is in the books, so that they disturb no figure. */
void await_relays(void);

void survey_reads(const struct site *site);
void survey_search(const struct site *site);
void survey_traces(const struct site *site);
void survey_feed(const struct site *site);
void survey_phone(const struct site *site);
void survey_reports(const struct site *site);
void survey_exports(const struct site *site);
void survey_imports(const struct site *site);
void survey_reconciliation(const struct site *site);
void survey_providers(const struct site *site);
void survey_messages(const struct site *site);
void survey_close(const struct site *site);
void survey_verify(const struct site *site);
