FROM python:3.13-slim AS build
RUN python -m venv /opt/trackside
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.cache/pip \
    /opt/trackside/bin/pip install --constraint constraints.txt .

FROM python:3.13-slim
# A new named volume takes its owner and mode from this folder.
RUN useradd --uid 10001 --home-dir /var/lib/trackside trackside \
    && install -d -o trackside -g trackside -m 0700 /var/lib/trackside
COPY --from=build /opt/trackside /opt/trackside
WORKDIR /app
COPY --from=build --chown=trackside /source/trackside/sample sample
ENV PATH=/opt/trackside/bin:$PATH TRACKSIDE_HOME=/var/lib/trackside
USER trackside
ENTRYPOINT ["trackside"]
CMD ["--help"]
