/* sanad-phone: a collector's phone on the command line. It uses only the library's public header,
 * as an app would. */
#pragma once

#include "outbox/fields.h"
#include "sanad/outbox.h"

enum exit_status {
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_TRY_LATER = 75 /* sysexits.h's EX_TEMPFAIL */
};

/* name, whether it takes a value */
#define OPTION_LIST(X)               \
    X(FILE, "file", true)            \
    X(JSON, "json", false)           \
    X(HELP, "help", false)           \
    X(VERSION, "version", false)     \
    X(PHONE, "phone", true)          \
    X(ACCOUNT, "account", true)      \
    X(ROLLOVER, "rollover", false)   \
    X(INVOICE, "invoice", true)      \
    X(PROVIDER, "provider", true)    \
    X(REFERENCE, "reference", true)  \
    X(VOUCHER, "voucher", true)      \
    X(CREDIT, "allow-credit", false) \
    X(NOW, "now", false)             \
    X(DEADLINE, "deadline", true)    \
    X(LIMIT, "limit", true)

#define AS_OPTION(name, ...) OPTION_##name,
enum option_name {
    OPTION_LIST(AS_OPTION) OPTION_COUNT
};

struct call {
    sanad_outbox *outbox;
    const char *options[OPTION_COUNT]; /* NULL when absent */
    char **words;                      /* after the command's name, then NULL */
};

/* Each command returns its exit status. */
int command_find(const struct call *call);
int command_add(const struct call *call);
int command_meter(const struct call *call);
int command_read(const struct call *call);
int command_pay(const struct call *call);
int command_save(const struct call *call);
int command_import(const struct call *call);
int command_sync(const struct call *call);
int command_status(const struct call *call);
int command_review(const struct call *call);
int command_correct(const struct call *call);
int command_dismiss(const struct call *call);

/* Says what is wrong, and returns EXIT_FAILED. */
int complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Whether a call of the library succeeded. If not, this has said why. */
bool succeeded(const struct call *call, int32_t result);
/* The same for a call that gives JSON, which this frees and parses. NULL if it failed. */
json_t *parsed(const struct call *call, int32_t result, char **json);

/* The option's value from 1 to `most`, or `otherwise`. Zero, having said why, if it is neither. */
int32_t count_option(const struct call *call, enum option_name name, int32_t most,
                     int32_t otherwise);

/* Prints the document as JSON if that was asked for, and otherwise through `in_words`. For an
 * array, that is called with each element. NULL is a failure that has been told. */
int show(const struct call *call, const json_t *document, void (*in_words)(const json_t *));
void print_account(const json_t *account);
void print_operation(const json_t *operation);
void print_report(const json_t *report);
void print_status(const json_t *status);
