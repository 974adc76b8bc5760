-- The old copy stays readable until the new one is whole.
UPDATE phone SET cursor = NULL, complete = 0, first_page = pages
