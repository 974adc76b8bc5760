/* A sheet with one round of readings. Pure. */
#pragma once

#include "sheets/sheet.h"

enum round_column {
    ROUND_SERIAL,
    ROUND_ACCOUNT_NUMBER,
    ROUND_READING,
    ROUND_PREVIOUS_READING,
    ROUND_DATE,
    ROUND_ROLLOVER,
};

extern const struct layout round_layout;

struct listed_reading {
    struct id serial_digest, account_digest; /* at least one is set */
    const char *meter;                       /* the serial, or else the account number */
    int64_t reading;
    int64_t previous_reading; /* -1 unless given */
    int64_t read_at;
    int row;
    bool rollover;
};

/* Gives every row that has a reading, as `struct listed_reading` with its text in `arena`. `date`
 * is for rows without their own, or 0. What is wrong is added to the sheet's errors. */
GArray *readings_read(struct sheet *sheet, int64_t date, int64_t now, struct arena *arena);
