SELECT lacks_witness(epoch, $1, $2, $3) FROM recovery
