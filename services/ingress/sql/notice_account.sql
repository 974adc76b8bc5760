SELECT station, station_id, provider, secret, old_secret FROM notice_account($1)
