# Ray cluster launcher file for GCP: an on-demand head and 0 to 20 spot workers.
# Push the image of deploy/Dockerfile to an Artifact Registry repository named plansmith, and fill in PROJECT
# and REGISTRY, the registry's host. Let the head's and the workers' accounts read it, once:
#   for name in ray-autoscaler-sa-v1 plansmith-worker; do
#     gcloud iam service-accounts create $name --project PROJECT
#     gcloud projects add-iam-policy-binding PROJECT --role roles/artifactregistry.reader \
#       --member serviceAccount:$name@PROJECT.iam.gserviceaccount.com
#   done
# Ray gives the first to the head, with the right to start VMs and to write to the project's buckets.
#   ray up deploy/gcp.yaml
#   ray dashboard deploy/gcp.yaml
#   plansmith job submit corpus.jsonl --out gs://BUCKET/runs/first --workers 80
cluster_name: plansmith
max_workers: 20
upscaling_speed: 20
idle_timeout_minutes: 2

# `ray up` copies your token (RAY_AUTH_TOKEN or ~/.ray/auth_token) to every node.
auth_mode: token

docker:
  image: REGISTRY/PROJECT/plansmith/plansmith:0.1.0
  container_name: plansmith

provider:
  type: gcp
  project_id: PROJECT
  region: us-west1
  availability_zone: us-west1-a

auth:
  ssh_user: ubuntu

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}
    node_config:
      machineType: n2-standard-4
      disks: &disk
        - boot: true
          autoDelete: true
          type: PERSISTENT
          initializeParams:
            diskSizeGb: 100
            sourceImage: projects/ubuntu-os-cloud/global/images/family/ubuntu-2404-lts-amd64
  spot_worker:
    min_workers: 0
    max_workers: 20
    resources: {CPU: 4}
    node_config:
      machineType: n2-standard-4
      disks: *disk
      serviceAccounts:
        - email: plansmith-worker@PROJECT.iam.gserviceaccount.com
          scopes: ["https://www.googleapis.com/auth/cloud-platform"]
      scheduling:
        provisioningModel: SPOT
        instanceTerminationAction: DELETE

# These run on each new VM, outside the container.
initialization_commands:
  - cloud-init status --wait || true
  - sudo apt-get -o DPkg::Lock::Timeout=300 update
  - >-
    sudo env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -y
    docker.io
  # The new group reaches only new connections, and Ray keeps its first one open.
  - sudo usermod -aG docker ubuntu && sudo chown ubuntu /var/run/docker.sock
  # Docker logs in to the registry with the VM's account.
  - gcloud auth configure-docker REGISTRY --quiet
  # The token belongs to the VM's user, who need not have the container's uid. Its folder keeps others out.
  - cd /tmp/ray_tmp_mount/*/\~/.ray && chmod 700 . && chmod 644 auth_token

# The image has everything. Left out, these would install a nightly Ray.
setup_commands: []
head_setup_commands: []
worker_setup_commands: []

# The dashboard stays on the head's loopback; `ray dashboard` reaches it through ssh.
head_start_ray_commands:
  - ray stop
  - >-
    ulimit -n 65536; ray start --head --port=6379 --num-cpus=0 --dashboard-host=127.0.0.1
    --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - ray stop
  - ulimit -n 65536; ray start --address=$RAY_HEAD_IP:6379
