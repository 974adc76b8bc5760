# The release that this tree is, or is becoming. A release drops the suffix. The chart and
# openapi.yaml repeat the whole.
set(SANAD_RELEASE 0.2.0)
set(SANAD_VERSION ${SANAD_RELEASE}-dev)
