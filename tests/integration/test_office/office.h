/* The office's work: imports, exports, statements and traces. */
#pragma once

#include "support/actions.h"
#include "support/harness.h"

#define ROSTER "Account number,Name,Phone,Meter serial,Last reading,Opening balance\n"

/* The path of a file with these contents, which lasts for the story. */
const char *file_of(const char *contents);
/* Runs `sanad` as that member. */
const struct output *sanad_as(const struct member *as, const char *command, ...)
    G_GNUC_PRINTF(2, 3);

/* `what` is "subscribers" or "readings", with any query. */
struct request import_of(const struct member *as, const char *what, const char *sheet);
/* Accounts and meters numbered from 1, each owing its number. */
const char *long_roster(int rows);
const char *account_id(const struct station *station, const char *account_number);
const char *meter_id(const struct station *station, const char *serial);

/* Each runs a file's stories, and returns how many failed. */
int run_imports(void);
int run_exports(void);
int run_statements(void);
int run_traces(void);
