#include "kafka/topics.h"

#include <stddef.h>

#define A_WEEK "604800000"
#define THIRTY_DAYS "2592000000"
#define FOR_EVER "-1"

/* A command's delivery times out well within a request's wait, and a relay's within its lease.
 * Replies are retained as long as commands, since `sanad recover` needs both.
 * sanad-payment reads the notices, in the group that has always held their offsets. */
const struct topic_info topics[TOPIC_COUNT] = {
    [TOPIC_BILLING] = {"sanad.commands.billing", true, THIRTY_DAYS, "3000", "sanad-billing"},
    [TOPIC_PAYMENT] = {"sanad.commands.payment", true, THIRTY_DAYS, "3000", "sanad-payment"},
    [TOPIC_NOTICES] = {"sanad.provider.notices", true, THIRTY_DAYS, "3000", "sanad-webhook"},
    [TOPIC_REPLIES] = {"sanad.replies", false, THIRTY_DAYS, "5000", NULL},
    [TOPIC_SMS] = {"sanad.notifications.sms", true, A_WEEK, "5000", NULL},
    [TOPIC_SMS_STATUS] = {"sanad.notifications.sms.status", true, A_WEEK, "5000", NULL},
    [TOPIC_EVENTS] = {"sanad.events", true, A_WEEK, "5000", NULL},
    [TOPIC_DEAD_LETTERS] = {"sanad.dead-letters", true, FOR_EVER, "5000", NULL},
};
