/* What the misbehaving station does. Each act can be repeated, outlasts any fault, and gives up if
 * it is not answered as it should be. Its writes are in the history, so every rule covers them. */
#pragma once

#include "../client.h"
#include "support/station.h"

enum {
    FULL_UPLOAD = 500,
    FILS = 1000 /* in a dinar */
};

struct offender {
    const struct station *station;
    struct client client;
    struct uuid payer; /* of its vouchers */
};

/* holds.c */
void plant_payment_faults(const struct station *station);
void be_held_by_a_corrupt_page(struct offender *offender);
void be_held_by_a_constraint(struct offender *offender);
void be_held_by_a_timeout(struct offender *offender);
void upload_a_batch_that_times_out(struct offender *offender);
void upload_copies_while_locked(struct offender *offender);

/* histories.c */
void void_behind_a_long_chain(struct offender *offender);
void read_a_large_account(struct offender *offender);
void close_with_an_overflow(struct offender *offender);

/* inputs.c */
void use_a_review_id_as_a_key(struct offender *offender);
void add_names_that_expand(struct offender *offender);
void ask_for_large_answers(struct offender *offender);
void age_a_debt_in_summer_time(struct offender *offender);

/* reads.c */
void flood_with_reads(struct offender *offender);

/* requests.c */
/* A subscriber with no phone, whose entries are owed no SMS. */
struct uuid add_subscriber(struct client *client);
struct operation new_voucher(struct offender *offender, int amount);
/* For the caller to free. */
struct operation *new_vouchers(struct offender *offender, int amount, size_t count);
struct operation new_adjustment(struct client *client, struct uuid subscriber, const char *kind,
                                int64_t amount, const char *date);
void upload_in_parts(struct client *client, struct operation *operations, size_t count);
/* As `client_ask`, for a read that may take long. */
json_t *ask_patiently(struct client *client, const char *path);
/* Asks until it is answered 200. The caller owns the answer. */
json_t *read_json(struct client *client, const char *path, ...) G_GNUC_PRINTF(2, 3);
void expect_text(const json_t *object, const char *name, const char *expected);
