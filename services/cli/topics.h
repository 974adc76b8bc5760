#pragma once

/* Creates the topics that are missing, and leaves the others as they are. */
void create_topics(void);
