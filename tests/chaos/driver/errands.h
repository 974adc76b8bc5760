/* What a collector does next. Each has subscribers whom nobody else touches, and so knows which
 * answer every operation deserves, provided that they are applied once and in order. */
#pragma once

#include "client.h"

enum {
    PRICE_PER_KWH = 7,
    MOST_ACCOUNTS = 200,
    REMEMBERED = 256
};

struct account {
    struct uuid subscriber, meter;
    int reading;
    struct operation reversible; /* the latest payment, unless its `kind` is NULL */
};

/* Zeroed but for `client`, it is ready. */
struct collector {
    struct client *client;
    struct account accounts[MOST_ACCOUNTS];
    int account_count;
    struct operation past[REMEMBERED]; /* settled; a free place has no `kind` */
    struct operation promised;         /* a payment whose reversal was refused for coming first */
};

struct operation new_subscriber(struct client *client);

/* These append to an array of struct operation. */
void plan_accounts(struct collector *collector, int count, GArray *round);
void read_a_meter(struct collector *collector, GArray *round);
void take_cash(struct collector *collector, GArray *round);
/* At least `size`, and a few more at most. */
void plan_round(struct collector *collector, int size, GArray *round);
/* As large as an upload may be, with the readings first, so that it takes only two waves. */
void plan_bulk(struct collector *collector, GArray *round);
/* Keeps some of a settled round, to be sent again later. */
void remember_round(struct collector *collector, const GArray *round);

/* A payment on which nothing else depends. */
struct operation stray_payment(struct collector *collector);
