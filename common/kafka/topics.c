#include "kafka/topics.h"

#define A_DAY "86400000"
#define A_WEEK "604800000"
#define THIRTY_DAYS "2592000000"
#define FOR_EVER "-1"

/* A command's delivery gives up well inside a request's wait, and a relay's inside its lease. */
const struct topic_info topics[TOPIC_COUNT] = {
    [TOPIC_BILLING] = {"sanad.commands.billing", true, THIRTY_DAYS, "3000"},
    [TOPIC_PAYMENT] = {"sanad.commands.payment", true, THIRTY_DAYS, "3000"},
    [TOPIC_NOTICES] = {"sanad.provider.notices", true, THIRTY_DAYS, "3000"},
    [TOPIC_REPLIES] = {"sanad.replies", false, A_DAY, "5000"},
    [TOPIC_SMS] = {"sanad.notifications.sms", true, A_WEEK, "5000"},
    [TOPIC_SMS_STATUS] = {"sanad.notifications.sms.status", true, A_WEEK, "5000"},
    [TOPIC_EVENTS] = {"sanad.events", true, A_WEEK, "5000"},
    [TOPIC_DEAD_LETTERS] = {"sanad.dead-letters", true, FOR_EVER, "5000"},
};
