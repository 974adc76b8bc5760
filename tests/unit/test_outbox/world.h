/* A phone whose network, clock and dice belong to the test. In JSON given as a format, ' stands
 * for ". Whatever these return lives until the test ends. */
#pragma once

#include "sanad/outbox.h"

#include <glib.h>
#include <jansson.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#include <cmocka.h>

#define ALI "aaaaaaaa-0000-4000-8000-000000000001"
#define ALIS_METER "aaaaaaaa-0000-4000-8000-000000000002"
#define MONA "bbbbbbbb-0000-4000-8000-000000000001"

/* What the network does with the next request, in place of a good answer. */
struct mishap {
    int delivery, status;
    const char *retry_after, *body;
};

extern struct world {
    char *directory, *file;
    sanad_outbox *outbox;
    int64_t now_ms, request_takes_ms;
    uint32_t jitter;

    GQueue mishaps;
    GQueue pages;          /* for /v1/changes; then empty ones */
    GHashTable *results;   /* "status code" by key; any other operation is applied */
    const char *member_id; /* whose the token is */
    void (*during_request)(void);

    GString *uploads; /* the names of the keys sent, with | after each request */
    GHashTable *names;
    const char *last_url, *last_upload;
    int requests, last_timeout_ms;
    GPtrArray *kept;
} world;

int world_begin(void **state);
int world_end(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, world_begin, world_end)

char *json(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The value at a path such as "pending.0.amount": a string as it is, anything else as JSON. */
const char *at(const char *document, const char *path);
/* The JSON of a call that must succeed. */
const char *taken(int32_t result, char **json);

void restart_app(void);
/* Returns the key, which `world.uploads` shows as `name`. */
const char *save(const char *name, const char *path, const char *body);
const char *pay(const char *name, const char *subscriber, int amount);
const char *name_key(const char *name, const char *key);

void given_mishap(struct mishap mishap);
void given_result(const char *key, const char *status_and_code);
void given_page(const char *items, const char *applied, bool more);
/* An item of a page. Ali's has a meter at 100. */
const char *account_item(const char *id, const char *balance);

/* These return JSON. */
const char *sync_with(uint32_t flags);
const char *sync_now(void);
const char *account(const char *subscriber);
const char *operation(const char *key);
const char *status(void);

#define assert_at(document, path, expected) assert_string_equal(at(document, path), expected)
#define assert_state(key, expected) assert_at(operation(key), "state", expected)
#define assert_balance(subscriber, expected) assert_at(account(subscriber), "balance", expected)
#define assert_uploads(expected) assert_string_equal(world.uploads->str, expected)

int test_saving(void);
int test_numbers(void);
int test_finding(void);
int test_storage(void);
int test_order(void);
int test_failures(void);
int test_balances(void);
