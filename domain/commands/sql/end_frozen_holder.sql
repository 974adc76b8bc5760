SELECT FROM end_frozen_holder($1::integer)
