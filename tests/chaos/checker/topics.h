/* Reads topics of protobuf records without their schemas. */
#pragma once

#include <glib.h>

/* A tab-separated line for each record in the topic, of these fields, which are text or numbers.
 * The list ends with 0. A record with no key, which Sanad never writes, is left out. */
GString *read_topic(const char *brokers, const char *topic, const unsigned *fields);
