/* An operator's commands. They go through the workers' own rules, lock and receipts, but straight
 * to PostgreSQL, so that a station can be opened, and a lost phone shut out, without Kafka.
 * They are written to the replies afterwards, if Kafka is there. */
#pragma once

#include "base/arena.h"
#include "cli/cli.h"
#include "worker/task.h"

struct operator_commands {
    struct db *db;
    struct arena *arena;
    struct run run;
    GPtrArray *tasks;
    const Sanad__Founding *founding; /* if they open their station */
};

struct operator_commands operator_commands_new(void);
/* Adds a command, and gives its key. Takes `body`. Exits if a field is not valid. */
struct id operator_commands_add(struct operator_commands *commands, Sanad__Command__BodyCase kind,
                                struct id path_id, json_t *body);
/* Applies them at the station that the options name, in one transaction, and frees everything.
 * That transaction may have been begun already. Gives the last one's answer, for print_object.
 * Exits if one is refused. */
json_t *operator_commands_run(struct operator_commands *commands, const struct options *options);

/* It gets `number` if that is free; 0 asks for the next. */
void create_station(struct db *db, struct id id, const Sanad__Founding *founding, int64_t number);

struct token {
    char text[80];
};

struct token token_new(void);

struct new_member {
    struct id member_id, device_id;
    struct token token;
};

/* A member with an approved device. */
struct new_member operator_add_member(struct operator_commands *commands, const char *name,
                                      const char *role);
