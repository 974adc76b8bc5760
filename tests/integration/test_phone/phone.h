/* A phone's file, open in this process. The program sanad-phone can work on it at the same time. */
#pragma once

#include "sanad/outbox.h"
#include "support/harness.h"

struct phone {
    const struct member *member;
    const char *file;
    sanad_outbox *outbox;
};

/* Removed, with all in it, when the story ends. */
const char *scratch_directory(const char *parent);

struct phone *new_phone(const struct member *member);
/* The JSON of a call that must succeed. */
json_t *taken(const struct phone *phone, int32_t result, char **json);

/* Returns the key. In the body, ' stands for ". */
const char *save(const struct phone *phone, const char *path, const char *body, ...)
    G_GNUC_PRINTF(3, 4);
const char *save_cash(const struct phone *phone, const char *subscriber, int amount);

/* Returns the outcome. */
const char *sync_with(const struct phone *phone, uint32_t flags);
/* Rounds, until one ends as done. */
void sync_fully(const struct phone *phone);

/* NULL if the phone knows no such subscriber. */
json_t *account_on(const struct phone *phone, const char *subscriber);
json_t *operations_on(const struct phone *phone, const char *state);

/* The phone holds the server's accounts and tariffs, no others, and nothing on top of them. */
void assert_copy_is_the_servers(const struct phone *phone);

void a_balance_is_right_at_every_step_of_a_moving_snapshot(void **state);
void an_estimate_is_what_the_server_then_bills(void **state);
void cycles_are_counted_alike_on_the_phone_and_the_server(void **state);
void an_ended_tariff_reaches_the_phone(void **state);
void a_tariffs_first_day_is_the_stations_in_any_season(void **state);
void twenty_phones_survive_a_bad_network_and_being_killed(void **state);
void libcurl_does_not_resend_on_a_dead_connection(void **state);
void a_collectors_day_on_the_command_line(void **state);
void an_old_queue_is_imported_without_charging_twice(void **state);
void a_long_backlog_uploads_in_bounded_memory(void **state);
void the_installed_library_links_both_ways(void **state);
