# One image for the head and the workers. From the top of the repository:
#   docker build -f deploy/Dockerfile -t plansmith:0.1.0 .
FROM python:3.11.13-slim-bookworm

# Ray's cluster launcher needs ssh and rsync; KubeRay's probes need wget.
RUN apt-get update \
    && apt-get install -y --no-install-recommends openssh-client procps rsync wget \
    && rm -rf /var/lib/apt/lists/*

# boto3 and the Google client are for the autoscaler, which runs on the head.
COPY . /src
RUN pip install --no-cache-dir -c /src/constraints.txt "/src[cluster,s3,gcs]" \
        boto3 gcsfs==2026.12.0 google-api-python-client==2.204.1 \
    && rm -rf /src

# Leaves the compiled kernels in the install. They serve nodes with this machine's CPU; others compile their own.
RUN plansmith demo --out /tmp/demo && rm -rf /tmp/demo

RUN useradd --create-home --uid 1000 ray && install -d -o ray -g ray /runs /home/ray/.ray
USER 1000
WORKDIR /home/ray
# Ray's launcher mounts the token under the HOME that the image states, or else under /root.
ENV HOME=/home/ray \
    RAY_AUTH_MODE=token \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL=disabled

CMD ["plansmith", "--help"]
