/* What a run is made of, and its forty ports on loopback. */
#pragma once

enum service {
    POSTGRES,
    KAFKA,
    INGRESS,
    BILLING,
    PAYMENT,
    SMS,
    WEBHOOK,
    GATEWAY,
    SERVICES
};

extern const char *const service_names[SERVICES];

enum {
    BROKERS = 3,
    COPIES = 2, /* of each of Sanad's services, and one more of a worker while scaled up */
    PARTITIONS = 4
};

/* Offsets. Each further copy or broker takes the next port. Clients connect to the proxies. */
enum port {
    PORT_POSTGRES_PROXY = 0,
    PORT_POSTGRES = 1, /* as in sanad-local */
    PORT_API = 2,
    PORT_API_PROXY = PORT_API + COPIES,
    PORT_BROKER = PORT_API_PROXY + COPIES,
    PORT_BROKER_PROXY = PORT_BROKER + BROKERS,
    PORT_BROKER_PEERS = PORT_BROKER_PROXY + BROKERS,
    PORT_CONTROLLER = PORT_BROKER_PEERS + BROKERS,
    /* 19 is the harness's receiver. */
    PORT_PROVIDERS = 20,
    PORT_SMS_REPORTS = 22,
    PORT_ADMIN = PORT_SMS_REPORTS + COPIES,
};

int port_at(enum port port, int copy);
