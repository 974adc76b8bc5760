/* The open connections by phase, oldest first, with the memory that they hold, so that
 * connections.c can choose which to drop. Pure. */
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
struct occupant {
    enum phase phase;
    int64_t since;
    size_t bytes;
    GList link;
};

struct occupancy {
    GQueue occupants[PHASE_COUNT];
    size_t bytes[PHASE_COUNT];
};

/* Also moves an occupant from another phase. `now` never goes back. */
void occupancy_enter(struct occupancy *occupancy, struct occupant *occupant, enum phase phase,
                     int64_t now);
void occupancy_leave(struct occupancy *occupancy, struct occupant *occupant);
void occupancy_set_bytes(struct occupancy *occupancy, struct occupant *occupant, size_t bytes);

size_t occupancy_bytes(const struct occupancy *occupancy, unsigned phases);
/* The occupant that has been longest in one of these phases, other than `spared`; NULL if none
 * is. */
struct occupant *occupancy_oldest(const struct occupancy *occupancy, unsigned phases,
                                  const struct occupant *spared);
/* The same, among those that hold at least an equal share of `budget`. */
struct occupant *occupancy_oldest_large(const struct occupancy *occupancy, unsigned phases,
                                        size_t budget, const struct occupant *spared);
