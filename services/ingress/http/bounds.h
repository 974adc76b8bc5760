/* The API's fixed limits, which no setting changes. */
#pragma once

#define LARGEST_HEADERS 16384
#define LARGEST_BODY 65536
#define LARGEST_UPLOAD 1048576
#define LARGEST_SHEET 16777216
#define MOST_OPERATIONS 500

/* What every answer whose action is "retry" advises. */
#define RETRY_AFTER_S "2"
