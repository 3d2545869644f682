/*
 * A page that two ends on one host share, where each writes counts for the other. It spares
 * them most notes, whose trip through the engine would take processors from the transfer.
 */
#ifndef RDMASPEC_AGENT_TRAFFIC_BOARD_H
#define RDMASPEC_AGENT_TRAFFIC_BOARD_H

#include <json-c/json.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum board_line {
    BOARD_GRANT,   /* the target has room for all messages before this */
    BOARD_READ,    /* the initiator has read them */
    BOARD_ARRIVED, /* they have arrived, and a lap ends there */
    BOARD_HANDOFF, /* goes back and forth, to be timed */
    BOARD_LINES,
};

/* Zeroed, there is none, and the ends use notes. */
struct board {
    struct board_count {
        _Alignas(128) _Atomic uint64_t value; /* each in its own cache line */
    } * counts;                               /* by line */
    int fd;
    bool offered;
};

/* One end makes it and says in a note where it is; the other tries to follow that. */
void board_offer(struct board *board, json_object *note, const char *key);
void board_accept(struct board *board, const json_object *note, const char *key);
void board_close(struct board *board);

static inline void board_write(struct board *board, enum board_line line, uint64_t count)
{
    atomic_store_explicit(&board->counts[line].value, count, memory_order_release);
}

static inline uint64_t board_read(const struct board *board, enum board_line line)
{
    return atomic_load_explicit(&board->counts[line].value, memory_order_acquire);
}

#endif
