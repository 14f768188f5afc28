# From the repository's root:
#   docker build -f docker/Dockerfile -t cometmq .

FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
COPY openapi/sdk/go/go.mod openapi/sdk/go/
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
# The image has no shell, so its whole file tree is laid out here. The CA certificates are for webhooks.
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
      go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/root/usr/local/bin/cometmq ./cmd/cometmq \
 && mkdir -p /out/root/etc/ssl/certs /out/data \
 && cp /etc/ssl/certs/ca-certificates.crt /out/root/etc/ssl/certs/

FROM scratch
COPY --from=build /out/root /
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
ENV PATH=/usr/local/bin \
    COMETMQ_LISTEN=0.0.0.0:9876 \
    COMETMQ_STORE_PATH_ROOT_DIR=/data
VOLUME /data
EXPOSE 9876
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["cometmq", "health"]
ENTRYPOINT ["cometmq"]
CMD ["serve"]
