FROM node:22-slim AS build
WORKDIR /source
COPY .npmrc package.json package-lock.json ./
COPY client/package.json client/
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# The image holds the same files as the package, with the lock file's versions of what it needs.
RUN npm pack --silent \
  && mkdir -p /app/client \
  && tar -xzf rollcall-*.tgz -C /app --strip-components=1 \
  && cp package-lock.json /app/ \
  && cp client/package.json /app/client/
WORKDIR /app
# The optional packages are compilers and image tools, which a built server does not load.
RUN npm ci --omit=dev --omit=optional --ignore-scripts --prefer-offline --no-audit --no-fund

FROM node:22-slim
COPY --from=build /app /app
RUN ln -s /app/scripts/rollcall.mjs /usr/local/bin/rollcall && install -d -o node -g node /data
ENV ROLLCALL_HOST=0.0.0.0 PORT=3000
USER node
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/ready`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["rollcall"]
