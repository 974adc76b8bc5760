/* librdkafka's in-memory broker as a program, for trying Sanad without Java. It listens on a
 * loopback port of the library's choosing and writes that address to the file it is given. */
#include "kafka/topics.h"

#include <glib.h>
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>
#include <signal.h>
#include <stdlib.h>

enum {
    PARTITIONS = 6
};

static gboolean announce(rd_kafka_mock_cluster_t *cluster, const char *address_file)
{
    /* This broker lacks the request with which `sanad migrate` would create them. */
    for (size_t i = 0; i < TOPIC_COUNT; i++) {
        rd_kafka_resp_err_t failure =
            rd_kafka_mock_topic_create(cluster, topics[i].name, PARTITIONS, 1);
        if (failure != RD_KAFKA_RESP_ERR_NO_ERROR) {
            g_printerr("cannot create %s: %s\n", topics[i].name, rd_kafka_err2str(failure));
            return FALSE;
        }
    }
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents(address_file, rd_kafka_mock_cluster_bootstraps(cluster), -1, &error))
        return TRUE;
    g_printerr("%s\n", error->message);
    return FALSE;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        g_printerr("Usage: sanad-embedded-broker ADDRESS_FILE\n");
        return EXIT_FAILURE;
    }

    /* Blocked before the library starts its threads, so that only sigwait receives them. */
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTERM);
    sigaddset(&stop, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stop, NULL);

    char reason[256] = "cannot listen";
    rd_kafka_t *host = rd_kafka_new(RD_KAFKA_PRODUCER, NULL, reason, sizeof reason);
    rd_kafka_mock_cluster_t *cluster = host != NULL ? rd_kafka_mock_cluster_new(host, 1) : NULL;
    if (cluster == NULL) {
        g_printerr("cannot start the broker: %s\n", reason);
        return EXIT_FAILURE;
    }

    int received = 0;
    gboolean served = announce(cluster, argv[1]) && sigwait(&stop, &received) == 0;
    rd_kafka_mock_cluster_destroy(cluster);
    rd_kafka_destroy(host);
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}
