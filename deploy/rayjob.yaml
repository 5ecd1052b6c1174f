# A KubeRay (1.7) job with 0 to 20 workers. A retry gets a new cluster and goes on from the last checkpoint.
# Fill in REGISTRY, and put the corpus on a volume claim named plansmith-data, which also gets the run.
# For a private image, give the nodes the right to pull it, or name a secret in both pods' imagePullSecrets.
#   kubectl apply -f deploy/rayjob.yaml
#
# KubeRay never retries a job whose head is still listed but has not answered for 300 s, as when its node is cut
# off. No field of a RayJob changes that. Give Kubernetes longer to remove such a head, in the operator:
#   kubectl set env deployment/kuberay-operator RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS=86400
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: plansmith
spec:
  # --resume starts the run the first time, and continues it every time after.
  entrypoint: plansmith learn /data/corpus.jsonl --out /data/runs/first --resume --cluster auto --workers 80
  runtimeEnvYAML: |
    env_vars:
      RAY_JOB_STOP_WAIT_TIME_S: "30"
  backoffLimit: 5
  # In this mode a head that has crashed or is gone fails the attempt at once, which is then retried.
  submissionMode: SidecarMode
  shutdownAfterJobFinishes: true
  ttlSecondsAfterFinished: 300
  rayClusterSpec:
    rayVersion: 2.61.0
    authOptions:
      mode: token
    enableInTreeAutoscaling: true
    autoscalerOptions:
      idleTimeoutSeconds: 120
    headGroupSpec:
      # Reachable only inside the Kubernetes cluster, and only with the token.
      serviceType: ClusterIP
      rayStartParams:
        num-cpus: "0"
      template:
        spec:
          restartPolicy: Never
          # A lost node's pods are otherwise kept for those same 300 s.
          tolerations:
            - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
            - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
          securityContext:
            runAsNonRoot: true
            fsGroup: 1000
          containers:
            - name: head
              image: REGISTRY/plansmith:0.1.0
              resources:
                requests: {cpu: "2", memory: 8Gi}
                limits: {cpu: "2", memory: 8Gi}
              volumeMounts:
                - {name: data, mountPath: /data}
          volumes:
            - name: data
              persistentVolumeClaim:
                claimName: plansmith-data
    workerGroupSpecs:
      - groupName: workers
        replicas: 0
        minReplicas: 0
        maxReplicas: 20
        rayStartParams: {}
        template:
          spec:
            securityContext:
              runAsNonRoot: true
            containers:
              - name: worker
                image: REGISTRY/plansmith:0.1.0
                resources:
                  requests: {cpu: "4", memory: 8Gi}
                  limits: {cpu: "4", memory: 8Gi}
