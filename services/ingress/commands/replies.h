/* Reads this instance's replies: one partition of sanad.replies, with no group, from where it ended
 * when the instance started. Instances may share a partition. Loop thread only. */
#pragma once

#include "commands.pb-c.h"
#include "service/wakeup.h"

#include <stdbool.h>

struct replies;

/* `wakeup` is signalled when there is something for replies_poll, and when the address becomes
 * known. */
struct replies *replies_new(struct wakeup *wakeup);
void replies_free(struct replies *replies);

/* Addresses `commands` to this instance. False until Kafka has first been reached, since until then
 * a reply could be missed. */
bool replies_address(const struct replies *replies, Sanad__Commands *commands);

void replies_poll(struct replies *replies,
                  void (*take)(void *context, const Sanad__Replies *record), void *context);
