/* Managers, collectors and the devices that they sign in from. */
#include "api/feature.h"
#include "members.sql.h"
#include "members/rules.h"

static const struct operation operations[] = {
    {OPERATION(ADD_MEMBER, "member.add", "/v1/members", BILLING, member_answer),
     .decide = decide_add_member, .reach = REACH_STATION},
    {OPERATION(EDIT_MEMBER, "member.edit", "/v1/members/{id}/edit", BILLING, member_answer),
     .decide = decide_edit_member, .reach = REACH_STATION},
    {OPERATION(ENROL_DEVICE, "device.enrol", "/v1/devices", BILLING, device_answer),
     .decide = decide_enrol_device, .collectors = true, .reach = REACH_STATION,
     .check = check_device},
    {OPERATION(APPROVE_DEVICE, "device.approve", "/v1/devices/{id}/approve", BILLING,
               device_answer),
     .decide = decide_approve_device, .reach = REACH_STATION},
    {OPERATION(REVOKE_DEVICE, "device.revoke", "/v1/devices/{id}/revoke", PAYMENT, device_answer),
     .decide = decide_revoke_device, .collectors = true, .on_both_topics = true,
     .reach = REACH_STATION},
    {0},
};

static const struct term device_state = {"state", TERM_CHOICE, .choices = &device_state_labels};

static const struct read_route reads[] = {
    {LIST("/v1/members", MEMBERS), .managers_only = true},
    {ONE("/v1/members/{id}", MEMBER), .managers_only = true},
    {LIST("/v1/devices", DEVICES), .own_term = &device_state},
    {ONE("/v1/devices/{id}", DEVICE)},
    {"/v1/me", SQL_ME, .not_found = MEMBER_NOT_FOUND},
    {0},
};

static const struct term terms[] = {
    {"role", TERM_CHOICE, .choices = &member_role_labels},
    {"token", .type = TERM_TOKEN},
    {"token_sha256", .type = TERM_DIGEST},
    {0},
};

static const struct constraint constraints[] = {
    {"devices_token_hash_key", TOKEN_IN_USE},
    {0},
};

const struct feature members_feature = {
    .operations = operations, .reads = reads, .terms = terms, .constraints = constraints};
