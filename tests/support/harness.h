/* Everything that an integration test needs. The stack is the one whose DIR/env is in the
 * environment. Call the harness from the main thread only, and free nothing that it returns.
 *
 *     static void cash_lowers_the_balance(void **state G_GNUC_UNUSED)
 *     {
 *         const struct station *station = new_station();
 *         const char *ali = given_subscriber(station, 1000);
 *
 *         assert_applied(post(station->collector, "/v1/payments",
 *                             "{'subscriber_id':'%s','amount':400,'method':'cash'}", ali));
 *
 *         assert_balance(station, ali, "600.00");
 *     }
 *
 *     STORIES(STORY(cash_lowers_the_balance))
 */
#pragma once

#include "support/answer.h"
#include "support/database.h"
#include "support/faults.h"
#include "support/http.h"
#include "support/raw.h"
#include "support/stack.h"
#include "support/station.h"
#include "support/status.h"
#include "support/story.h"
#include "support/topics.h"
