#include "api/labels.h"

#include <glib.h>

/* clang-format off */
#define AS_WORD(constant, word) word,
#define LABEL_SET(set) \
    const struct labels set##_labels = {#set, (const char *const[]){NULL, set##_LABELS(AS_WORD) NULL}};
#include "api/each_label.def"

static const char *const event_types[event_type_COUNT + 1] = {
#define EVENT(name, word) [EVENT_##name] = (word),
#include "api/each_label.def"
};

static const char *const entry_kinds[entry_kind_COUNT + 1] = {
#define ENTRY_KIND(name, word, ...) [ENTRY_##name] = (word),
#include "api/each_label.def"
};

const struct entry_kind_info entry_kind_infos[entry_kind_COUNT] = {
#define ENTRY_KIND(name, ...) [ENTRY_##name] = {.word = __VA_ARGS__},
#include "api/each_label.def"
};

static const char *const account_names[account_COUNT + 1] = {
#define ACCOUNT(name, word, ...) [ACCOUNT_##name] = (word),
#include "api/each_label.def"
};

const struct account_info account_infos[account_COUNT] = {
#define ACCOUNT(name, word, ...) [ACCOUNT_##name] = {__VA_ARGS__},
#include "api/each_label.def"
};

const struct labels event_type_labels = {"event_type", event_types};
const struct labels entry_kind_labels = {"entry_kind", entry_kinds};
const struct labels account_labels = {"account", account_names};

const struct labels *const label_sets[] = {
#define LABEL_SET(set) &set##_labels,
#include "api/each_label.def"
    &event_type_labels, &entry_kind_labels, &account_labels, NULL,
};
/* clang-format on */

unsigned label_value(const struct labels *labels, const char *name)
{
    for (unsigned value = 1; labels->names[value] != NULL; value++)
        if (g_strcmp0(labels->names[value], name) == 0)
            return value;
    return 0;
}
