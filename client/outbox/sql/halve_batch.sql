UPDATE phone SET batch_limit = max(?1 / 2, 1)
