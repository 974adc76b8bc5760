/* Publishes each message's latest state to sanad.notifications.sms.status, at least once. */
#pragma once

/* Adds a part to the service. */
struct statuses *statuses_new(void);
void statuses_free(struct statuses *statuses);
