/* The words of an HTTP status line. */
#pragma once

const char *status_phrase(int status);
