-- From here on no worker applies a command, and the ingress takes the database as down.
UPDATE recovery SET needed = true
