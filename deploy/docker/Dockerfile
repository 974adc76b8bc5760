# Every program, from the Debian package. In the checkout's root:
#   docker build --file deploy/docker/Dockerfile --tag sanad .
FROM debian:12-slim AS build
COPY . /sanad
RUN /sanad/deploy/debian/build

FROM debian:12-slim
RUN --mount=from=build,source=/sanad/build-debian,target=/mnt \
    apt-get update && apt-get upgrade -y && \
    apt-get install -y --no-install-recommends /mnt/sanad_*.deb systemd-standalone-sysusers curl && \
    rm -rf /var/lib/apt/lists/*
USER 65532:65532
CMD ["sanad", "--help"]
