/* Shows that no rule of the checker's is idle. */
#pragma once

/* Plants one fault for each rule in the evidence or the database, and fails the story unless the
 * checker names each under its rule. Both are spoilt afterwards. */
void assert_every_rule_can_fail(void);
