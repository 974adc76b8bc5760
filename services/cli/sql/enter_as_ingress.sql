-- Until the exchange ends, see one station as the ingress does.
SELECT set_config('role', 'sanad_ingress', true), set_config('row_security', 'on', true),
       set_config('sanad.station', $1::text, true)
