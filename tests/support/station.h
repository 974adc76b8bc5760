/* Stations and members, made by the real command line, and the usual beginnings of a story, sent
 * through the API. Amounts and readings here are whole units; each `given_` returns the new id. */
#pragma once

#include "support/http.h"

#include <libpq-fe.h>

struct station {
    const char *id;
    int number;                   /* the `station` column of every table */
    const struct member *manager; /* its device_id is not known */
    const struct member *collector;
};

/* In Yemen, with rials and monthly cycles. */
const struct station *new_station(void);
/* With these options of `sanad station create` instead, such as "--currency KWD --timezone ...". */
const struct station *new_station_with(const char *options);
const struct member *new_member(const struct station *station, const char *role);

const char *given_tariff(const struct station *station, int price_per_kwh);
/* With a phone, so that what happens to the account sends an SMS. */
const char *given_subscriber(const struct station *station, int opening_balance);
/* At a reading of 0. */
const char *given_meter(const struct station *station, const char *subscriber);
const char *given_invoice(const struct station *station, const char *meter, int reading);

/* The collector's requests, each under a new key and not yet sent. */
struct request reading_of(const struct station *station, const char *meter, int reading);
struct request cash_from(const struct station *station, const char *subscriber, int amount);
struct request cash_on_invoice(const struct station *station, const char *subscriber,
                               const char *invoice, int amount);

/* Takes the station's lock, as a worker would, until `let_go`. */
PGconn *hold_station(const struct station *station);
int64_t rows_in(const struct station *station, const char *table);
bool has_receipt(const struct station *station, const char *key);

/* Through the API, such as "600.00". */
void assert_balance(const struct station *station, const char *subscriber, const char *expected);
/* `sanad verify` finds no fault. */
void assert_books_sound(const struct station *station);
#define assert_balance(...) HERE(assert_balance(__VA_ARGS__))
#define assert_books_sound(...) HERE(assert_books_sound(__VA_ARGS__))
