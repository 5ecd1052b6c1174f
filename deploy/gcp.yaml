# Ray cluster launcher file for GCP: an on-demand head and 0 to 20 spot workers.
# Push the image of deploy/Dockerfile to a registry that the VMs can read, and fill in REGISTRY and PROJECT.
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
  image: REGISTRY/plansmith:0.1.0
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
            # Ray's default machine image, which has Docker.
            sourceImage: projects/deeplearning-platform-release/global/images/family/common-cpu
  spot_worker:
    min_workers: 0
    max_workers: 20
    resources: {CPU: 4}
    node_config:
      machineType: n2-standard-4
      disks: *disk
      scheduling:
        provisioningModel: SPOT
        instanceTerminationAction: DELETE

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
