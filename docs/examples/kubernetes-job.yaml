# Measures the GPUs of four nodes onto a shared volume, with a folder for each node. This then names
# the nodes to drain:
#   memstrata fleet /results/*/*.json --expect-hosts 4 --expect-gpus 8
apiVersion: batch/v1
kind: Job
metadata:
  name: memstrata
spec:
  completions: 4
  parallelism: 4
  completionMode: Indexed
  backoffLimitPerIndex: 0 # a failed run is not retried, and does not stop the others
  activeDeadlineSeconds: 900
  template:
    metadata:
      labels:
        app: memstrata
    spec:
      restartPolicy: Never
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - labelSelector:
                matchLabels:
                  app: memstrata
              topologyKey: kubernetes.io/hostname
      containers:
        - name: memstrata
          image: memstrata:latest # an image of yours that has memstrata on its PATH
          command: [sh, -ec]
          args:
            - |
              memstrata run -q --preset quick -d all -o "/results/$MEMSTRATA_HOST"
          env:
            - name: MEMSTRATA_HOST # without this, a result names the pod as its host
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
          resources:
            limits:
              nvidia.com/gpu: 8 # all that a node has
          volumeMounts:
            - name: results
              mountPath: /results
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: memstrata-results # ReadWriteMany
