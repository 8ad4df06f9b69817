# Build from the repository's root: docker build -f deploy/Dockerfile -t engram .
FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/engram \
    && /opt/engram/bin/pip install --no-cache-dir --constraint /source/requirements.lock "/source[s3,chain]"

FROM python:3.11-slim-bookworm
COPY --from=build /opt/engram /opt/engram
RUN useradd --system --uid 10001 --create-home engram && install -d -o engram -g engram -m 700 /data
# The last three are what `engram serve` gives its own processes.
ENV PATH=/opt/engram/bin:$PATH ENGRAM_HOME=/data ENGRAM_HOST=0.0.0.0 \
    PYTHONUNBUFFERED=1 OPENBLAS_NUM_THREADS=1 MALLOC_ARENA_MAX=2
USER engram
VOLUME /data
EXPOSE 8765
ENTRYPOINT ["engram"]
CMD ["run", "web"]
