# The context is an unpacked bundle:
#   ./dev package && docker build --file deploy/Dockerfile --tag codelore:1.0.0 dist/bundle
# Models that were pulled into the bundle's models/ folder become part of the image.
FROM debian:12-slim

RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git openssh-client poppler-utils tini \
 && rm -rf /var/lib/apt/lists/*

COPY . /opt/codelore

RUN groupadd --gid 10001 codelore \
 && useradd --uid 10001 --gid 10001 --home-dir /tmp --no-create-home --shell /usr/sbin/nologin codelore \
 && install --directory --owner 10001 --group 10001 /var/lib/codelore /backups \
 && mkdir -p /opt/codelore/models \
 && ln -s /opt/codelore/bin/codelore /usr/local/bin/codelore

ENV CODELORE_DATA_DIR=/var/lib/codelore
ENV CODELORE_MODELS_DIR=/opt/codelore/models
ENV CODELORE_LISTEN=0.0.0.0
ENV HOME=/tmp

USER 10001:10001
EXPOSE 7420 7421 7422 7423
# tini reaps what a git that was stopped leaves behind.
ENTRYPOINT ["tini", "--", "codelore"]
CMD ["serve"]
