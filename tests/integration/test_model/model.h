/* A station's books, written from the rules alone and sharing no code with the product. It keeps
 * what each key made and a list of entries, and works out everything else by scanning them. */
#pragma once

#include "step.h"

enum kind {
    UNUSED,
    REFUSAL,
    TARIFF,
    SUBSCRIBER,
    METER,
    INVOICE,
    PAYMENT,
    ADJUSTMENT,
    HANDOVER,
    MEMBER,
    DEVICE,
    OTHER,
};

struct terms {
    int tariff; /* NONE where the phone's price counts */
    int64_t phones_price, fee;
};

/* What a key made. Each kind uses only some of the fields. */
struct thing {
    enum kind kind;
    const struct step *step;
    bool ended; /* void, reversed, out of service, archived, revoked or resolved */
    int name;   /* its account number, serial or reference */
    int subscriber, member;
    int first; /* the first meter of a line, invoice of its corrections, or refusal of a voucher */
    int64_t amount, occurred_at;

    bool manager;  /* a member */
    bool approved; /* a device */
    bool booked;   /* a voucher's first refusal, once the money is in the books */
    int provider;  /* a payment */
    int64_t until; /* a tariff */

    int replaced_by; /* a meter */
    int64_t digits, multiplier, measured_in_all;

    int meter; /* an invoice */
    bool rollover;
    struct terms terms;
    int64_t reading, measured, inherited, fee, cycle;
};

/* `amount` is what it adds to the subscriber's balance. */
struct movement {
    int subscriber;
    int64_t amount, occurred_at, effective_at;
};

struct objection {
    int status;
    const char *code;
};

/* Where the rules give no order to their checks, any one of the objections is a right answer. */
struct verdict {
    struct objection objections[8];
    size_t objection_count;
    json_t *figures; /* of an applied command */
    bool replay;     /* of the key's first outcome, which is all that is then expected */
};

struct model {
    struct setting setting;
    struct thing things[MOST_STEPS];
    int key_count;
    struct movement movements[2 * MOST_STEPS];
    size_t movement_count;
    int64_t cash[MOST_STEPS]; /* by member */
    int64_t closed_until, invoice_count;

    const struct step *step; /* the one being judged */
    struct verdict verdict;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `id` is being declared */
#define EACH(id, model, wanted)                          \
    for (int id = 1; (id) <= (model)->key_count; (id)++) \
        if ((model)->things[id].kind == (wanted))
/* NOLINTEND(bugprone-macro-parentheses) */

typedef void rule(struct model *model, const json_t *body);

struct verdict model_judge(struct model *model, const struct step *step, rule *apply,
                           bool for_collectors);

/* For the rules. `object_if` returns its condition. */
bool object_if(struct model *model, bool condition, int status, const char *code);
bool is_refused(const struct model *model);
/* NULL, with a 404, unless the id is of that kind. */
struct thing *find(struct model *model, int id, enum kind kind);
/* Whether a thing of that kind, other than `except`, holds the name. */
bool is_taken(const struct model *model, enum kind kind, int name, int except);
struct thing *make(struct model *model, struct thing thing);
void figure(struct model *model, const char *name, int64_t value);
bool sent_by_manager(const struct model *model);

/* The time that a step claims in a field, unless its clock is wrong. */
int64_t claimed_time(const struct step *step, const char *field);
void move(struct model *model, int subscriber, int64_t amount, int64_t occurred_at);
int64_t balance_of(const struct model *model, int subscriber);
/* Objects if lowering the balance would make credit of a discount or write-off after `since`. */
void guard_adjustments(struct model *model, int subscriber, int64_t lowered_by, int since);

int64_t previous_reading_of(const struct model *model, int meter);
int newest_live_invoice(const struct model *model, int subscriber);
int64_t remaining_on(const struct model *model, int invoice);
/* An invoice's `remaining`, `status` and `carried_into` as of now. */
void describe_invoice(const struct model *model, int invoice, json_t *figures);
/* The first refusal of the voucher that the refused step carries. */
int voucher_of(const struct model *model, const struct step *step);

rule rule_add_member, rule_edit_member, rule_enrol_device, rule_approve_device, rule_revoke_device;
rule rule_add_subscriber, rule_edit_subscriber, rule_archive, rule_restore;
rule rule_save_tariff, rule_end_tariff, rule_add_meter, rule_replace_meter, rule_remove_meter;
rule rule_issue, rule_void, rule_correct;
rule rule_pay, rule_reverse_payment, rule_resolve, rule_adjust, rule_reverse_adjustment;
rule rule_hand_over, rule_reverse_handover, rule_close;
