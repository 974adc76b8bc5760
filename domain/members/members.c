#include "members/rules.h"

/* Some reads hold all of these at once. problems.def and docs/api.md tell the figures. */
enum {
    MOST_MEMBERS = 5000,
    MOST_DEVICES = 500, /* of a member, unless revoked */
};

static enum problem answer_member(struct decision *decision, const struct member *member)
{
    Sanad__MemberAnswer answer = SANAD__MEMBER_ANSWER__INIT;
    answer.id = id_field(&member->id);
    answer.name = (char *)member->name;
    answer.role = label_name(&member_role_labels, member->role);
    return give_answer(decision, &answer.base);
}

enum problem decide_add_member(struct decision *decision)
{
    const Sanad__AddMember *request = decision->command->add_member;
    if (++count_of(decision, TABLE_member_count, decision->station->id)->in_use > MOST_MEMBERS)
        return TOO_MANY_MEMBERS;
    return answer_member(
        decision, ADD(decision, member, .id = decision->key, .name = request->name,
                      .role = label_value(&member_role_labels, request->role),
                      .event = announce(decision, EVENT_MEMBER_ADDED, decision->key, NO_ID)));
}

/* How many approved devices the station's managers have between them. */
static int64_t *manager_devices(struct decision *decision)
{
    return &count_of(decision, TABLE_manager_device_count, decision->station->id)->in_use;
}

static void change_role(struct decision *decision, struct member *member, enum member_role role)
{
    int64_t devices = count_of(decision, TABLE_approved_device_count, member->id)->in_use;
    *manager_devices(decision) += role == ROLE_MANAGER ? devices : -devices;
    member->role = role;
}

enum problem decide_edit_member(struct decision *decision)
{
    const Sanad__EditMember *request = decision->command->edit_member;
    struct member *member = FIND(decision, member, id_of(request->id));
    if (member == NULL)
        return MEMBER_NOT_FOUND;
    enum member_role role = label_value(&member_role_labels, request->role);
    if (role != 0 && role != member->role) {
        if (id_equal(member->id, decision->member_id)) /* so a station always keeps a manager */
            return OWN_ROLE;
        change_role(decision, member, role);
    }
    if (request->name != NULL)
        member->name = request->name;
    announce(decision, EVENT_MEMBER_EDITED, member->id, NO_ID);
    return answer_member(decision, member);
}

static enum problem answer_device(struct decision *decision, const struct device *device)
{
    Sanad__DeviceAnswer answer = SANAD__DEVICE_ANSWER__INIT;
    answer.id = id_field(&device->id);
    answer.member_id = id_field(&device->member_id);
    answer.name = (char *)device->name;
    answer.state = label_name(&device_state_labels, device->state);
    return give_answer(decision, &answer.base);
}

static bool may_act_for(const struct decision *decision, struct id member_id)
{
    return decision->by_manager || id_equal(member_id, decision->member_id);
}

/* Another station's device may have the token, so only the unique index can say: TOKEN_IN_USE. */
bool check_device(const Sanad__Command *command, struct complaint *complaint)
{
    const Sanad__EnrolDevice *device = command->enrol_device;
    return exactly_one(device->has_token, "token", device->has_token_sha256, "token_sha256",
                       complaint);
}

enum problem decide_enrol_device(struct decision *decision)
{
    const Sanad__EnrolDevice *request = decision->command->enrol_device;
    struct id member_id = request->has_member_id ? id_of(request->member_id) : decision->member_id;
    if (!may_act_for(decision, member_id))
        return FORBIDDEN;
    if (PEEK(decision, member, member_id) == NULL)
        return MEMBER_NOT_FOUND;
    if (++count_of(decision, TABLE_device_count, member_id)->in_use > MOST_DEVICES)
        return TOO_MANY_DEVICES;
    return answer_device(
        decision,
        ADD(decision, device, .id = decision->key, .member_id = member_id, .name = request->name,
            .token_hash = GIVEN(request, token, request->token_sha256), .state = STATE_PENDING,
            .event = announce(decision, EVENT_DEVICE_ENROLLED, decision->key, NO_ID)));
}

static bool belongs_to_manager(struct decision *decision, const struct device *device)
{
    const struct member *member = PEEK(decision, member, device->member_id);
    return member != NULL && member->role == ROLE_MANAGER;
}

static void count_approved(struct decision *decision, const struct device *device, int change)
{
    count_of(decision, TABLE_approved_device_count, device->member_id)->in_use += change;
    if (belongs_to_manager(decision, device))
        *manager_devices(decision) += change;
}

/* An operator may revoke any device, such as a stolen one, because they can enrol another. */
static bool would_lock_out(struct decision *decision, const struct device *device)
{
    return id_is_set(decision->member_id) && device->state == STATE_APPROVED &&
           belongs_to_manager(decision, device) && *manager_devices(decision) == 1;
}

enum problem decide_approve_device(struct decision *decision)
{
    struct device *device = FIND(decision, device, id_of(decision->command->approve_device->id));
    if (device == NULL)
        return DEVICE_NOT_FOUND;
    if (device->state == STATE_REVOKED)
        return DEVICE_ALREADY_REVOKED;
    if (device->state == STATE_PENDING) {
        count_approved(decision, device, 1);
        device->state = STATE_APPROVED;
        announce(decision, EVENT_DEVICE_APPROVED, device->id, NO_ID);
    }
    return answer_device(decision, device);
}

enum problem decide_revoke_device(struct decision *decision)
{
    struct device *device = FIND(decision, device, id_of(decision->command->revoke_device->id));
    if (device == NULL)
        return DEVICE_NOT_FOUND;
    if (!may_act_for(decision, device->member_id))
        return FORBIDDEN;
    if (would_lock_out(decision, device))
        return LAST_MANAGER_DEVICE;
    if (device->state == STATE_APPROVED)
        count_approved(decision, device, -1);
    if (device->state != STATE_REVOKED) {
        count_of(decision, TABLE_device_count, device->member_id)->in_use--;
        device->state = STATE_REVOKED;
        device->revoked_at = decision->arrived_at;
        announce(decision, EVENT_DEVICE_REVOKED, device->id, NO_ID);
    }
    return answer_device(decision, device);
}
