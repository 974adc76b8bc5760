/* Members, their devices, and subscribers. */
#include "model.h"

void rule_add_member(struct model *model, const json_t *body)
{
    make(model, (struct thing){MEMBER, .manager = says(body, "role", "manager")});
    figure(model, "id", model->step->key);
}

void rule_edit_member(struct model *model, const json_t *body)
{
    struct thing *member = find(model, model->step->target, MEMBER);
    bool own = model->step->target == model->step->member;
    if (member == NULL || object_if(model, own && says(body, "role", "collector"), 403, "OWN_ROLE"))
        return;
    if (has(body, "role"))
        member->manager = says(body, "role", "manager");
    put_word(model->verdict.figures, "role", member->manager ? "manager" : "collector");
}

static void describe_device(struct model *model, const struct thing *device)
{
    const char *live_state = device->approved ? "approved" : "pending";
    put_word(model->verdict.figures, "state", device->ended ? "revoked" : live_state);
    figure(model, "member_id", device->member);
}

void rule_enrol_device(struct model *model, const json_t *body)
{
    int member = (int)number_or(body, "member_id", model->step->member);
    int token = id_in(body, "token");
    find(model, member, MEMBER);
    object_if(model, member != model->step->member && !sent_by_manager(model), 403, "FORBIDDEN");
    object_if(model, is_taken(model, DEVICE, token, NONE), 409, "TOKEN_IN_USE");
    if (!is_refused(model))
        describe_device(model,
                        make(model, (struct thing){DEVICE, .name = token, .member = member}));
}

void rule_approve_device(struct model *model, const json_t *body G_GNUC_UNUSED)
{
    struct thing *device = find(model, model->step->target, DEVICE);
    if (device == NULL || object_if(model, device->ended, 409, "DEVICE_ALREADY_REVOKED"))
        return;
    device->approved = true;
    describe_device(model, device);
}

void rule_revoke_device(struct model *model, const json_t *body G_GNUC_UNUSED)
{
    struct thing *device = find(model, model->step->target, DEVICE);
    if (device == NULL)
        return;
    bool anothers = device->member != model->step->member && !sent_by_manager(model);
    if (object_if(model, anothers, 403, "FORBIDDEN"))
        return;
    device->ended = true;
    describe_device(model, device);
}

static void describe_subscriber(struct model *model, int id)
{
    figure(model, "id", id);
    figure(model, "balance", balance_of(model, id));
    json_object_set_new(model->verdict.figures, "archived", json_boolean(model->things[id].ended));
}

void rule_add_subscriber(struct model *model, const json_t *body)
{
    int account = name_in(body, "account_number");
    int64_t opening = number(body, "opening_balance");
    object_if(model, opening != 0 && !sent_by_manager(model), 403, "FORBIDDEN");
    object_if(model, is_taken(model, SUBSCRIBER, account, NONE), 409, "ACCOUNT_NUMBER_DUPLICATE");
    if (is_refused(model))
        return;
    make(model, (struct thing){SUBSCRIBER, .name = account});
    move(model, model->step->key, opening, claimed_time(model->step, "occurred_at"));
    describe_subscriber(model, model->step->key);
}

void rule_edit_subscriber(struct model *model, const json_t *body)
{
    int id = model->step->target;
    int account = name_in(body, "account_number");
    struct thing *subscriber = find(model, id, SUBSCRIBER);
    if (subscriber == NULL ||
        object_if(model, is_taken(model, SUBSCRIBER, account, id), 409, "ACCOUNT_NUMBER_DUPLICATE"))
        return;
    if (has(body, "account_number"))
        subscriber->name = account;
    describe_subscriber(model, id);
}

static void set_archived(struct model *model, bool archived)
{
    struct thing *subscriber = find(model, model->step->target, SUBSCRIBER);
    if (subscriber == NULL)
        return;
    subscriber->ended = archived;
    describe_subscriber(model, model->step->target);
}

void rule_archive(struct model *model, const json_t *body G_GNUC_UNUSED)
{
    set_archived(model, true);
}

void rule_restore(struct model *model, const json_t *body G_GNUC_UNUSED)
{
    set_archived(model, false);
}
