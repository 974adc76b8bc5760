/* Members and their devices, over HTTP and in `sanad`. */
#include "support/actions.h"
#include "support/harness.h"

static const struct answer *me(const struct member *phone, const char *server)
{
    return ask((struct request){.as = phone, .path = "/v1/me", .server = server});
}

/* An ingress may remember a device's state, or a member's role, for a few seconds. */
static void await_state(const struct member *phone, const char *server, const char *code)
{
    eventually(g_strcmp0(field(me(phone, server), "code"), code) == 0);
}

static const struct answer *printed(const struct station *station, const char *command)
{
    struct answer *answer = keep_new(struct answer, 1);
    *answer = (struct answer){.request = command, .status = 200, .headers = ""};
    answer_set_body(answer, run_ok("sanad %s --station %s --json", command, station->id));
    return answer;
}

static const char *sha256_of(const char *token)
{
    return keep(g_compute_checksum_for_string(G_CHECKSUM_SHA256, token, -1), g_free);
}

static void a_device_is_pending_then_approved_then_revoked_for_good(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *salem =
        id_made_by(post(station->manager, "/v1/members", "{'name':'Salem','role':'collector'}"));
    const struct member *phone = new_device(station->manager, salem);
    assert_problem(me(phone, NULL), 401, "DEVICE_PENDING");

    assert_shows(change_device(station->manager, phone, "approve"), "state=approved");
    await_state(phone, NULL, NULL);
    assert_shows(me(phone, NULL), text("member.id=%s member.role=collector", salem));

    assert_shows(change_device(station->manager, phone, "revoke"), "state=revoked");
    await_state(phone, NULL, "DEVICE_REVOKED");
    assert_problem(change_device(station->manager, phone, "approve"), 409,
                   "DEVICE_ALREADY_REVOKED");
}

static void a_collector_enrols_and_revokes_only_their_own_devices(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *colleague = new_member(station, "collector");
    const struct member *spare = new_device(station->collector, station->collector->id);

    assert_problem(change_device(station->collector, spare, "approve"), 403, "FORBIDDEN");
    assert_problem(change_device(colleague, spare, "revoke"), 403, "FORBIDDEN");
    assert_problem(post(colleague, "/v1/devices", "{'member_id':'%s','token':'%s'}",
                        station->manager->id, new_key()),
                   403, "FORBIDDEN");
    assert_applied(change_device(station->collector, spare, "revoke"));
    assert_shows(me(station->collector, NULL), "device.state=approved");
}

static void the_managers_last_device_cannot_be_revoked(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *manager = station->manager;
    const struct member *spare = new_device(manager, manager->id);
    assert_problem(change_device(manager, manager, "revoke"), 409, "LAST_MANAGER_DEVICE");

    assert_applied(change_device(manager, spare, "approve"));
    assert_shows(change_device(manager, manager, "revoke"), "state=revoked");
    await_state(spare, NULL, NULL);
    assert_problem(change_device(spare, spare, "revoke"), 409, "LAST_MANAGER_DEVICE");

    assert_applied(
        post(spare, text("/v1/members/%s/edit", station->collector->id), "{'role':'manager'}"));
    assert_shows(change_device(spare, spare, "revoke"), "state=revoked");
    assert_shows(printed(station, text("device revoke --device %s", station->collector->device_id)),
                 "state=revoked");
}

static void a_token_belongs_to_one_device_in_all_stations(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct station *other = new_station();

    assert_problem(post(other->manager, "/v1/devices", "{'token_sha256':'%s'}",
                        sha256_of(station->collector->token)),
                   409, "TOKEN_IN_USE");
    assert_shows(me(station->collector, NULL), text("station.id=%s", station->id));
}

static void a_revocation_holds_on_every_ingress(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const char *second = start_extra("ingress", "")->url;
    struct request voucher = sent_to(cash_from(station, ali, 100), second);
    assert_applied(ask(voucher));

    assert_applied(change_device(station->manager, station->collector, "revoke"));

    const struct answer *next = ask(sent_to(cash_from(station, ali, 100), second));
    if (next->status != 401) /* the worker knows at once, whatever this ingress remembers */
        assert_problem(next, 403, "SENT_AFTER_REVOCATION");
    await_state(station->collector, second, "DEVICE_REVOKED");
    assert_problem(ask(voucher), 401, "DEVICE_REVOKED");
    assert_balance(station, ali, "900.00");
}

static void a_new_role_holds_at_once_and_never_refuses_a_resend(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *deputy = new_member(station, "manager");
    const char *edit = text("/v1/members/%s/edit", deputy->id);
    struct request tariff = prepare(deputy, "/v1/tariffs", "{'price_per_kwh':300}");
    const struct answer *saved = assert_applied(ask(tariff));
    assert_problem(post(deputy, edit, "{'role':'collector'}"), 403, "OWN_ROLE");

    assert_shows(post(station->manager, edit, "{'role':'collector'}"), "role=collector");

    assert_problem(ask(with_key(tariff, new_key())), 403, "FORBIDDEN");
    eventually(get(deputy, "/v1/members")->status == 403);
    assert_replay_of(ask(tariff), saved);
}

static void only_a_manager_gives_an_opening_balance(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    assert_problem(
        post(station->collector, "/v1/subscribers", "{'name':'Ali','opening_balance':-1}"), 403,
        "FORBIDDEN");
    assert_applied(post(station->collector, "/v1/subscribers", "{'name':'Ali'}"));
}

static void an_operator_enrols_approves_and_revokes_a_device(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    struct member phone = {.id = station->collector->id, .token = new_key()};
    const struct answer *enrolled =
        printed(station, text("device enrol --member %s --name Spare --token-sha256 %s", phone.id,
                              sha256_of(phone.token)));
    phone.device_id = field(enrolled, "id");
    assert_problem(me(&phone, NULL), 401, "DEVICE_PENDING");

    assert_shows(printed(station, text("device approve --device %s", phone.device_id)),
                 "state=approved");
    await_state(&phone, NULL, NULL);
    assert_shows(printed(station, text("device revoke --device %s", phone.device_id)),
                 "state=revoked");
    await_state(&phone, NULL, "DEVICE_REVOKED");

    assert_shows(printed(station, "device list"), "items.2.name=Spare items.2.state=revoked");
    const struct output *again =
        run("sanad device approve --station %s --device %s", station->id, phone.device_id);
    assert_int_not_equal(again->status, 0);
    assert_contains(again->err, "revoked for good");
    assert_books_sound(station);
}

static void an_operator_changes_a_members_name_and_role(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    printed(station,
            text("member edit --member %s --name Salem --role manager", station->collector->id));

    assert_shows(printed(station, "member list"), "items.1.name=Salem items.1.role=manager");
    assert_applied(post(station->collector, "/v1/tariffs", "{'price_per_kwh':300}"));
}

STORIES(STORY(a_device_is_pending_then_approved_then_revoked_for_good),
        STORY(a_collector_enrols_and_revokes_only_their_own_devices),
        STORY(the_managers_last_device_cannot_be_revoked),
        STORY(a_token_belongs_to_one_device_in_all_stations),
        STORY(a_revocation_holds_on_every_ingress),
        STORY(a_new_role_holds_at_once_and_never_refuses_a_resend),
        STORY(only_a_manager_gives_an_opening_balance),
        STORY(an_operator_enrols_approves_and_revokes_a_device),
        STORY(an_operator_changes_a_members_name_and_role))
