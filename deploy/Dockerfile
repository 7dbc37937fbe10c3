# From the repository's root: docker build -f deploy/Dockerfile -t freshet .
FROM node:26-slim AS build
WORKDIR /source
COPY . .
RUN npm run build && npm pack --ignore-scripts --pack-destination /tmp

FROM node:26-slim
COPY --from=build /tmp/freshet-sql-*.tgz /tmp/
RUN npm install --global --ignore-scripts /tmp/freshet-sql-*.tgz \
  && npm cache clean --force \
  && install -d -o node -g node -m 700 /data /project
USER node
WORKDIR /project
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch('http://127.0.0.1:3000/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["freshet"]
CMD ["run", "--data", "/data", "--host", "0.0.0.0"]
