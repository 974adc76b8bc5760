SELECT shown FROM shown_operations WHERE key = lower(?1)
