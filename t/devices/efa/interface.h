/*
 * What the stand-in's library and its device share. As with hardware, objects are made by commands,
 * here on a socket, and work goes through rings in shared memory. Each ring has one writer and one
 * reader, so a process that is stopped or killed holds up no other.
 */
#ifndef RDMASPEC_T_EFA_INTERFACE_H
#define RDMASPEC_T_EFA_INTERFACE_H

#include <infiniband/verbs.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The folder that holds the socket, and each host's part of /sys. */
#define FOLDER_VARIABLE "EFA_STAND_IN"
#define HOST_VARIABLE "EFA_STAND_IN_HOST"
#define SOCKET_PATH "%s/commands"
#define HOST_PATH "%s/host%u"
#define DEVICE_NAME "standin%u"

enum {
    HOSTS = 2,
    DEVICES_PER_HOST = 2,
    DEVICES = HOSTS * DEVICES_PER_HOST,

    MAX_QP = 256,
    MAX_CQE = 32768,
    MAX_SEND_WR = 512,
    MAX_RECV_WR = 32768, /* shared between the receives' segments */
    MAX_SEND_SGE = 2,
    MAX_RECV_SGE = 3,
    MAX_INLINE = 32,
    MAX_MESSAGE = 8928,
    MAX_RDMA = 1 << 30,
    GRH_SIZE = 40,
    NO_AH = 0xffff,
    RNR_FOREVER = 7,
};

/* The PCI device ids. Each has all that the one before has. */
enum model {
    MODEL_SENDS = 0xefa0,
    MODEL_READS = 0xefa1,
    MODEL_WRITES = 0xefa2,
};

/* A completion's vendor_err. libfabric acts on these numbers. */
enum status {
    STATUS_OK = 0,
    STATUS_FLUSHED = 1,
    STATUS_INVALID_AH = 4,
    STATUS_INVALID_LKEY = 5,
    STATUS_LOCAL_LENGTH = 6,
    STATUS_REMOTE_ADDRESS = 7,
    STATUS_REMOTE_QPN = 9,
    STATUS_REMOTE_RNR = 10,
    STATUS_REMOTE_LENGTH = 11,
    STATUS_REMOTE_BAD = 12,
    STATUS_UNKNOWN_PEER = 14,
};

enum operation {
    OPERATION_SEND,
    OPERATION_READ,
    OPERATION_WRITE,
};

struct ring {
    _Alignas(64) atomic_uint produced;
    _Alignas(64) atomic_uint consumed;
    atomic_bool armed; /* the reader wants to be told of the next entry */
};

struct send_entry {
    uint64_t wr_id;
    enum operation operation;
    uint32_t ah_pd;
    uint32_t ah_number; /* the destination's device */
    uint32_t remote_qpn;
    uint32_t remote_qkey;
    uint32_t rkey;
    uint64_t remote_addr;
    __be32 imm_data;
    bool has_imm;
    bool is_inline;
    uint32_t count; /* of segments, or of inline bytes */
    union {
        struct ibv_sge segments[MAX_SEND_SGE];
        unsigned char bytes[MAX_INLINE];
    };
};

struct recv_entry {
    uint64_t wr_id;
    uint32_t count;
    struct ibv_sge segments[MAX_RECV_SGE];
};

/* Depths are powers of two. */
struct qp_memory {
    struct ring send_ring;
    struct ring recv_ring;
    struct send_entry sends[MAX_SEND_WR];
    struct recv_entry recvs[];
};

struct cq_entry {
    uint64_t wr_id;
    enum status status;
    enum operation operation;
    uint32_t qp_num;
    uint32_t
        qp_life; /* tells it from an earlier queue pair of its number, or itself before RESET */
    uint32_t length;
    uint32_t source_qpn;
    uint32_t source_device;
    __be32 imm_data;
    bool is_receive;
    bool is_unsolicited;
    bool has_imm;
    bool is_source_known; /* the domain has an address handle for it */
};

struct cq_memory {
    struct ring ring;
    atomic_bool overrun;
    struct cq_entry entries[];
};

enum command_code {
    COMMAND_OPEN,
    COMMAND_CREATE_PD,
    COMMAND_CREATE_MR,
    COMMAND_CREATE_CQ, /* with its memory's descriptor, and then its channel's if it has one */
    COMMAND_CREATE_QP, /* with its memory's descriptor */
    COMMAND_CREATE_AH,
    COMMAND_DESTROY_AH,
    COMMAND_DESTROY,
    COMMAND_MODIFY_QP,
    COMMAND_DOORBELL, /* the only one without a reply */
};

struct command {
    enum command_code code;
    uint32_t handle; /* of the object, or of the domain that it is to be in */
    union {
        uint32_t device; /* to open, or of an address handle */
        uint32_t cq_depth;
        struct {
            uint64_t address, iova, length;
            uint32_t access;
        } mr;
        struct {
            uint32_t send_cq, recv_cq, recv_depth;
            bool is_reliable, takes_unsolicited;
        } qp;
        struct {
            enum ibv_qp_state state;
            uint32_t qkey;
            uint8_t rnr_retry;
        } modify;
    };
};

struct reply {
    int error;
    uint32_t handle; /* a region's is also its key */
    uint32_t qp_num;
    uint32_t qp_life;
    enum model model;
};

enum {
    COMMAND_FDS = 2
};

static inline size_t qp_memory_size(uint32_t recv_depth)
{
    return sizeof(struct qp_memory) + recv_depth * sizeof(struct recv_entry);
}

static inline size_t cq_memory_size(uint32_t depth)
{
    return sizeof(struct cq_memory) + depth * sizeof(struct cq_entry);
}

#endif
