/* A collector's phone, through the sanad-phone of either build. */
#pragma once

#include "support/harness.h"

struct phone {
    const char *file, *token;
};

struct phone phone_of(const struct member *member, const char *name);
/* Runs that build's sanad-phone, with its own library. */
const struct output *on_phone(const char *build, struct phone phone, const char *words);
/* The same, where it must succeed. Returns its standard output. */
const char *on_phone_ok(const char *build, struct phone phone, const char *words);

/* Leaves what the release saves so only in the file's write-ahead log, as a killed app would. */
void save_without_checkpoint(const char *build, struct phone phone, const char *const *commands);
/* Every operation's key, path and body, read without changing the file. */
const char *stored_operations(struct phone phone);
