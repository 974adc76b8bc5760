/* Who takes up the ingress's room: its connections by phase, each phase in the order of arrival,
 * with the memory that they hold. Pure. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum phase {
    IDLE,
    HANDSHAKING,
    RECEIVING,
    HANDLING, /* the only one in which the client waits for us */
    RESPONDING,
    LINGERING,
    PHASE_COUNT
};

/* Sets of phases. */
enum {
    IN_TRANSIT = 1 << RECEIVING | 1 << RESPONDING | 1 << LINGERING,
    UP_TO_THE_CLIENT = IN_TRANSIT | 1 << HANDSHAKING | 1 << IDLE,
};

/* Both begin as zeros. */
struct seat {
    enum phase phase;
    int64_t since;
    size_t bytes;
    GList link;
};

struct room {
    GQueue seats[PHASE_COUNT];
    size_t bytes[PHASE_COUNT];
};

/* Also for a seat that is in the room already. `now` never goes back. */
void room_enter(struct room *room, struct seat *seat, enum phase phase, int64_t now);
void room_leave(struct room *room, struct seat *seat);
void room_weigh(struct room *room, struct seat *seat, size_t bytes);

size_t room_bytes(const struct room *room, unsigned phases);
/* The seat that has been longest in one of these phases, but for `spared`; NULL if none is. */
struct seat *room_slowest(const struct room *room, unsigned phases, const struct seat *spared);
/* The same, among those that hold at least an equal share of `budget`. */
struct seat *room_slowest_heavy(const struct room *room, unsigned phases, size_t budget,
                                const struct seat *spared);
