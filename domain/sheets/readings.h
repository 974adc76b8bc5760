/* A sheet of meter readings. Pure. */
#pragma once

#include "sheets/sheet.h"

enum readings_column {
    READINGS_SERIAL,
    READINGS_ACCOUNT_NUMBER,
    READINGS_READING,
    READINGS_PREVIOUS_READING,
    READINGS_DATE,
    READINGS_ROLLOVER,
};

extern const struct layout readings_layout;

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
