# Ray cluster launcher file for AWS: an on-demand head and 0 to 20 spot workers.
# Push the image of deploy/Dockerfile to ECR in this account, and fill in REGISTRY. Make the roles once:
#   aws cloudformation deploy --template-file deploy/aws-roles.yaml --stack-name plansmith \
#     --capabilities CAPABILITY_NAMED_IAM --parameter-overrides Bucket=BUCKET
#   ray up deploy/aws.yaml
#   ray dashboard deploy/aws.yaml
#   plansmith job submit corpus.jsonl --out s3://BUCKET/runs/first --workers 80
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
  type: aws
  region: us-west-2
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}
    node_config:
      InstanceType: m6i.xlarge
      # Canonical's newest Ubuntu 24.04 for the region.
      ImageId: &ubuntu resolve:ssm:/aws/service/canonical/ubuntu/server/24.04/stable/current/amd64/hvm/ebs-gp3/ami-id
      IamInstanceProfile: {Name: plansmith-head}
      BlockDeviceMappings: &disk
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 100, VolumeType: gp3}
  spot_worker:
    min_workers: 0
    max_workers: 20
    resources: {CPU: 4}
    node_config:
      InstanceType: c6i.xlarge
      ImageId: *ubuntu
      IamInstanceProfile: {Name: plansmith-worker}
      InstanceMarketOptions: {MarketType: spot}
      BlockDeviceMappings: *disk

# These run on each new VM, outside the container.
initialization_commands:
  - cloud-init status --wait || true
  - sudo apt-get -o DPkg::Lock::Timeout=300 update
  - >-
    sudo env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -y
    docker.io amazon-ecr-credential-helper
  # The new group reaches only new connections, and Ray keeps its first one open.
  - sudo usermod -aG docker ubuntu && sudo chown ubuntu /var/run/docker.sock
  # Docker logs in to ECR with the VM's role.
  - >-
    mkdir -p ~/.docker && echo '{"credsStore": "ecr-login"}' > ~/.docker/config.json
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
