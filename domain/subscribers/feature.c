/* Subscribers, their balances and their account statements. */
#include "api/feature.h"
#include "subscribers.sql.h"
#include "subscribers/rules.h"

static const struct operation operations[] = {
    {OPERATION(ADD_SUBSCRIBER, "subscriber.add", "/v1/subscribers", BILLING, subscriber_answer),
     .decide = decide_add_subscriber, .collectors = true},
    {OPERATION(EDIT_SUBSCRIBER, "subscriber.edit", "/v1/subscribers/{id}/edit", BILLING,
               subscriber_answer),
     .decide = decide_edit_subscriber, .reach = REACH_NAMES},
    {OPERATION(ARCHIVE_SUBSCRIBER, "subscriber.archive", "/v1/subscribers/{id}/archive", BILLING,
               subscriber_answer),
     .decide = decide_archive_subscriber},
    {OPERATION(RESTORE_SUBSCRIBER, "subscriber.restore", "/v1/subscribers/{id}/restore", BILLING,
               subscriber_answer),
     .decide = decide_restore_subscriber},
    {0},
};

static const struct read_route reads[] = {
    {LIST("/v1/subscribers", SUBSCRIBERS)},
    {ONE("/v1/subscribers/{id}", SUBSCRIBER)},
    {LIST("/v1/subscribers/{id}/ledger", LEDGER), .parent = SQL_SUBSCRIBER_EXISTS,
     .not_found = SUBSCRIBER_NOT_FOUND},
    {"/v1/subscribers/{id}/statement", SQL_ACCOUNT_STATEMENT, .not_found = SUBSCRIBER_NOT_FOUND},
    {0},
};

static const struct term terms[] = {
    {"archived", .type = TERM_FLAG},
    {"opening_balance", MONEY(SIGNED)},
    {"account_number", TERM_CODE, .limit = 64, .may_be_empty = true, .unique = true},
    {"phone", TERM_CODE, .limit = 40, .may_be_empty = true},
    {"q", TERM_TEXT, .limit = 200},
    {0},
};

static const struct constraint constraints[] = {
    {"subscribers_account_number_key", ACCOUNT_NUMBER_DUPLICATE},
    {0},
};

const struct feature subscribers_feature = {
    .operations = operations, .reads = reads, .terms = terms, .constraints = constraints};
