/* Flipping bytes mostly yields what jansson refuses, so half of the mutations change one value of a
 * JSON object that ends a line of the input. Inputs without one are left to libFuzzer. */
#pragma once

#include <stddef.h>
#include <stdint.h>

size_t mutate(uint8_t *data, size_t size, size_t most, unsigned seed);

/* libFuzzer calls the first, and supplies the second. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most) __attribute__((weak));
